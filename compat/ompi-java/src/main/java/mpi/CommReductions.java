package mpi;

import io.weft.WeftException;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} with the collectives that combine data. */
abstract class CommReductions extends CommExchanges {
    /** Combines the ranks' data on the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        await(
                "reduce",
                c -> c.reduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, root));
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(
                "iReduce",
                c -> c.reduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, root));
    }

    /** Reduces in place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        await("reduce", c -> c.reduce(new TypedBuffer(buf, count, type), op, root));
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start("iReduce", c -> c.reduce(new TypedBuffer(buf, count, type), op, root));
    }

    /** Combines the ranks' data on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        // Written out, as is the form in place, so that a warm call allocates nothing.
        Communicator ranks = communicator();
        try {
            if (!tryShort(sendbuf, recvbuf, count, type, op)) {
                ranks.allReduce(
                        Buffers.typed("allReduce", sendbuf, count, type),
                        Buffers.typed("allReduce", recvbuf, count, type),
                        Op.resolve(op, type));
            }
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(
                "iAllReduce",
                c -> c.allReduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Reduces on every rank, in place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            if (!tryShort(buf, buf, count, type, op)) {
                ranks.allReduce(Buffers.typed("allReduce", buf, count, type), Op.resolve(op, type));
            }
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    private boolean tryShort(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, @Nullable Datatype type, @Nullable Op op) {
        return shortCalls != null
                && type != null
                && op != null
                && shortCalls.tryAllReduce(sendbuf, 0, recvbuf, 0, count, type.plain, op.builtin);
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iAllReduce", c -> c.allReduce(new TypedBuffer(buf, count, type), op));
    }

    /** Reduces, and gives each rank a block of the result. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        await("reduceScatter", c -> c.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start("iReduceScatter", c -> c.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Reduces and scatters in place. The result lies at the start. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        await("reduceScatter", c -> c.reduceScatter(buf, counts, type, op));
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start("iReduceScatter", c -> c.reduceScatter(buf, counts, type, op));
    }

    /** Reduces, and gives each rank an equal block of the result. */
    public void reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        await(
                "reduceScatterBlock",
                c -> c.reduceScatter(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(
                "iReduceScatterBlock",
                c -> c.reduceScatter(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Reduces and scatters equal blocks in place. The result lies at the start. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        await("reduceScatterBlock", c -> c.reduceScatter(new TypedBuffer(buf, count, type), op));
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iReduceScatterBlock", c -> c.reduceScatter(new TypedBuffer(buf, count, type), op));
    }

    /** Sets each item of the second buffer to the combination of the first buffer's and itself. This needs no other rank. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Session.run(() -> Packing.reduce(
                Buffers.typed("reduceLocal", inBuf, count, type),
                Buffers.typed("reduceLocal", inOutBuf, count, type),
                Op.resolve(op, type)));
    }
}
