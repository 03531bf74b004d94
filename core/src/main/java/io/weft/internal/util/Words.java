package io.weft.internal.util;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** Access to the 64-bit words of off-heap memory that threads or processes share. */
public final class Words {
    /** The unit in which cores hand memory to each other. */
    public static final int CACHE_LINE = 64;

    /** The distance between words that different cores write. Processors fetch lines in pairs. */
    public static final int PADDING = 2 * CACHE_LINE;

    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final Class<? extends MemorySegment> OFF_HEAP = MemorySegment.NULL.getClass();

    private Words() {}

    /**
     * Tells the compiler that a segment is off the heap. The JDK's accessors share one type profile with the whole
     * program, so without this a program that uses heap segments anywhere would make each access a virtual call.
     */
    public static MemorySegment offHeap(MemorySegment memory) {
        return OFF_HEAP.cast(memory);
    }

    /** Tells whether the methods of this class take a segment. */
    public static boolean isOffHeap(MemorySegment memory) {
        return OFF_HEAP.isInstance(memory);
    }

    public static long get(MemorySegment memory, long offset) {
        return offHeap(memory).get(JAVA_LONG_UNALIGNED, offset);
    }

    public static void set(MemorySegment memory, long offset, long value) {
        offHeap(memory).set(JAVA_LONG_UNALIGNED, offset, value);
    }

    public static long getAcquire(MemorySegment memory, long offset) {
        return (long) WORD.getAcquire(offHeap(memory), offset);
    }

    public static void setRelease(MemorySegment memory, long offset, long value) {
        WORD.setRelease(offHeap(memory), offset, value);
    }

    public static boolean compareAndSet(MemorySegment memory, long offset, long expected, long value) {
        return (boolean) WORD.compareAndSet(offHeap(memory), offset, expected, value);
    }

    public static long getAndAdd(MemorySegment memory, long offset, long delta) {
        return (long) WORD.getAndAdd(offHeap(memory), offset, delta);
    }
}
