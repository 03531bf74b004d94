/**
 * Tagged messages over any transport: matching, the eager and rendezvous protocols, and flow control. A progress
 * engine drives each {@code TagEngine}. It uses that layer, the transports and what lies below them.
 */
@NullMarked
package io.weft.internal.tag;

import org.jspecify.annotations.NullMarked;
