package io.weft.internal.util;

import io.weft.internal.os.Futex;
import io.weft.internal.os.Libc;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The part of a {@link Doorbell} that lies in shared memory, as seen by its owner or by another process.
 *
 * <pre>
 *  0  armed     not 0 while the owner wants to be woken; the futex word
 *  8  muted     not 0 once a process that has no futex is connected; the owner then polls
 * 16  timeout   the owner's room for the argument of its futex call
 * </pre>
 */
public final class SharedDoorbell {
    public static final int BYTES = Words.CACHE_LINE;
    private static final int ARMED = 0;
    private static final long MUTED = 8;
    private static final long TIMEOUT = 16;

    /** The same in both halves, since a futex is 32 bits wide and the byte order is open. */
    private static final long YES = -1L;

    private final MemorySegment memory;
    private final MemorySegment timeout;

    /** The same memory, for the one access on the short path. */
    private final ByteBuffer buffer;

    public SharedDoorbell(MemorySegment memory) {
        this.memory = memory;
        this.buffer = memory.asByteBuffer();
        this.timeout = memory.asSlice(TIMEOUT, Futex.TIMESPEC_BYTES);
        if (!Libc.isAvailable()) {
            Words.setRelease(memory, MUTED, YES);
        }
    }

    public void ring() {
        boolean armed = buffer.getLong(ARMED) != 0;
        VarHandle.acquireFence();
        if (armed) {
            wake();
        }
    }

    private void wake() {
        if (Words.compareAndSet(memory, ARMED, YES, 0) && Libc.isAvailable()) {
            Futex.wake(memory);
        }
    }

    void arm() {
        Words.setRelease(memory, ARMED, YES);
    }

    void disarm() {
        Words.setRelease(memory, ARMED, 0);
    }

    boolean isAudible() {
        return Words.getAcquire(memory, MUTED) == 0;
    }

    void sleep(long nanos) {
        Futex.await(memory, (int) YES, nanos, timeout);
    }
}
