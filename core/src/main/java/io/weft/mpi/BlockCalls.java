package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.collective.schedule.Call;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Team;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with the collectives that move one block per rank. */
abstract sealed class BlockCalls extends ReductionCalls permits ObjectCalls {
    /** Stands for blocks that only the root knows. */
    private static final Blocks UNKNOWN = Blocks.of();

    BlockCalls(Caller caller, Team team) {
        super(caller, team);
    }

    /** Puts each rank's data, all of one size, into the root's buffer in rank order. The other ranks may give null. */
    public void gather(Buf data, @Nullable Buf all, int root) {
        collect(Call.GATHER, caller.input(data), caller.output(all), null, root);
    }

    /** Gathers in place: the root gives the whole buffer with its own block in it, and the others their block. */
    public void gather(Buf buffer, int root) {
        gatherInPlace(buffer, null, root);
    }

    /** Puts each rank's data into its block of the root's buffer. The other ranks may give null for both. */
    public void gather(Buf data, @Nullable Buf all, @Nullable Blocks blocks, int root) {
        collect(Call.GATHER, caller.input(data), caller.output(all), orUnknown(blocks), root);
    }

    /** Gathers blocks in place: the root gives the whole buffer, and the others their block and any blocks. */
    public void gather(Buf buffer, @Nullable Blocks blocks, int root) {
        gatherInPlace(buffer, orUnknown(blocks), root);
    }

    /** Puts each rank's data, all of one size, into every rank's buffer in rank order. */
    public void allGather(Buf data, Buf all) {
        collect(Call.ALL_GATHER, caller.input(data), caller.output(all), null, rank());
    }

    /** Gathers equal blocks to every rank, in place: each gives the whole buffer with its own block in it. */
    public void allGather(Buf all) {
        collect(Call.ALL_GATHER, null, caller.output(all), null, rank());
    }

    /** Puts each rank's data into its block of every rank's buffer. */
    public void allGather(Buf data, Buf all, Blocks blocks) {
        collect(Call.ALL_GATHER, caller.input(data), caller.output(all), orUnknown(blocks), rank());
    }

    /** Gathers blocks to every rank, in place. */
    public void allGather(Buf all, Blocks blocks) {
        collect(Call.ALL_GATHER, null, caller.output(all), orUnknown(blocks), rank());
    }

    /** Fills each rank's buffer, all of one size, from the root's data in rank order. The others may give null. */
    public void scatter(@Nullable Buf all, Buf buffer, int root) {
        distribute(caller.input(all), null, caller.output(buffer), root);
    }

    /** Scatters in place: the root gives the whole buffer and keeps its block there, and the others their block. */
    public void scatter(Buf buffer, int root) {
        scatterInPlace(buffer, null, root);
    }

    /** Fills each rank's buffer with its block of the root's data. The other ranks may give null for both. */
    public void scatter(@Nullable Buf all, @Nullable Blocks blocks, Buf buffer, int root) {
        distribute(caller.input(all), orUnknown(blocks), caller.output(buffer), root);
    }

    /** Scatters blocks in place: the root gives the whole buffer, and the others their block and any blocks. */
    public void scatter(Buf buffer, @Nullable Blocks blocks, int root) {
        scatterInPlace(buffer, orUnknown(blocks), root);
    }

    /** Sends the i-th of the equal blocks of the data to rank i, and puts what rank i sends into the i-th block. */
    public void allToAll(Buf data, Buf buffer) {
        exchange(caller.input(data), null, caller.output(buffer), null);
    }

    /** Exchanges equal blocks in place, at the price of a copy. */
    public void allToAll(Buf buffer) {
        allToAll(buffer, buffer);
    }

    /** Exchanges blocks of any size. What rank i sends to rank j must be as large as j's block for i. */
    public void allToAll(Buf data, Blocks sent, Buf buffer, Blocks received) {
        exchange(caller.input(data), orUnknown(sent), caller.output(buffer), orUnknown(received));
    }

    /** Exchanges blocks in place, at the price of a copy. */
    public void allToAll(Buf buffer, Blocks blocks) {
        allToAll(buffer, blocks, buffer, blocks);
    }

    private static Blocks orUnknown(@Nullable Blocks blocks) {
        return blocks == null ? UNKNOWN : blocks;
    }

    private void gatherInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        collect(Call.GATHER, root == rank() ? null : caller.input(buffer), caller.output(buffer), blocks, root);
    }

    private void scatterInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        distribute(caller.input(buffer), blocks, root == rank() ? null : caller.output(buffer), root);
    }

    /** Null blocks are equal ones, and with no data the rank's own block is in place. */
    private void collect(Call call, @Nullable Argument data, Argument all, @Nullable Blocks blocks, int root) {
        begin(call);
        try {
            Argument own = caller.input;
            Partition partition = arrange(call, data, own, all, blocks, root);
            if (data != null && root == rank()) {
                separate(own, all);
            }
            if (call == Call.GATHER) {
                start().gather(own.span, all.span, partition, root);
            } else {
                start().allGather(own.span, all.span, partition);
            }
            succeed();
        } finally {
            caller.leave();
        }
    }

    private void distribute(Argument all, @Nullable Blocks blocks, @Nullable Argument buffer, int root) {
        begin(Call.SCATTER);
        try {
            Argument own = caller.output;
            Partition partition = arrange(Call.SCATTER, buffer, own, all, blocks, root);
            if (buffer != null && root == rank()) {
                separate(all, own);
            }
            start().scatter(all.span, own.span, partition, root);
            succeed();
        } finally {
            caller.leave();
        }
    }

    /**
     * Checks this rank's block against the whole buffer, and returns where all the blocks lie. If the block is not
     * {@code given}, it aims {@code own} at its place in the whole.
     */
    private Partition arrange(
            Call call, @Nullable Argument given, Argument own, Argument all, @Nullable Blocks blocks, int root) {
        boolean scattering = call == Call.SCATTER;
        requireRoot(call, root);
        if (given != null) {
            requireUsable(call, given, scattering);
        }
        Partition partition = caller.sentBlocks;
        if (root != rank()) {
            return blocks == null
                    ? partition.uniform(own.bytes())
                    : partition.irregular(UNKNOWN.counts, UNKNOWN.offsets, 0, 1);
        }
        if (blocks == null) {
            partition.uniform(given == null ? blockOf(call, all) : own.bytes());
            fit(call, all, partition.bytes(0, size()), !scattering);
        } else {
            fit(call, all, blocks, partition, !scattering);
        }
        if (given == null) {
            own.aimWithin(all, partition.offset(root), partition.bytes(root));
        }
        requireMatchingTypes(call, scattering ? all : own, scattering ? own : all);
        requireOwnBlock(call, own.bytes(), partition.bytes(root), all.type);
        return partition;
    }

    private void exchange(Argument data, @Nullable Blocks sent, Argument buffer, @Nullable Blocks received) {
        Call call = Call.ALL_TO_ALL;
        begin(call);
        try {
            requireMatchingTypes(call, data, buffer);
            if (sent == null) {
                requireUsable(call, data, false);
                caller.receivedBlocks.uniform(
                        caller.sentBlocks.uniform(blockOf(call, data)).bytes(0));
                fit(call, buffer, data.bytes(), true);
            } else {
                fit(call, data, sent, caller.sentBlocks, false);
                fit(call, buffer, received, caller.receivedBlocks, true);
            }
            requireOwnBlock(call, caller.sentBlocks.bytes(rank()), caller.receivedBlocks.bytes(rank()), buffer.type);
            separate(data, buffer);
            start().allToAll(data.span, caller.sentBlocks, buffer.span, caller.receivedBlocks);
            succeed();
        } finally {
            caller.leave();
        }
    }

    private void requireOwnBlock(Call call, long given, long expected, ElementType type) {
        if (given != expected) {
            throw error(
                    ErrorClass.COUNT,
                    call + " with " + Signatures.amount(given, type) + " for this rank, whose block holds "
                            + expected / type.size());
        }
    }
}
