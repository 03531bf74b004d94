package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Neighborhood;
import io.weft.internal.collective.schedule.Partition;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} that exchanges blocks with some ranks: its neighbors, or those of the other group. */
abstract sealed class ExchangeCalls extends ReductionCalls permits BlockCalls {
    ExchangeCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    @Override
    public void neighborAllGather(Buf data, Buf all) {
        exchange(Call.NEIGHBOR_ALL_GATHER, caller.input(data), null, caller.output(all), null, 0);
    }

    @Override
    public void neighborAllGather(Buf data, Buf all, Blocks blocks) {
        exchange(Call.NEIGHBOR_ALL_GATHER, caller.input(data), null, caller.output(all), requireNonNull(blocks), 0);
    }

    @Override
    public void neighborAllToAll(Buf data, Buf buffer) {
        exchange(Call.NEIGHBOR_ALL_TO_ALL, caller.input(data), null, caller.output(buffer), null, 0);
    }

    @Override
    public void neighborAllToAll(Buf data, Blocks sent, Buf buffer, Blocks received) {
        exchange(
                Call.NEIGHBOR_ALL_TO_ALL,
                caller.input(data),
                requireNonNull(sent),
                caller.output(buffer),
                requireNonNull(received),
                0);
    }

    @Override
    public void neighborAllToAll(List<Buf> data, List<Buf> buffers) {
        neighborAllToAll(joined(data), Blocks.ofBytes(data), joined(buffers), Blocks.ofBytes(buffers));
    }

    static Buf joined(List<Buf> parts) {
        return Buf.join(parts.toArray(new Buf[0])).as(ElementType.BYTE);
    }

    /** Null blocks are equal ones. The root counts only for a gather or a scatter. */
    final void exchange(
            Call call, Argument data, @Nullable Blocks sent, Argument buffer, @Nullable Blocks received, int root) {
        begin(call);
        try {
            Neighborhood ranks = partners(call, root);
            CallFrame frame = caller.frame();
            int destinations = ranks.destinations().length;
            if (destinations > 0
                    && (call == Call.GATHER || call == Call.ALL_GATHER || call == Call.NEIGHBOR_ALL_GATHER)) {
                requireUsable(call, data, false);
                frame.sentBlocks.repeated(data.bytes());
            } else {
                cut(call, data, sent, destinations, frame.sentBlocks, false);
            }
            cut(call, buffer, received, ranks.sources().length, frame.receivedBlocks, true);
            data.separateFrom(buffer);
            start().exchange(call, data.span, frame.sentBlocks, buffer.span, frame.receivedBlocks, ranks);
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    private void cut(
            Call call, Argument buffer, @Nullable Blocks blocks, int ranks, Partition partition, boolean writing) {
        if (ranks == 0) {
            buffer.aimWithin(buffer, 0, 0);
        } else if (blocks == null) {
            requireUsable(call, buffer, writing);
            partition.uniform(blockOf(call, buffer, ranks));
        } else {
            fit(call, buffer, blocks, ranks, partition, writing);
        }
    }

    private Neighborhood partners(Call call, int root) {
        if (call == Call.NEIGHBOR_ALL_GATHER || call == Call.NEIGHBOR_ALL_TO_ALL) {
            if (topology == null) {
                throw error(ErrorClass.TOPOLOGY, call + " on a communicator that has no topology");
            }
            return new Neighborhood(topology.sources(), topology.destinations(), topology instanceof Cartesian);
        }
        int[] others = requireNonNull(inter).others();
        if (call != Call.GATHER && call != Call.SCATTER) {
            return new Neighborhood(others, others, false);
        }
        requireRoot(call, root);
        int[] nobody = {};
        int[] partners = root == Mpi.ROOT ? others : root == Mpi.PROC_NULL ? nobody : new int[] {others[root]};
        boolean receiving = (root == Mpi.ROOT) == (call == Call.GATHER);
        return receiving ? new Neighborhood(partners, nobody, false) : new Neighborhood(nobody, partners, false);
    }
}
