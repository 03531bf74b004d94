package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;

/**
 * A range of an array or a segment that some bytes lie within. It is a quick test for overlap that errs only towards yes.
 *
 * @param period the bytes lie in runs that begin a multiple of this after the offset, which tells the columns of a grid apart
 * @param width the length of those runs
 */
public record Bounds(Object storage, long offset, long bytes, long period, long width) {
    Bounds(Object storage, long offset, long bytes) {
        this(storage, offset, bytes, 0, bytes);
    }

    boolean meets(Bounds other) {
        if (!rangesMeet(storage, offset, bytes, other.storage, other.offset, other.bytes)) {
            return false;
        }
        long common = greatestCommonDivisor(period, other.period);
        if (common == 0) {
            return true;
        }
        long distance = Math.floorMod(start(other.storage, other.offset) - start(storage, offset), common);
        return distance < width || distance + other.width > common;
    }

    /** Tells whether two ranges of arrays or segments may share a byte. */
    public static boolean rangesMeet(
            Object one, long offset, long bytes, Object other, long otherOffset, long otherBytes) {
        return mayShareMemory(one, other)
                && start(one, offset) < start(other, otherOffset) + otherBytes
                && start(other, otherOffset) < start(one, offset) + bytes;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean mayShareMemory(Object one, Object other) {
        if (isOffHeap(one) || isOffHeap(other)) {
            return isOffHeap(one) == isOffHeap(other);
        }
        // A read-only heap segment hides its array, so any heap segment is taken to share with any array.
        return one == other || one instanceof MemorySegment || other instanceof MemorySegment;
    }

    private static boolean isOffHeap(Object storage) {
        return storage instanceof MemorySegment segment && segment.isNative();
    }

    private static long start(Object storage, long offset) {
        return storage instanceof MemorySegment segment ? segment.address() + offset : offset;
    }

    static long greatestCommonDivisor(long one, long other) {
        return other == 0 ? Math.abs(one) : greatestCommonDivisor(other, one % other);
    }
}
