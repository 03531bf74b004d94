package io.weft.mpi.window;

import io.weft.internal.mpi.RmaTeam;
import io.weft.internal.rma.LocalTarget;
import io.weft.internal.rma.RemoteTarget;
import io.weft.internal.rma.RmaTarget;
import io.weft.internal.util.Words;

/**
 * The lock on a rank's part of a window. It is a ticket lock that readers share, and so serves its callers in the order of their
 * coming. Its words lie before that of the {@link AccumulateLock}.
 *
 * <pre>
 *   0  tickets   how many callers have asked for the lock
 *   8  released  how many have let go of it; an exclusive caller enters when this is its ticket
 *  16  admitted  a shared caller enters when this is its ticket
 * </pre>
 */
record TicketLock(RmaTarget target, RmaTeam team) {
    private static final long TICKETS = 0;
    private static final long RELEASED = 8;
    private static final long ADMITTED = 16;

    void lock(LockMode mode) {
        long ticket = increment(TICKETS);
        if (target instanceof LocalTarget local && Words.getAcquire(local.words(), gateOf(mode)) == ticket) {
            admitNext(mode);
        } else {
            team.awaitTurn(() -> enter(mode, ticket), () -> unlock(mode));
        }
    }

    private static long gateOf(LockMode mode) {
        return mode == LockMode.EXCLUSIVE ? RELEASED : ADMITTED;
    }

    private void enter(LockMode mode, long ticket) {
        long gate = gateOf(mode);
        switch (target) {
            case RemoteTarget remote -> remote.awaitWord(gate, ticket);
            case LocalTarget local -> team.awaitMemory(() -> Words.getAcquire(local.words(), gate) == ticket);
        }
        admitNext(mode);
    }

    private void admitNext(LockMode mode) {
        if (mode == LockMode.SHARED) {
            long _ = increment(ADMITTED);
        }
    }

    void unlock(LockMode mode) {
        long _ = increment(RELEASED);
        if (mode == LockMode.EXCLUSIVE) {
            long _ = increment(ADMITTED);
        }
    }

    private long increment(long word) {
        return switch (target) {
            case RemoteTarget remote -> remote.getAndAdd(word, 1);
            case LocalTarget local -> Words.getAndAdd(local.words(), word, 1);
        };
    }
}
