package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.progress.Completion;
import io.weft.internal.rma.PendingAccesses;
import io.weft.internal.tag.Peer;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Accesses that are ordered and completed together, apart from those of other contexts. It numbers PEs as its team does.
 * {@link SymmetricArray#in} puts an array's accesses into a context. Threads may share one.
 */
public final class Context implements AutoCloseable {
    final Team team;
    final PendingAccesses pending;

    /** What completes the future of an atomic that has ended. A callback runs it, or the next quiet if that comes first. */
    private final Queue<Runnable> reports = new ConcurrentLinkedQueue<>();

    private boolean closed;

    Context(Team team) {
        this.team = team;
        this.pending = new PendingAccesses(team.peers.progress);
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
        flush(_ -> true);
    }

    /** Is {@link #quiet()} for the accesses to some PEs. */
    public void quiet(int[] pes) {
        flush(Arrays.stream(pes)
                .map(pe -> worldPe("quiet", pe))
                .mapToObj(this::peerOf)
                .collect(Collectors.toSet())::contains);
    }

    Peer peerOf(int worldPe) {
        return team.peers.progress.call(() -> team.peers.rma.team.peer(worldPe));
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
        quiet();
    }

    int worldPe(String call, int pe) {
        if (closed) {
            throw team.peers.error(ErrorClass.STATE, call + " in a context that is closed");
        }
        return team.worldPe(call, pe);
    }

    /** Has a report made outside the engine's lock, which the caller holds. */
    void report(Runnable report) {
        reports.add(report);
        team.peers.progress.callbacks().add(this::makeReports);
    }

    /** A report stays in the queue until it has been made, so that another thread's quiet makes it too. */
    private void makeReports() {
        for (Runnable report = reports.peek(); report != null; report = reports.peek()) {
            report.run();
            reports.remove(report);
        }
    }

    void flush(Predicate<Peer> toPeer) {
        Completion.Failure failure = team.peers.rma.flush(pending, toPeer);
        makeReports();
        VarHandle.fullFence();
        team.peers.requireSuccess(failure);
    }
}
