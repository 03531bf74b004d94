package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Partition;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Communicator} that move one block per rank. */
final class BlockCalls {
    /** Stands for blocks that only the root knows. */
    private static final Blocks UNKNOWN = Blocks.of();

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;
    private final CollectiveCalls collective;

    BlockCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
        this.collective = comm.collective;
    }

    static Blocks orUnknown(@Nullable Blocks blocks) {
        return blocks == null ? UNKNOWN : blocks;
    }

    void allGather(@Nullable Buf data, @Nullable Buf all) {
        if (data == null
                || all == null
                || !data.isPlain()
                || !all.isPlain()
                || data.elementType() != all.elementType()
                || !comm.shortPath.tryAllGather(
                        data.base(),
                        data.byteOffset(),
                        data.byteSize(),
                        all.base(),
                        all.byteOffset(),
                        all.byteSize())) {
            collect(Call.ALL_GATHER, caller.input(data), caller.output(all), null, comm.rank());
        }
    }

    void gatherInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        collect(
                Call.GATHER,
                collective.isRoot(root) ? null : caller.input(buffer),
                caller.output(buffer),
                blocks,
                root);
    }

    void scatterInPlace(Buf buffer, @Nullable Blocks blocks, int root) {
        distribute(caller.input(buffer), blocks, collective.isRoot(root) ? null : caller.output(buffer), root);
    }

    /** Null blocks are equal ones, and with no data the rank's own block is in place. */
    void collect(Call call, @Nullable Argument data, Argument all, @Nullable Blocks blocks, int root) {
        if (collective.inter != null) {
            comm.exchanges.exchange(call, data != null ? data : caller.input(null), null, all, blocks, root);
            return;
        }
        collective.begin(call);
        try {
            Argument own = caller.frame().input;
            Partition partition = arrange(call, data, own, all, blocks, root);
            if (data != null && root == comm.rank()) {
                own.separateFrom(all);
            }
            if (call == Call.GATHER) {
                collective.start().gather(own.span, all.span, partition, root);
            } else {
                collective.start().allGather(own.span, all.span, partition);
            }
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    void distribute(Argument all, @Nullable Blocks blocks, @Nullable Argument buffer, int root) {
        if (collective.inter != null) {
            comm.exchanges.exchange(
                    Call.SCATTER, all, blocks, buffer != null ? buffer : caller.output(null), null, root);
            return;
        }
        collective.begin(Call.SCATTER);
        try {
            Argument own = caller.frame().output;
            Partition partition = arrange(Call.SCATTER, buffer, own, all, blocks, root);
            if (buffer != null && root == comm.rank()) {
                all.separateFrom(own);
            }
            collective.start().scatter(all.span, own.span, partition, root);
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    /**
     * Checks this rank's block against the whole buffer, and returns where all the blocks lie. If the block is not
     * {@code given}, it wraps {@code own} around its place in the whole.
     */
    private Partition arrange(
            Call call, @Nullable Argument given, Argument own, Argument all, @Nullable Blocks blocks, int root) {
        boolean scattering = call == Call.SCATTER;
        collective.requireRoot(call, root);
        if (given != null) {
            state.requireUsable(call, given, scattering);
        }
        Partition partition = caller.frame().sentBlocks;
        if (root != comm.rank()) {
            return blocks == null
                    ? partition.uniform(own.bytes())
                    : partition.irregular(UNKNOWN.counts, UNKNOWN.offsets, 0, 1);
        }
        if (blocks == null) {
            partition.uniform(given == null ? collective.blockOf(call, all, comm.size()) : own.bytes());
            collective.fit(call, all, partition.bytes(0, comm.size()), !scattering);
        } else {
            collective.fit(call, all, blocks, comm.size(), partition, !scattering);
        }
        if (given == null) {
            own.wrapSlice(all, partition.offset(root), partition.bytes(root));
        }
        collective.requireMatchingTypes(call, scattering ? all : own, scattering ? own : all, own.bytes());
        requireOwnBlock(call, own.bytes(), partition.bytes(root), all.type);
        return partition;
    }

    void runAllToAll(Argument data, @Nullable Blocks sent, Argument buffer, @Nullable Blocks received) {
        Call call = Call.ALL_TO_ALL;
        if (collective.inter != null) {
            comm.exchanges.exchange(call, data, sent, buffer, received, 0);
            return;
        }
        collective.begin(call);
        try {
            Partition outgoing = caller.frame().sentBlocks;
            Partition incoming = caller.frame().receivedBlocks;
            if (sent == null) {
                collective.requireMatchingTypes(call, data, buffer, data.bytes());
                state.requireUsable(call, data, false);
                outgoing.uniform(collective.blockOf(call, data, comm.size()));
                incoming.uniform(outgoing.bytes(0));
                collective.fit(call, buffer, data.bytes(), true);
            } else {
                collective.fit(call, data, sent, comm.size(), outgoing, false);
                collective.fit(call, buffer, received, comm.size(), incoming, true);
                collective.requireMatchingTypes(call, data, buffer, outgoing.bytes(comm.rank()));
            }
            requireOwnBlock(call, outgoing.bytes(comm.rank()), incoming.bytes(comm.rank()), buffer.type);
            data.separateFrom(buffer);
            collective.start().allToAll(data.span, outgoing, buffer.span, incoming);
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    private void requireOwnBlock(Call call, long given, long expected, ElementType type) {
        if (given != expected) {
            throw state.error(
                    ErrorClass.COUNT,
                    call + " with " + Signatures.amount(given, type) + " for this rank, whose block holds "
                            + expected / type.byteSize());
        }
    }
}
