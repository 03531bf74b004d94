/**
 * Reliable, ordered frames over datagrams, with one socket whatever the number of peers. {@code Hub} and what it uses
 * are the protocol, and know neither sockets nor threads nor the real clock. A {@code Carrier} moves the datagrams.
 */
@NullMarked
package io.weft.transport.ud;

import org.jspecify.annotations.NullMarked;
