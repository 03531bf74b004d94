/** What the transports on sockets share. */
@NullMarked
package io.weft.internal.transport.socket;

import org.jspecify.annotations.NullMarked;
