package io.weft.internal.transport;

import java.lang.foreign.MemorySegment;

/** Off-heap memory that several ranks see, at a page-aligned address. */
public interface SharedMemory extends AutoCloseable {
    MemorySegment segment();

    /** Returns the key that others attach with. It is valid until the creator closes the memory. */
    byte[] key();

    /** Detaches this rank. The memory lives until all have closed it. */
    @Override
    void close();
}
