/** What the transports on sockets share. */
@NullMarked
package io.weft.transport.socket;

import org.jspecify.annotations.NullMarked;
