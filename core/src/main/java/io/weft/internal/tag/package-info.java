/**
 * Tagged messages over any transport: matching, the eager and rendezvous protocols, flow control, and waiting. One
 * thread at a time drives an {@code TagEngine}. Uses the transports and the floors below them.
 */
@NullMarked
package io.weft.internal.tag;

import org.jspecify.annotations.NullMarked;
