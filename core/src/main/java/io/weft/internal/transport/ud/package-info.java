/**
 * Reliable, ordered frames over datagrams, with one socket whatever the number of peers. {@code UdInterface} and what it uses
 * are the protocol, and know neither sockets nor threads nor the real clock. A {@code DatagramPort} moves the datagrams.
 */
@NullMarked
package io.weft.internal.transport.ud;

import org.jspecify.annotations.NullMarked;
