package mpi;

import io.weft.WeftException;
import io.weft.mpi.Communicator;
import java.nio.Buffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} with the barrier, and the collectives that move data to or from a root. */
abstract class CommRooted extends CommPointToPoint {
    /** Returns when every rank has called it. */
    public void barrier() throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.barrier();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Starts a {@link #barrier}. */
    public Request iBarrier() throws MPIException {
        return start("iBarrier", Collective::barrier);
    }

    /** Copies the root's buffer to the other ranks. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        await("bcast", c -> c.broadcast(new TypedBuffer(buf, count, type), root));
    }

    /** Starts the {@code bcast} that has these arguments. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iBcast", c -> c.broadcast(new TypedBuffer(buf, count, type), root));
    }

    /** Collects each rank's data on the root. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "gather",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iGather",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Gathers in place: the root's own block lies in its buffer. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        await("gather", c -> c.gather(new TypedBuffer(buf, count, type), root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iGather", c -> c.gather(new TypedBuffer(buf, count, type), root));
    }

    /** Gathers blocks of any sizes. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "gatherv",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype),
                        root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iGatherv",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype),
                        root));
    }

    /** Is the root's side of a gather in place. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        await("gatherv", c -> c.gather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return start("iGatherv", c -> c.gather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** Is the other ranks' side of a gather in place. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        await("gatherv", c -> c.gather(new TypedBuffer(sendbuf, sendcount, sendtype), VectorBuffer.NONE, root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start("iGatherv", c -> c.gather(new TypedBuffer(sendbuf, sendcount, sendtype), VectorBuffer.NONE, root));
    }

    /** Gives each rank its block of the root's data. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "scatter",
                c -> c.scatter(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iScatter",
                c -> c.scatter(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Scatters in place: the root's own block stays where it is. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        await("scatter", c -> c.scatter(new TypedBuffer(buf, count, type), root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iScatter", c -> c.scatter(new TypedBuffer(buf, count, type), root));
    }

    /** Scatters blocks of any sizes. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "scatterv",
                c -> c.scatter(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iScatterv",
                c -> c.scatter(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Is the root's side of a scatter in place. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        await("scatterv", c -> c.scatter(new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return start("iScatterv", c -> c.scatter(new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype), root));
    }

    /** Is the other ranks' side of a scatter in place. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        await("scatterv", c -> c.scatter(VectorBuffer.NONE, new TypedBuffer(recvbuf, recvcount, recvtype), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(
                "iScatterv", c -> c.scatter(VectorBuffer.NONE, new TypedBuffer(recvbuf, recvcount, recvtype), root));
    }

    final void await(String call, Consumer<Collective> collective) throws MPIException {
        Communicator ranks = communicator();
        try {
            collective.accept(new Collective(call, ranks, ranks));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    final Request start(String call, Consumer<Collective> collective) throws MPIException {
        Communicator ranks = communicator();
        return get(() ->
                new Request(this, ranks.async(later -> collective.accept(new Collective(call, ranks, later))), null));
    }
}
