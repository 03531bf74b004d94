package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.collective.Collectives;
import io.weft.collective.schedule.Call;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Team;
import io.weft.memory.Buf;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with what all collectives share, and with barrier and broadcast. */
abstract sealed class CollectiveCalls extends PointToPointCalls permits ReductionCalls {
    final Collectives collectives;

    /** Set from the first message of a collective to its end, and so for good if it throws. */
    private boolean outOfStep;

    CollectiveCalls(Caller caller, Team team) {
        super(caller, team);
        this.collectives = new Collectives(team, caller.workshop);
    }

    /** Returns when every rank has called it. */
    public void barrier() {
        begin(Call.BARRIER);
        try {
            start().barrier();
            succeed();
        } finally {
            caller.leave();
        }
    }

    /** Copies the root's buffer to every other rank's, which must be of the same size. */
    public void broadcast(Buf buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    final void broadcastIn(Argument buffer, int root) {
        begin(Call.BROADCAST);
        try {
            requireRoot(Call.BROADCAST, root);
            requireUsable(Call.BROADCAST, buffer, root != rank());
            start().broadcast(buffer.span, root);
            succeed();
        } finally {
            caller.leave();
        }
    }

    final void begin(Call call) {
        requireOpen(call);
        if (outOfStep) {
            // Another thread's collective is the likelier cause, and entering says so.
            caller.enter();
            caller.leave();
            throw error(ErrorClass.COMMUNICATOR, call + " on a communicator whose last collective failed half way");
        }
        caller.enter();
    }

    /** Ends the checks. */
    final Collectives start() {
        outOfStep = true;
        return collectives;
    }

    final void succeed() {
        outOfStep = false;
    }

    final void requireRoot(Call call, int root) {
        if (!isMember(root)) {
            throw noSuchRank(ErrorClass.ROOT, call + " with root", root);
        }
    }

    final void requireMatchingTypes(Call call, Argument input, Argument output) {
        if (!Signatures.match(input.type, output.type) && input.bytes() > 0 && output.bytes() > 0) {
            throw error(ErrorClass.TYPE, call + " from " + input.type + "s into " + output.type + "s");
        }
    }

    /** Checks that a buffer holds what the call needs, and cuts it to that. */
    final void fit(Call call, Argument buffer, long bytes, boolean writing) {
        requireUsable(call, buffer, writing);
        if (buffer.bytes() < bytes) {
            throw error(
                    ErrorClass.COUNT,
                    call + " of " + Signatures.amount(bytes, buffer.type) + (writing ? " into" : " from")
                            + " a buffer that holds " + buffer.count());
        }
        buffer.aimWithin(buffer, 0, bytes);
    }

    /** Checks blocks against their buffer, and describes them in a partition. */
    final Partition fit(Call call, Argument buffer, @Nullable Blocks blocks, Partition partition, boolean writing) {
        if (blocks == null || blocks.counts.length != size()) {
            String given = blocks == null ? "no" : Integer.toString(blocks.counts.length);
            throw error(ErrorClass.ARGUMENT, call + " among " + size() + " ranks with " + given + " blocks");
        }
        long elements = Math.min(blocks.extent(), Long.MAX_VALUE / buffer.type.size());
        fit(call, buffer, elements * buffer.type.size(), writing);
        return partition.irregular(blocks.counts, blocks.offsets, elements, buffer.type.size());
    }

    /** Returns the size of one of the equal blocks that a buffer consists of. */
    final long blockOf(Call call, Argument buffer) {
        if (buffer.count() % size() != 0) {
            throw error(ErrorClass.COUNT, call + " cannot share " + buffer + " equally among " + size() + " ranks");
        }
        return buffer.bytes() / size();
    }

    /** Makes two buffers that the program gave separately safe to use together. */
    static void separate(Argument input, Argument output) {
        if (input.span.overlaps(output.span)) {
            input.detach();
        }
    }
}
