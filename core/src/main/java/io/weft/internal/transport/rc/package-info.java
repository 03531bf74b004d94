/**
 * Frames and direct access over reliable-connected queue pairs. An {@code RcInterface} holds what all links share. The
 * wireup runs over an endpoint of the {@code ud} protocol, which also proves the secret and detects a peer's death. The
 * lock of that protocol's interface guards all state here.
 */
@NullMarked
package io.weft.internal.transport.rc;

import org.jspecify.annotations.NullMarked;
