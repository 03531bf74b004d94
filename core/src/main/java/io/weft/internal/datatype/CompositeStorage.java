package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Storage whose bytes, as they travel, do not lie side by side in one array or segment. */
public interface CompositeStorage {
    /** Copies between the bytes from a position on and a range of a segment: into this storage if {@code writing}. */
    void copy(long position, MemorySegment other, long at, long length, boolean writing);

    /** Returns why a thread cannot use the memory, or null if it can. */
    default @Nullable String obstacle(boolean writing, Thread user) {
        return null;
    }

    /** Returns ranges of plain storage that hold all its bytes. */
    Stream<Bounds> bounds();

    /** Does the same for some of its bytes. */
    default Stream<Bounds> bounds(long position, long length) {
        return bounds();
    }

    /** Tells whether this is a {@code DeviceStorage}. Unlike {@code instanceof}, asking does not load that class. */
    default boolean isOnDevice() {
        return false;
    }

    /** Returns the range of a {@code DeviceStorage} within this one that has all of some bytes, if there is one. */
    default @Nullable StorageRange partOnDevice(long position, long length) {
        return null;
    }

    /** Shows the runs of plain storage that some of its bytes lie in. */
    default void cover(long position, long length, Consumer<StorageRange> runs) {
        bounds().forEach(range -> runs.accept(new StorageRange(range.storage(), range.offset(), range.bytes())));
    }
}
