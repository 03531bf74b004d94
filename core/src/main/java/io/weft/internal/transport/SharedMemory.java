package io.weft.internal.transport;

import java.lang.foreign.MemorySegment;

/** Off-heap memory that several ranks see, at a page-aligned address. */
public interface SharedMemory extends AutoCloseable {
    MemorySegment segment();

    /** Returns what others attach by. It is valid until the maker closes the memory. */
    byte[] key();

    /** Ends this party's use. The memory lives until all have closed it. */
    @Override
    void close();
}
