package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.BitSet;
import java.util.List;

/** Binds a thread to processors. Needs {@link Libc#isAvailable()}. */
public final class Affinity {
    static final long NUMBER = Libc.number(203, 122);
    private static final long CALLING_THREAD = 0;
    private static final MethodHandle SET_AFFINITY = Libc.syscall(JAVA_LONG, JAVA_LONG, ADDRESS);

    private Affinity() {}

    /** Binds the calling thread and those that it starts from now on, and tells whether the kernel allowed that. */
    public static boolean bind(List<Integer> processors) {
        BitSet set = new BitSet();
        processors.forEach(set::set);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, set.toLongArray());
            return (long) SET_AFFINITY.invokeExact(NUMBER, CALLING_THREAD, mask.byteSize(), mask) == 0;
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }
}
