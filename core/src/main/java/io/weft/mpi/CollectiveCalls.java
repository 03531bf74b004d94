package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.Collectives;
import io.weft.internal.collective.InterCollectives;
import io.weft.internal.collective.ScheduleRunner;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Execution;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.progress.Completion;
import io.weft.memory.Buf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all the collectives of a {@link Communicator} share, and its barrier and broadcast. */
final class CollectiveCalls {
    final Collectives collectives;

    /** Null unless there are two groups. */
    final @Nullable InterCollectives inter;

    /** What the collective that is being prepared has to do before each start. */
    private @Nullable Runnable refresh;

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;

    CollectiveCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;

        this.collectives = new Collectives(state.teams.whole(), caller.collectiveContext);
        this.inter = state.teams.isInter()
                ? new InterCollectives(
                        state.teams.whole(), collectives.runner(), state.team.size(), state.teams.isLow())
                : null;
    }

    Request async(Consumer<CollectiveOperations> collective) {
        Execution execution = deferred(collective).execution();
        return state.call(() -> launch(execution).counted());
    }

    PersistentRequest prepare(Consumer<CollectiveOperations> collective) {
        Deferred deferred = deferred(collective);
        return new PersistentRequest(state, () -> {
            if (deferred.refresh != null) {
                deferred.refresh.run();
            }
            return launch(deferred.execution);
        });
    }

    private Request launch(Execution execution) {
        Completion.Failure fault = state.teams.whole().fault();
        if (fault != null) {
            throw state.error("the start of a collective", fault);
        }
        execution.rewind(false);
        return new Request(
                state, new BackgroundActivity(caller, execution, execution.isConfined(), execution::abandon));
    }

    private record Deferred(Execution execution, @Nullable Runnable refresh) {}

    private Deferred deferred(Consumer<CollectiveOperations> collective) {
        ScheduleRunner runner = collectives.runner();
        var _ = state.call(() -> {
            requireBlocking("async");
            if (runner.isDeferringElsewhere()) {
                throw concurrent("async");
            }
            runner.defer();
            return runner;
        });
        Execution execution;
        Runnable copy;
        try {
            collective.accept(comm);
        } finally {
            caller.lock();
            execution = runner.takeDeferred();
            copy = refresh;
            refresh = null;
            caller.unlock();
        }
        if (execution == null) {
            throw state.refusal(ErrorClass.ARGUMENT, "async and prepare need a collective call on their argument");
        }
        return new Deferred(execution, copy);
    }

    void requireBlocking(String call) {
        if (collectives.runner().isDeferring()) {
            throw state.error(
                    ErrorClass.ARGUMENT, call + " inside async or prepare, which take one collective on buffers");
        }
    }

    void barrier() {
        begin(Call.BARRIER);
        try {
            start().barrier();
            succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    void broadcast(@Nullable Buf buffer, int root) {
        if (buffer == null
                || !buffer.isPlain()
                || !comm.shortPath.tryBroadcast(buffer.base(), buffer.byteOffset(), buffer.byteSize(), root)) {
            broadcastIn(caller.output(buffer), root);
        }
    }

    void broadcastIn(Argument buffer, int root) {
        begin(Call.BROADCAST);
        try {
            requireRoot(Call.BROADCAST, root);
            if (root != Mpi.PROC_NULL) {
                state.requireUsable(Call.BROADCAST, buffer, !isRoot(root));
            }
            Collectives within = start();
            if (inter == null) {
                within.broadcast(buffer.span, root);
            } else {
                inter.broadcast(buffer.span, root);
            }
            succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    void begin(Call call) {
        caller.enter();
        if (state.closed
                || collectives.unfinished
                || collectives.runner().hasDeferred()
                || collectives.runner().isDeferringElsewhere()
                || state.teams.whole().isBrokenOff()
                || state.teams.whole().fault() != null) {
            throw state.failed(obstacle(call));
        }
    }

    private WeftException obstacle(Call call) {
        Completion.Failure fault = state.teams.whole().fault();
        if (fault != null && !state.closed) {
            return state.error(call, fault);
        }
        if (state.teams.whole().isBrokenOff() && !state.closed) {
            return state.error(
                    ErrorClass.COMMUNICATOR, call + " on a communicator whose last collective was interrupted");
        }
        if (state.closed || collectives.unfinished) {
            return state.error(
                    ErrorClass.COMMUNICATOR,
                    call + " on a communicator "
                            + (state.closed
                                    ? "that is closed"
                                    : "whose last collective failed half way, or is under way on another thread"));
        }
        if (collectives.runner().isDeferringElsewhere()) {
            return concurrent(call);
        }
        return state.error(ErrorClass.ARGUMENT, call + " as a second call inside async or prepare, which take one");
    }

    private WeftException concurrent(Object call) {
        return state.error(
                ErrorClass.COMMUNICATOR,
                call
                        + " while another thread starts a collective on the same communicator; give each thread a duplicate");
    }

    /** Ends the checks. */
    Collectives start() {
        collectives.unfinished = true;
        return collectives;
    }

    void succeed() {
        collectives.unfinished = false;
        if (collectives.runner().isDeferring()) {
            refresh = caller.frame().input.refresh;
        }
    }

    boolean isRoot(int root) {
        return root == (inter == null ? comm.rank() : Mpi.ROOT);
    }

    void requireRoot(Object call, int root) {
        if (!state.isMember(root) && (inter == null || (root != Mpi.ROOT && root != Mpi.PROC_NULL))) {
            throw state.noSuchRank(ErrorClass.ROOT, call + " with root", root);
        }
    }

    /** Compares the types of the bytes that go from this rank's input to its own output. */
    void requireMatchingTypes(Call call, Argument input, Argument output, long bytes) {
        if (output.bytes() > 0 && !input.matches(output, bytes)) {
            throw state.error(
                    ErrorClass.TYPE,
                    call + " from " + input.noun() + " into " + output.noun() + ": " + input.difference(output, bytes));
        }
    }

    /** Checks that a buffer holds what the call needs, and cuts it to that. */
    void fit(Call call, Argument buffer, long bytes, boolean writing) {
        state.requireUsable(call, buffer, writing);
        if (buffer.bytes() < bytes) {
            throw state.error(
                    ErrorClass.COUNT,
                    call + " of " + buffer.amount(bytes) + (writing ? " into" : " from") + " a buffer that holds "
                            + buffer.count());
        }
        buffer.wrapSlice(buffer, 0, bytes);
    }

    /** Checks blocks against their buffer, and describes them in a partition. */
    Partition fit(
            Call call, Argument buffer, @Nullable Blocks blocks, int ranks, Partition partition, boolean writing) {
        if (blocks == null || blocks.counts.length != ranks) {
            String given = blocks == null ? "no" : Integer.toString(blocks.counts.length);
            throw state.error(ErrorClass.ARGUMENT, call + " among " + ranks + " ranks with " + given + " blocks");
        }
        if (writing && caller.bufferChecks != null && blocks.overlap()) {
            throw state.error(ErrorClass.BUFFER, call + " into blocks that overlap");
        }
        long items = Math.min(blocks.extent(), Long.MAX_VALUE / Math.max(1, buffer.unit()));
        fit(call, buffer, items * buffer.unit(), writing);
        return partition.irregular(blocks.counts, blocks.offsets, items, buffer.unit());
    }

    /** Returns the size of one of the equal blocks that a buffer consists of. */
    long blockOf(Call call, Argument buffer, int ranks) {
        if (buffer.count() % ranks != 0) {
            throw state.error(
                    ErrorClass.COUNT, call + " cannot share " + buffer + " equally among " + ranks + " ranks");
        }
        return buffer.bytes() / ranks;
    }
}
