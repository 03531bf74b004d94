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
 * A set of accesses that are ordered and completed independently of other contexts. It numbers PEs as its team does.
 * {@link SymmetricArray#in} puts an array's accesses into a context. Threads may share one.
 */
public final class Context implements AutoCloseable {
    final Team team;
    final PendingAccesses pending;

    /** Tasks that complete the futures of finished atomics. A callback runs them, or the next quiet if that comes first. */
    private final Queue<Runnable> reports = new ConcurrentLinkedQueue<>();

    /** It is set before the access leaves the pending ones, and so seen by whoever finds those empty. */
    private boolean hasReported;

    private boolean closed;

    Context(Team team) {
        this.team = team;
        this.pending = new PendingAccesses(team.peers.progress);
    }

    /** Returns the team that made this context. */
    public Team team() {
        return team;
    }

    /** Orders the earlier puts and atomics before the later ones, at each PE. */
    public void fence() {
        quiet();
    }

    /** Waits until all accesses so far have taken effect and can be seen by every PE. It throws if one has failed. */
    public void quiet() {
        flush(_ -> true);
    }

    /** Like {@link #quiet()}, but only for the accesses to the given PEs. */
    public void quiet(int[] pes) {
        flush(Arrays.stream(pes)
                .map(pe -> worldPe("quiet", pe))
                .mapToObj(this::peerOf)
                .collect(Collectors.toSet())::contains);
    }

    Peer peerOf(int worldPe) {
        return team.peers.progress.call(() -> team.peers.rma.team.peer(worldPe));
    }

    /** Calls {@link #quiet()}, and destroys the context. The default context lives as long as its {@link Shmem}. */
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

    /** Schedules a future's completion to run outside the engine's lock, which the caller holds. */
    void report(Runnable report) {
        hasReported = true;
        reports.add(report);
        team.peers.progress.callbacks().add(this::makeReports);
    }

    /** One thread runs them at a time, so a quiet also waits for the callbacks of a future that another thread is completing. */
    private void makeReports() {
        synchronized (reports) {
            for (Runnable report = reports.poll(); report != null; report = reports.poll()) {
                report.run();
            }
        }
    }

    void flush(Predicate<Peer> toPeer) {
        if (pending.isEmpty() && !hasReported) {
            VarHandle.fullFence();
            return;
        }
        Completion.Failure failure = team.peers.rma.flush(pending, toPeer);
        makeReports();
        VarHandle.fullFence();
        team.peers.requireSuccess(failure);
    }
}
