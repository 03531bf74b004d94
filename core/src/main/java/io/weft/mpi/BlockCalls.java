package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Partition;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with the collectives that move one block per rank. */
abstract sealed class BlockCalls extends ExchangeCalls permits ObjectCalls {
    /** Stands for blocks that only the root knows. */
    private static final Blocks UNKNOWN = Blocks.of();

    BlockCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    @Override
    public void gather(Buf data, @Nullable Buf all, int root) {
        collect(Call.GATHER, caller.input(data), caller.output(all), null, root);
    }

    @Override
    public void gather(Buf buffer, int root) {
        gatherInPlace(buffer, null, root);
    }

    @Override
    public void gather(Buf data, @Nullable Buf all, @Nullable Blocks blocks, int root) {
        collect(Call.GATHER, caller.input(data), caller.output(all), orUnknown(blocks), root);
    }

    @Override
    public void gather(Buf buffer, @Nullable Blocks blocks, int root) {
        gatherInPlace(buffer, orUnknown(blocks), root);
    }

    @Override
    public void allGather(Buf data, Buf all) {
        collect(Call.ALL_GATHER, caller.input(data), caller.output(all), null, rank());
    }

    @Override
    public void allGather(Buf all) {
        collect(Call.ALL_GATHER, null, caller.output(all), null, rank());
    }

    @Override
    public void allGather(Buf data, Buf all, Blocks blocks) {
        collect(Call.ALL_GATHER, caller.input(data), caller.output(all), orUnknown(blocks), rank());
    }

    @Override
    public void allGather(Buf all, Blocks blocks) {
        collect(Call.ALL_GATHER, null, caller.output(all), orUnknown(blocks), rank());
    }

    @Override
    public void scatter(@Nullable Buf all, Buf buffer, int root) {
        distribute(caller.input(all), null, caller.output(buffer), root);
    }

    @Override
    public void scatter(Buf buffer, int root) {
        scatterInPlace(buffer, null, root);
    }

    @Override
    public void scatter(@Nullable Buf all, @Nullable Blocks blocks, Buf buffer, int root) {
        distribute(caller.input(all), orUnknown(blocks), caller.output(buffer), root);
    }

    @Override
    public void scatter(Buf buffer, @Nullable Blocks blocks, int root) {
        scatterInPlace(buffer, orUnknown(blocks), root);
    }

    @Override
    public void allToAll(Buf data, Buf buffer) {
        exchange(caller.input(data), null, caller.output(buffer), null);
    }

    @Override
    public void allToAll(Buf buffer) {
        allToAll(buffer, buffer);
    }

    @Override
    public void allToAll(Buf data, Blocks sent, Buf buffer, Blocks received) {
        exchange(caller.input(data), orUnknown(sent), caller.output(buffer), orUnknown(received));
    }

    @Override
    public void allToAll(Buf buffer, Blocks blocks) {
        allToAll(buffer, blocks, buffer, blocks);
    }

    @Override
    public void allToAll(List<Buf> data, List<Buf> buffers) {
        allToAll(joined(data), Blocks.ofBytes(data), joined(buffers), Blocks.ofBytes(buffers));
    }

    private static Blocks orUnknown(@Nullable Blocks blocks) {
        return blocks == null ? UNKNOWN : blocks;
    }

    private void gatherInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        collect(Call.GATHER, isRoot(root) ? null : caller.input(buffer), caller.output(buffer), blocks, root);
    }

    private void scatterInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        distribute(caller.input(buffer), blocks, isRoot(root) ? null : caller.output(buffer), root);
    }

    /** Null blocks are equal ones, and with no data the rank's own block is in place. */
    private void collect(Call call, @Nullable Argument data, Argument all, @Nullable Blocks blocks, int root) {
        if (inter != null) {
            exchange(call, data != null ? data : caller.input(null), null, all, blocks, root);
            return;
        }
        begin(call);
        try {
            Argument own = caller.frame().input;
            Partition partition = arrange(call, data, own, all, blocks, root);
            if (data != null && root == rank()) {
                own.separateFrom(all);
            }
            if (call == Call.GATHER) {
                start().gather(own.span, all.span, partition, root);
            } else {
                start().allGather(own.span, all.span, partition);
            }
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    private void distribute(Argument all, @Nullable Blocks blocks, @Nullable Argument buffer, int root) {
        if (inter != null) {
            exchange(Call.SCATTER, all, blocks, buffer != null ? buffer : caller.output(null), null, root);
            return;
        }
        begin(Call.SCATTER);
        try {
            Argument own = caller.frame().output;
            Partition partition = arrange(Call.SCATTER, buffer, own, all, blocks, root);
            if (buffer != null && root == rank()) {
                all.separateFrom(own);
            }
            start().scatter(all.span, own.span, partition, root);
            succeed();
        } catch (WeftException e) {
            throw failed(e);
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
        Partition partition = caller.frame().sentBlocks;
        if (root != rank()) {
            return blocks == null
                    ? partition.uniform(own.bytes())
                    : partition.irregular(UNKNOWN.counts, UNKNOWN.offsets, 0, 1);
        }
        if (blocks == null) {
            partition.uniform(given == null ? blockOf(call, all, size()) : own.bytes());
            fit(call, all, partition.bytes(0, size()), !scattering);
        } else {
            fit(call, all, blocks, size(), partition, !scattering);
        }
        if (given == null) {
            own.aimWithin(all, partition.offset(root), partition.bytes(root));
        }
        requireMatchingTypes(call, scattering ? all : own, scattering ? own : all, own.bytes());
        requireOwnBlock(call, own.bytes(), partition.bytes(root), all.type);
        return partition;
    }

    private void exchange(Argument data, @Nullable Blocks sent, Argument buffer, @Nullable Blocks received) {
        Call call = Call.ALL_TO_ALL;
        if (inter != null) {
            exchange(call, data, sent, buffer, received, 0);
            return;
        }
        begin(call);
        try {
            if (sent == null) {
                requireMatchingTypes(call, data, buffer, data.bytes());
                requireUsable(call, data, false);
                caller.frame()
                        .receivedBlocks
                        .uniform(caller.frame()
                                .sentBlocks
                                .uniform(blockOf(call, data, size()))
                                .bytes(0));
                fit(call, buffer, data.bytes(), true);
            } else {
                fit(call, data, sent, size(), caller.frame().sentBlocks, false);
                fit(call, buffer, received, size(), caller.frame().receivedBlocks, true);
                requireMatchingTypes(
                        call, data, buffer, caller.frame().sentBlocks.bytes(rank()));
            }
            requireOwnBlock(
                    call,
                    caller.frame().sentBlocks.bytes(rank()),
                    caller.frame().receivedBlocks.bytes(rank()),
                    buffer.type);
            data.separateFrom(buffer);
            start().allToAll(data.span, caller.frame().sentBlocks, buffer.span, caller.frame().receivedBlocks);
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    private void requireOwnBlock(Call call, long given, long expected, ElementType type) {
        if (given != expected) {
            throw error(
                    ErrorClass.COUNT,
                    call + " with " + Signatures.amount(given, type) + " for this rank, whose block holds "
                            + expected / type.byteSize());
        }
    }
}
