package io.weft.mpi.window;

import io.weft.internal.collective.schedule.Team;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.mpi.Waiting;
import io.weft.internal.tag.Transfer;
import io.weft.internal.util.Words;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The words that go with each rank's part of a window. The first three are a ticket lock that readers share, and so
 * serves its callers in the order of their coming.
 *
 * <pre>
 *   0  tickets   how many callers have asked for the lock
 *   8  released  how many have let go of it; an exclusive caller enters when this is its ticket
 *  16  admitted  a shared caller enters when this is its ticket
 *  64  mutex     while an accumulate is carried out, the rank that does it, plus one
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

    /** The holder only copies and combines one slice, so the wait is short unless the holder has died. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void enter(MemorySegment words, Team team) {
        for (long tries = 0; !Words.compareAndSet(words, MUTEX, 0, team.rank() + 1); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                requireLiveHolder(words, team);
                Thread.yield();
            }
        }
    }

    private static void requireLiveHolder(MemorySegment words, Team team) {
        // The dead come first: a rank that holds the mutex after its death is known has died with it.
        List<Integer> dead = team.dead();
        int holder = (int) Words.getAcquire(words, MUTEX) - 1;
        if (holder >= 0 && holder < team.size() && dead.contains(team.jobRankOf(holder))) {
            Transfer.Failure death = FailureState.deathOf(team.jobRankOf(holder));
            throw team.self()
                    .error(death.errorClass(), death.message() + " inside an accumulate, which may be half done");
        }
    }

    /** Holds the mutex from afar. */
    static void exclusively(RemoteMemory words, Waiting waiting, Runnable action) {
        long self = waiting.ranks().rank() + 1L;
        waiting.until(
                () -> waiting.await(words.compareAndSwapLong(MUTEX, 0, self).future()) == 0);
        try {
            action.run();
        } finally {
            waiting.await(words.compareAndSwapLong(MUTEX, self, 0).future());
        }
    }

    static void leave(MemorySegment words) {
        Words.setRelease(words, MUTEX, 0);
    }
}
