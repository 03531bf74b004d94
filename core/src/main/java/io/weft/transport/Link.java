package io.weft.transport;

import io.weft.memory.access.Span;
import java.lang.foreign.MemorySegment;

/** The sending side of a connection to one peer. A frame is a kind, three words and a payload. */
public interface Link {
    /** Kinds from here to 255 belong to the transports themselves. */
    int FIRST_PRIVATE_KIND = 240;

    /** Returns the payload size at which a long message moves best. It is a multiple of 8, and the most allowed. */
    int chunkBytes();

    /**
     * Copies a frame out, or returns false if there is no room now. If reading the payload throws, nothing is sent.
     */
    boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length);

    /** Tells whether {@link #read} may work. */
    default boolean canRead() {
        return false;
    }

    /** Copies from an address in the peer's process to an off-heap segment. Returns false if that is refused. */
    default boolean read(long address, MemorySegment target, long offset, long length) {
        return false;
    }
}
