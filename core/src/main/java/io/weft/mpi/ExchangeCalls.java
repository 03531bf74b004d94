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

/** The calls of a {@link Communicator} that exchange blocks with some ranks: its neighbors, or those of the other group. */
final class ExchangeCalls {
    private final CommunicatorState state;
    private final RankState caller;
    private final CollectiveCalls collective;

    ExchangeCalls(Communicator comm) {
        this.state = comm.state;
        this.caller = comm.state.caller;
        this.collective = comm.collective;
    }

    static Buf joined(List<Buf> parts) {
        return Buf.join(parts.toArray(new Buf[0])).as(ElementType.BYTE);
    }

    /** Null blocks are equal ones. The root counts only for a gather or a scatter. */
    void exchange(
            Call call, Argument data, @Nullable Blocks sent, Argument buffer, @Nullable Blocks received, int root) {
        collective.begin(call);
        try {
            Neighborhood ranks = partners(call, root);
            CallFrame frame = caller.frame();
            int destinations = ranks.destinations().length;
            if (destinations > 0
                    && (call == Call.GATHER || call == Call.ALL_GATHER || call == Call.NEIGHBOR_ALL_GATHER)) {
                state.requireUsable(call, data, false);
                frame.sentBlocks.repeated(data.bytes());
            } else {
                cut(call, data, sent, destinations, frame.sentBlocks, false);
            }
            cut(call, buffer, received, ranks.sources().length, frame.receivedBlocks, true);
            data.separateFrom(buffer);
            collective.start().exchange(call, data.span, frame.sentBlocks, buffer.span, frame.receivedBlocks, ranks);
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    private void cut(
            Call call, Argument buffer, @Nullable Blocks blocks, int ranks, Partition partition, boolean writing) {
        if (ranks == 0) {
            buffer.wrapSlice(buffer, 0, 0);
        } else if (blocks == null) {
            state.requireUsable(call, buffer, writing);
            partition.uniform(collective.blockOf(call, buffer, ranks));
        } else {
            collective.fit(call, buffer, blocks, ranks, partition, writing);
        }
    }

    private Neighborhood partners(Call call, int root) {
        if (call == Call.NEIGHBOR_ALL_GATHER || call == Call.NEIGHBOR_ALL_TO_ALL) {
            if (state.topology == null) {
                throw state.error(ErrorClass.TOPOLOGY, call + " on a communicator that has no topology");
            }
            return new Neighborhood(
                    state.topology.sources(), state.topology.destinations(), state.topology instanceof Cartesian);
        }
        int[] others = requireNonNull(collective.inter).others();
        if (call != Call.GATHER && call != Call.SCATTER) {
            return new Neighborhood(others, others, false);
        }
        collective.requireRoot(call, root);
        int[] nobody = {};
        int[] partners = root == Mpi.ROOT ? others : root == Mpi.PROC_NULL ? nobody : new int[] {others[root]};
        boolean receiving = (root == Mpi.ROOT) == (call == Call.GATHER);
        return receiving ? new Neighborhood(partners, nobody, false) : new Neighborhood(nobody, partners, false);
    }
}
