package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.Collectives;
import io.weft.internal.collective.InterCollectives;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Execution;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.tag.Transfer;
import io.weft.memory.Buf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with what all collectives share, and with barrier and broadcast. */
abstract sealed class CollectiveCalls extends RequestCalls implements CollectiveOperations permits ReductionCalls {
    final Collectives collectives;

    /** Null unless there are two groups. */
    final @Nullable InterCollectives inter;

    /** What the collective that is being prepared has to do before each start. */
    private @Nullable Runnable refresh;

    /** Set from the first message of a collective to its end, and so for good if it throws. */
    private boolean outOfStep;

    CollectiveCalls(RankState caller, Teams teams) {
        super(caller, teams);
        this.collectives = new Collectives(teams.whole(), caller.collectiveContext);
        this.inter = teams.isInter()
                ? new InterCollectives(teams.whole(), collectives.runner(), team.size(), teams.isLow())
                : null;
    }

    /**
     * Starts a collective, such as {@code async(all -> all.allReduce(buffer, Op.SUM))}. It goes on whenever this rank is in a
     * call, and its buffers belong to Weft until the request has ended.
     *
     * @param collective makes exactly one call, at once
     */
    public Request async(Consumer<CollectiveOperations> collective) {
        Execution execution = deferred(collective);
        refresh = null;
        return call(() -> launch(execution).counted());
    }

    /** Sets up a collective, as for {@link #async}, that can be started again and again. This is a collective call itself. */
    public PersistentRequest prepare(Consumer<CollectiveOperations> collective) {
        Execution execution = deferred(collective);
        Runnable copy = refresh;
        refresh = null;
        return new PersistentRequest(this, () -> {
            if (copy != null) {
                copy.run();
            }
            return launch(execution);
        });
    }

    private Request launch(Execution execution) {
        Transfer.Failure fault = teams.whole().fault();
        if (fault != null) {
            throw error("the start of a collective", fault);
        }
        execution.rewind();
        return new Request(this, new BackgroundActivity(caller, execution, execution.isConfined(), execution::abandon));
    }

    private Execution deferred(Consumer<CollectiveOperations> collective) {
        check(() -> requireBlocking("async"));
        Execution execution;
        collectives.runner().defer();
        try {
            collective.accept(this);
        } finally {
            execution = collectives.runner().takeDeferred();
        }
        if (execution == null) {
            throw refusal(ErrorClass.ARGUMENT, "async and prepare need a collective call on their argument");
        }
        return execution;
    }

    final void requireBlocking(String call) {
        if (collectives.runner().isDeferring()) {
            throw error(ErrorClass.ARGUMENT, call + " inside async or prepare, which take one collective on buffers");
        }
    }

    @Override
    public void barrier() {
        begin(Call.BARRIER);
        try {
            start().barrier();
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    @Override
    public void broadcast(Buf buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    final void broadcastIn(Argument buffer, int root) {
        begin(Call.BROADCAST);
        try {
            requireRoot(Call.BROADCAST, root);
            if (root != Mpi.PROC_NULL) {
                requireUsable(Call.BROADCAST, buffer, !isRoot(root));
            }
            Collectives within = start();
            if (inter == null) {
                within.broadcast(buffer.span, root);
            } else {
                inter.broadcast(buffer.span, root);
            }
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    final void begin(Call call) {
        caller.enter();
        if (closed
                || outOfStep
                || collectives.runner().hasDeferred()
                || teams.whole().fault() != null) {
            throw failed(obstacle(call));
        }
    }

    private WeftException obstacle(Call call) {
        Transfer.Failure fault = teams.whole().fault();
        if (fault != null && !closed) {
            return error(call, fault);
        }
        if (closed || outOfStep) {
            return error(
                    ErrorClass.COMMUNICATOR,
                    call + " on a communicator "
                            + (closed ? "that is closed" : "whose last collective failed half way"));
        }
        return error(ErrorClass.ARGUMENT, call + " as a second call inside async or prepare, which take one");
    }

    /** Ends the checks. */
    final Collectives start() {
        outOfStep = true;
        return collectives;
    }

    final void succeed() {
        outOfStep = false;
        if (collectives.runner().isDeferring()) {
            refresh = caller.frame().input.refresh;
        }
    }

    final boolean isRoot(int root) {
        return root == (inter == null ? rank() : Mpi.ROOT);
    }

    final void requireRoot(Object call, int root) {
        if (!isMember(root) && (inter == null || (root != Mpi.ROOT && root != Mpi.PROC_NULL))) {
            throw noSuchRank(ErrorClass.ROOT, call + " with root", root);
        }
    }

    /** Compares the types of the bytes that go from this rank's input to its own output. */
    final void requireMatchingTypes(Call call, Argument input, Argument output, long bytes) {
        if (output.bytes() > 0 && !input.matches(output, bytes)) {
            throw error(
                    ErrorClass.TYPE,
                    call + " from " + input.noun() + " into " + output.noun() + ": " + input.difference(output, bytes));
        }
    }

    /** Checks that a buffer holds what the call needs, and cuts it to that. */
    final void fit(Call call, Argument buffer, long bytes, boolean writing) {
        requireUsable(call, buffer, writing);
        if (buffer.bytes() < bytes) {
            throw error(
                    ErrorClass.COUNT,
                    call + " of " + buffer.amount(bytes) + (writing ? " into" : " from") + " a buffer that holds "
                            + buffer.count());
        }
        buffer.aimWithin(buffer, 0, bytes);
    }

    /** Checks blocks against their buffer, and describes them in a partition. */
    final Partition fit(
            Call call, Argument buffer, @Nullable Blocks blocks, int ranks, Partition partition, boolean writing) {
        if (blocks == null || blocks.counts.length != ranks) {
            String given = blocks == null ? "no" : Integer.toString(blocks.counts.length);
            throw error(ErrorClass.ARGUMENT, call + " among " + ranks + " ranks with " + given + " blocks");
        }
        if (writing && caller.bufferChecks != null && blocks.overlap()) {
            throw error(ErrorClass.BUFFER, call + " into blocks that overlap");
        }
        long items = Math.min(blocks.extent(), Long.MAX_VALUE / Math.max(1, buffer.unit()));
        fit(call, buffer, items * buffer.unit(), writing);
        return partition.irregular(blocks.counts, blocks.offsets, items, buffer.unit());
    }

    /** Returns the size of one of the equal blocks that a buffer consists of. */
    final long blockOf(Call call, Argument buffer, int ranks) {
        if (buffer.count() % ranks != 0) {
            throw error(ErrorClass.COUNT, call + " cannot share " + buffer + " equally among " + ranks + " ranks");
        }
        return buffer.bytes() / ranks;
    }
}
