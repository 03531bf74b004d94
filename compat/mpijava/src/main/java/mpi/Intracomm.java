package mpi;

import io.weft.WeftException;
import io.weft.internal.binding.GraphLists;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import java.util.Arrays;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A communicator within one group of ranks. */
public class Intracomm extends Comm {
    Intracomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    /** Makes one communicator per color, ordered by key. With {@link MPI#UNDEFINED} the result is null. */
    public @Nullable Intracomm Split(int color, int key) {
        return Session.get(() ->
                        communicator().split(color == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(color), key))
                .map(Intracomm::new)
                .orElse(null);
    }

    /** Makes a communicator of a group, which is null on the other ranks. This is a collective call of all. */
    public @Nullable Intracomm Create(Group group) {
        return Session.get(() -> communicator().create(group.members))
                .map(Intracomm::new)
                .orElse(null);
    }

    /** Lays the first ranks out on a grid, in their order. The others get null. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        return Session.get(() -> communicator().withGrid(dims, Arrays.copyOf(periods, dims.length)))
                .map(Cartcomm::new)
                .orElse(null);
    }

    /** Lays the first ranks out on a graph, and the others get null. {@code index[i]} is where the edges of node i end. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return Session.get(() -> communicator().withGraph(GraphLists.neighbors(index, edges)))
                .map(Graphcomm::new)
                .orElse(null);
    }

    /** Returns when every rank has called it. */
    public void Barrier() {
        try {
            communicator().barrier();
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Copies the root's buffer to the other ranks. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root) {
        try {
            collective().broadcast(new Region(buf, offset, count, datatype), root);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Collects each rank's data on the root. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        Session.run(() -> collective()
                .gather(
                        new Region(sendbuf, sendoffset, sendcount, sendtype),
                        BlockBuffer.equal(new Region(recvbuf, recvoffset, recvcount, recvtype), Size()),
                        root));
    }

    /** Gathers blocks of any sizes. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root) {
        Session.run(() -> collective()
                .gather(
                        new Region(sendbuf, sendoffset, sendcount, sendtype),
                        BlockBuffer.of(new Region(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls, Size()),
                        root));
    }

    /** Gives each rank its block of the root's data. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        Session.run(() -> collective()
                .scatter(
                        BlockBuffer.equal(new Region(sendbuf, sendoffset, sendcount, sendtype), Size()),
                        new Region(recvbuf, recvoffset, recvcount, recvtype),
                        root));
    }

    /** Scatters blocks of any sizes. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        Session.run(() -> collective()
                .scatter(
                        BlockBuffer.of(new Region(sendbuf, sendoffset, 0, sendtype), sendcounts, sdispls, Size()),
                        new Region(recvbuf, recvoffset, recvcount, recvtype),
                        root));
    }

    /** Gives every rank each rank's data. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        Session.run(() -> collective()
                .allGather(
                        new Region(sendbuf, sendoffset, sendcount, sendtype),
                        BlockBuffer.equal(new Region(recvbuf, recvoffset, recvcount, recvtype), Size())));
    }

    /** Gathers blocks of any sizes on every rank. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        Session.run(() -> collective()
                .allGather(
                        new Region(sendbuf, sendoffset, sendcount, sendtype),
                        BlockBuffer.of(new Region(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls, Size())));
    }

    /** Sends each rank a block of its own. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        try {
            collective()
                    .allToAll(
                            new Region(sendbuf, sendoffset, sendcount, sendtype),
                            new Region(recvbuf, recvoffset, recvcount, recvtype));
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Sends each rank a block of any size. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        Session.run(() -> collective()
                .allToAll(
                        BlockBuffer.of(new Region(sendbuf, sendoffset, 0, sendtype), sendcounts, sdispls, Size()),
                        BlockBuffer.of(new Region(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls, Size())));
    }

    /** Combines the ranks' data on the root. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root) {
        Session.run(() -> collective()
                .reduce(
                        new Region(sendbuf, sendoffset, count, datatype),
                        new Region(recvbuf, recvoffset, count, datatype),
                        op,
                        root));
    }

    /** Combines the ranks' data on every rank. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op) {
        try {
            if (shortCalls == null
                    || Session.finalized
                    || !shortCalls.tryAllReduce(
                            sendbuf, sendoffset, recvbuf, recvoffset, count, datatype.plain, op.builtin)) {
                collective()
                        .allReduce(
                                new Region(sendbuf, sendoffset, count, datatype),
                                new Region(recvbuf, recvoffset, count, datatype),
                                op);
            }
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Combines the data of the ranks up to this one. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op) {
        Session.run(() -> collective()
                .scan(
                        new Region(sendbuf, sendoffset, count, datatype),
                        new Region(recvbuf, recvoffset, count, datatype),
                        op));
    }

    /** Reduces, and gives each rank a block of the result. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op) {
        Session.run(() -> collective()
                .reduceScatter(
                        new Region(sendbuf, sendoffset, 0, datatype),
                        Blocks.of(Datatype.longs(recvcounts, Size(), 1)),
                        new Region(recvbuf, recvoffset, 0, datatype),
                        op));
    }

    private Collective collective() {
        return new Collective(communicator());
    }
}
