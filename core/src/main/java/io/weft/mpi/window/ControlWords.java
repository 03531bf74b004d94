package io.weft.mpi.window;

import io.weft.base.Words;
import io.weft.messaging.RemoteMemory;
import io.weft.mpi.common.Waiting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/**
 * The words that go with each rank's part of a window. The first three are a ticket lock that readers share, and so
 * serves its callers in the order of their coming.
 *
 * <pre>
 *   0  tickets   how many callers have asked for the lock
 *   8  released  how many have let go of it; an exclusive caller enters when this is its ticket
 *  16  admitted  a shared caller enters when this is its ticket
 *  64  mutex     1 while an accumulate is carried out
 * </pre>
 */
final class ControlWords {
    static final long BYTES = Words.PADDING;
    private static final long TICKETS = 0;
    private static final long RELEASED = 8;
    private static final long ADMITTED = 16;
    private static final long MUTEX = 64;
    private static final int SPINS = 200;

    private ControlWords() {}

    static void lock(Part part, LockMode mode, Waiting waiting) {
        long ticket = waiting.await(part.add(TICKETS, 1));
        long gate = mode == LockMode.EXCLUSIVE ? RELEASED : ADMITTED;
        waiting.until(() -> waiting.await(part.add(gate, 0)) == ticket);
        if (mode == LockMode.SHARED) {
            waiting.await(part.add(ADMITTED, 1));
        }
    }

    static void unlock(Part part, LockMode mode, Waiting waiting) {
        CompletableFuture<Long> released = part.add(RELEASED, 1);
        if (mode == LockMode.EXCLUSIVE) {
            waiting.await(part.add(ADMITTED, 1));
        }
        waiting.await(released);
    }

    /** The holder only copies and combines one slice, so the wait is short. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void enter(MemorySegment words) {
        for (int tries = 0; !Words.compareAndSet(words, MUTEX, 0, 1); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    /** Holds the mutex from afar. */
    static void exclusively(RemoteMemory words, Waiting waiting, Runnable action) {
        waiting.until(() -> waiting.await(words.compareAndSwapLong(MUTEX, 0, 1).future()) == 0);
        try {
            action.run();
        } finally {
            waiting.await(words.compareAndSwapLong(MUTEX, 1, 0).future());
        }
    }

    static void leave(MemorySegment words) {
        Words.setRelease(words, MUTEX, 0);
    }
}
