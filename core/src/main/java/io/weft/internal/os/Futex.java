package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Sleeps on a word of shared memory, and wakes a process that does. Needs {@link Libc#isAvailable()}. */
public final class Futex {
    public static final long TIMESPEC_BYTES = 16;
    static final long NUMBER = Libc.number(202, 98);
    static final long WAIT = 0;
    static final long WAKE = 1;
    static final long TIMESPEC_NANOSECONDS = 8;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final MethodHandle FUTEX = Libc.syscall(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS);

    private Futex() {}

    /** Sleeps while the word holds {@code expected}. May return early for any reason. */
    public static void await(MemorySegment word, int expected, long nanos, MemorySegment timespec) {
        timespec.set(JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
        timespec.set(JAVA_LONG, TIMESPEC_NANOSECONDS, nanos % NANOS_PER_SECOND);
        call(word, WAIT, expected, timespec);
    }

    public static void wake(MemorySegment word) {
        call(word, WAKE, 1, MemorySegment.NULL);
    }

    private static void call(MemorySegment word, long operation, long value, MemorySegment timespec) {
        try {
            long _ = (long) FUTEX.invokeExact(NUMBER, word, operation, value, timespec);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }
}
