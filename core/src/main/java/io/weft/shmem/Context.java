package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.messaging.Operation;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/**
 * Accesses that are ordered and completed together, apart from those of other contexts. It numbers PEs as its team does.
 * {@link SymmetricArray#in} puts an array's accesses into a context. Threads may share one.
 */
public final class Context implements AutoCloseable {
    /** With more accesses under way, a new one waits for the oldest. That bounds the copies of their data. */
    static final int MOST_PENDING = 256;

    final Team team;
    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private final AtomicInteger pendingCount = new AtomicInteger();
    private boolean closed;

    private record Pending(int worldPe, Operation<?> operation, Runnable sequel) {}

    Context(Team team) {
        this.team = team;
    }

    /** Returns the team that made this context. */
    public Team team() {
        return team;
    }

    /** Has the puts and atomics so far take effect at each PE before the later ones do. */
    public void fence() {
        quiet();
    }

    /** Waits until all accesses so far have taken effect and can be seen by every PE. It throws if one has failed. */
    public void quiet() {
        complete(_ -> true);
    }

    /** Is {@link #quiet()} for the accesses to some PEs. */
    public void quiet(int[] pes) {
        int[] chosen =
                Arrays.stream(pes).map(pe -> worldPe("quiet", pe)).sorted().toArray();
        complete(worldPe -> Arrays.binarySearch(chosen, worldPe) >= 0);
    }

    /** Is {@link #quiet()}, and ends the context. The default context lives as long as its {@link Shmem}. */
    @Override
    public void close() {
        if (equals(team.shmem.context())) {
            throw team.peers.error(ErrorClass.STATE, "the default context cannot be closed");
        }
        end();
    }

    void end() {
        closed = true;
        team.contexts.remove(this);
        try {
            quiet();
        } finally {
            team.peers.busy.remove(this);
        }
    }

    boolean isSettled() {
        return pending.stream().allMatch(access -> access.operation.isDone());
    }

    int worldPe(String call, int pe) {
        if (closed) {
            throw team.peers.error(ErrorClass.STATE, call + " in a context that is closed");
        }
        return team.worldPe(call, pe);
    }

    void add(int worldPe, Operation<?> operation) {
        add(worldPe, operation, () -> {});
    }

    /** The count rises first, so that it is never 0 while the queue holds an access. */
    void add(int worldPe, Operation<?> operation, Runnable sequel) {
        int count = pendingCount.incrementAndGet();
        if (count == 1) {
            team.peers.busy.add(this);
        }
        pending.add(new Pending(worldPe, operation, sequel));
        if (count > MOST_PENDING) {
            Pending oldest = pending.peek();
            if (oldest != null) {
                finish(oldest);
            }
        }
    }

    void complete(IntPredicate toPe) {
        if (pendingCount.get() > 0) {
            for (Pending each : pending.toArray(Pending[]::new)) {
                if (toPe.test(each.worldPe)) {
                    finish(each);
                }
            }
        }
        VarHandle.fullFence();
    }

    /** An access stays in the queue until it has ended, so that another thread's quiet waits for it too. */
    private void finish(Pending access) {
        try {
            Peers.await(access.operation);
            access.sequel.run();
        } finally {
            if (pending.remove(access)) {
                pendingCount.decrementAndGet();
            }
        }
    }
}
