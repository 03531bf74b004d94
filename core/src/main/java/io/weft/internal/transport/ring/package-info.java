/** Frames through rings in memory: all that the in-process and the shared-memory transport have in common. */
@NullMarked
package io.weft.internal.transport.ring;

import org.jspecify.annotations.NullMarked;
