/**
 * Frames and direct access over reliable-connected queue pairs. A {@code RcInterface} holds what all links share. The pairs are
 * wired up over a circuit of the {@code ud} protocol, which proves the secret, and tells of a peer's end. The lock of that
 * protocol's hub guards all state here.
 */
@NullMarked
package io.weft.internal.transport.rc;

import org.jspecify.annotations.NullMarked;
