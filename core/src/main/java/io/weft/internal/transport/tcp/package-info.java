/**
 * The transport over TCP, on IPv4 or IPv6. The rank's own thread reads and writes frames. An async thread makes and
 * accepts connections, finishes writes that found the socket full, and wakes the rank.
 */
@NullMarked
package io.weft.internal.transport.tcp;

import org.jspecify.annotations.NullMarked;
