package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} with the collectives in which every rank gives and gets data. */
abstract class CommExchanges extends CommRooted {
    /** Gives every rank each rank's data. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "allGather",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllGather",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Gathers on every rank, in place. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        await("allGather", c -> c.allGather(new TypedBuffer(buf, count, type)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start("iAllGather", c -> c.allGather(new TypedBuffer(buf, count, type)));
    }

    /** Gathers blocks of any sizes on every rank. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "allGatherv",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllGatherv",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Gathers blocks of any sizes on every rank, in place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
            throws MPIException {
        await("allGatherv", c -> c.allGather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
            throws MPIException {
        return start("iAllGatherv", c -> c.allGather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each rank a block of its own. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "allToAll",
                c -> c.allToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code allToAll} that has these arguments. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllToAll",
                c -> c.allToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Sends each rank a block of any size. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "allToAllv",
                c -> c.allToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allToAllv} that has these arguments. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllToAllv",
                c -> c.allToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each rank a block of any type. Displacements count bytes. */
    public void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        await(
                "allToAllw",
                c -> c.allToAll(
                        c.parts(sendbuf, sendcounts, sdispls, sendtypes),
                        c.parts(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** Starts the {@code allToAllw} that has these arguments. */
    public Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(
                "iAllToAllw",
                c -> c.allToAll(
                        c.parts(sendbuf, sendcounts, sdispls, sendtypes),
                        c.parts(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** Gathers the data of this rank's neighbors. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllGather",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllGather} that has these arguments. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllGather",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Gathers blocks of any sizes from the neighbors. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllGatherv",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code neighborAllGatherv} that has these arguments. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllGatherv",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each neighbor a block of its own. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllToAll",
                c -> c.neighborAllToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllToAll} that has these arguments. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllToAll",
                c -> c.neighborAllToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Sends each neighbor a block of any size. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllToAllv",
                c -> c.neighborAllToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code neighborAllToAllv} that has these arguments. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllToAllv",
                c -> c.neighborAllToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }
}
