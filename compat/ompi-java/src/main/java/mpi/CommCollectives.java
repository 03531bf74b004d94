package mpi;

import static mpi.Buffers.blocks;
import static mpi.Buffers.typed;

import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} with the collectives. A form with one buffer works in place. */
abstract class CommCollectives extends CommPointToPoint {
    /** Returns when every rank has called it. */
    public void barrier() throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.barrier();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Copies the root's buffer to the other ranks. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.broadcast(typed("bcast", buf, count, type), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects equal blocks at the root. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf all = ranks.rank() == root ? typed("gather", recvbuf, (long) recvcount * ranks.size(), recvtype) : null;
            ranks.gather(typed("gather", sendbuf, sendcount, sendtype), all, root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Gathers in place: the root gives the whole buffer, and the others their block. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            long total = ranks.rank() == root ? (long) count * ranks.size() : count;
            ranks.gather(typed("gather", buf, total, type), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects blocks of any size at the root. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = ranks.rank() == root ? blocks(ranks.size(), recvcount, displs) : null;
            Buf all = blocks == null ? null : typed("gatherv", recvbuf, blocks.extent(), recvtype);
            ranks.gather(typed("gatherv", sendbuf, sendcount, sendtype), all, blocks, root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Is the root's part of a gatherv in place. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = blocks(ranks.size(), recvcount, displs);
            ranks.gather(typed("gatherv", recvbuf, blocks.extent(), recvtype), blocks, root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Is the other ranks' part of a gatherv in place. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.gather(typed("gatherv", sendbuf, sendcount, sendtype), null, null, root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Hands out equal blocks from the root. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf all =
                    ranks.rank() == root ? typed("scatter", sendbuf, (long) sendcount * ranks.size(), sendtype) : null;
            ranks.scatter(all, typed("scatter", recvbuf, recvcount, recvtype), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Scatters in place: the root gives the whole buffer, and the others their block. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            long total = ranks.rank() == root ? (long) count * ranks.size() : count;
            ranks.scatter(typed("scatter", buf, total, type), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Hands out blocks of any size from the root. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = ranks.rank() == root ? blocks(ranks.size(), sendcount, displs) : null;
            Buf all = blocks == null ? null : typed("scatterv", sendbuf, blocks.extent(), sendtype);
            ranks.scatter(all, blocks, typed("scatterv", recvbuf, recvcount, recvtype), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Is the root's part of a scatterv in place. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = blocks(ranks.size(), sendcount, displs);
            ranks.scatter(typed("scatterv", sendbuf, blocks.extent(), sendtype), blocks, root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Is the other ranks' part of a scatterv in place. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.scatter(null, null, typed("scatterv", recvbuf, recvcount, recvtype), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects equal blocks at every rank. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf all = typed("allGather", recvbuf, (long) recvcount * ranks.size(), recvtype);
            ranks.allGather(typed("allGather", sendbuf, sendcount, sendtype), all);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects equal blocks at every rank, in place. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.allGather(typed("allGather", buf, (long) count * ranks.size(), type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects blocks of any size at every rank. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = blocks(ranks.size(), recvcount, displs);
            Buf all = typed("allGatherv", recvbuf, blocks.extent(), recvtype);
            ranks.allGather(typed("allGatherv", sendbuf, sendcount, sendtype), all, blocks);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Collects blocks of any size at every rank, in place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = blocks(ranks.size(), recvcount, displs);
            ranks.allGather(typed("allGatherv", recvbuf, blocks.extent(), recvtype), blocks);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sends an equal block from each rank to each. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = typed("allToAll", sendbuf, (long) sendcount * ranks.size(), sendtype);
            ranks.allToAll(data, typed("allToAll", recvbuf, (long) recvcount * ranks.size(), recvtype));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sends a block of any size from each rank to each. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks sent = blocks(ranks.size(), sendcount, sdispls);
            Blocks received = blocks(ranks.size(), recvcount, rdispls);
            Buf data = typed("allToAllv", sendbuf, sent.extent(), sendtype);
            ranks.allToAll(data, sent, typed("allToAllv", recvbuf, received.extent(), recvtype), received);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Combines the ranks' items at the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf result = ranks.rank() == root ? typed("reduce", recvbuf, count, type) : null;
            ranks.reduce(typed("reduce", sendbuf, count, type), result, Op.resolve(op, type), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Combines the ranks' items at the root, in place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.reduce(typed("reduce", buf, count, type), Op.resolve(op, type), root);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Combines the ranks' items at every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = typed("allReduce", sendbuf, count, type);
            ranks.allReduce(data, typed("allReduce", recvbuf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Combines the ranks' items at every rank, in place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.allReduce(typed("allReduce", buf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Reduces, and hands out the result in blocks of any size. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = Blocks.of(Buffers.perRank(ranks.size(), recvcounts));
            Buf data = typed("reduceScatter", sendbuf, blocks.extent(), type);
            Buf result = typed("reduceScatter", recvbuf, blocks.count(ranks.rank()), type);
            ranks.reduceScatter(data, blocks, result, Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Reduces, and puts each rank's block of the result at the start of its buffer. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            Blocks blocks = Blocks.of(Buffers.perRank(ranks.size(), counts));
            ranks.reduceScatter(typed("reduceScatter", buf, blocks.extent(), type), blocks, Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Reduces, and hands out the result in equal blocks. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = typed("reduceScatterBlock", sendbuf, (long) recvcount * ranks.size(), type);
            ranks.reduceScatter(data, typed("reduceScatterBlock", recvbuf, recvcount, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Reduces, and puts each rank's equal block of the result at the start of its buffer. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.reduceScatter(
                    typed("reduceScatterBlock", buf, (long) count * ranks.size(), type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }
}
