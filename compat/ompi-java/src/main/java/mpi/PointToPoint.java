package mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.SendMode;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Turns the sends, receives and probes of a {@link Comm} into calls of the native API. */
final class PointToPoint {
    private final Comm comm;

    PointToPoint(Comm comm) {
        this.comm = comm;
    }

    void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        if (!trySendingShort(buf, count, type, dest, tag)) {
            sendInMode("send", buf, count, type, dest, tag, SendMode.STANDARD);
        }
    }

    Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        ShortCalls calls = comm.shortCalls;
        int size = calls == null || type == null || source == Mpi.PROC_NULL
                ? ShortCalls.NOT_RECEIVED
                : calls.tryReceive(buf, 0, count, type.plain, source == MPI.PROC_NULL ? Mpi.PROC_NULL : source, tag);
        return size != ShortCalls.NOT_RECEIVED
                ? new Status(source, source == MPI.PROC_NULL ? MPI.ANY_TAG : tag, size, false)
                : receive("recv", buf, count, type, source, tag);
    }

    private Status receive(String call, @Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        Communicator ranks = comm.communicator();
        try {
            ShortCalls calls = comm.shortCalls;
            int size = calls != null && buf instanceof Buffer && source >= 0
                    ? calls.tryReceive(Buffers.typed(call, buf, count, type), source, tag)
                    : ShortCalls.NOT_RECEIVED;
            return size != ShortCalls.NOT_RECEIVED
                    ? new Status(source, tag, size, false)
                    : Status.received(
                            ranks.receive(receiveBuffer(call, buf, count, type, source), rank(source), tag(tag)), type);
        } catch (WeftException e) {
            throw comm.errors.failure(e);
        }
    }

    private boolean trySendingShort(@Nullable Object buf, int count, @Nullable Datatype type, int dest, int tag) {
        return comm.shortCalls != null
                && type != null
                && dest != Mpi.PROC_NULL
                && comm.shortCalls.trySend(
                        buf, 0, count, type.plain, dest == MPI.PROC_NULL ? Mpi.PROC_NULL : dest, tag);
    }

    Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator ranks = comm.communicator();
        try {
            return new Request(
                    comm.errors,
                    ranks.receiveAsync(receiveBuffer("iRecv", buf, count, type, source), rank(source), tag(tag)),
                    type);
        } catch (WeftException e) {
            throw comm.errors.failure(e);
        }
    }

    Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return comm.errors.get(() -> new Prequest(
                comm.errors,
                comm.communicator()
                        .prepareReceive(receiveBuffer("recvInit", buf, count, type, source), rank(source), tag(tag)),
                type));
    }

    Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        if (comm.shortCalls != null
                && recvtype != null
                && source != Mpi.PROC_NULL
                && comm.shortCalls.acceptsReceive(
                        recvbuf,
                        0,
                        recvcount,
                        recvtype.plain,
                        source == MPI.PROC_NULL ? Mpi.PROC_NULL : source,
                        recvtag)
                && trySendingShort(sendbuf, sendcount, sendtype, dest, sendtag)) {
            return recv(recvbuf, recvcount, recvtype, source, recvtag);
        }
        Communicator ranks = comm.communicator();
        try {
            Buf data = data("sendRecv", sendbuf, sendcount, sendtype, dest);
            Buf buffer = receiveBuffer("sendRecv", recvbuf, recvcount, recvtype, source);
            return Status.received(
                    ranks.sendReceive(data, rank(dest), sendtag, buffer, rank(source), tag(recvtag)), recvtype);
        } catch (WeftException e) {
            throw comm.errors.failure(e);
        }
    }

    Status probe(int source, int tag) throws MPIException {
        return comm.errors.get(() -> Status.of(comm.communicator().probe(rank(source), tag(tag))));
    }

    @Nullable
    Status iProbe(int source, int tag) throws MPIException {
        return comm.errors
                .get(() -> comm.communicator().tryProbe(rank(source), tag(tag)))
                .map(Status::of)
                .orElse(null);
    }

    void sendInMode(String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        Communicator ranks = comm.communicator();
        try {
            ranks.send(data(call, buf, count, type, dest), rank(dest), tag, mode);
        } catch (WeftException e) {
            throw comm.errors.failure(e);
        }
    }

    Request startSend(String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        Communicator ranks = comm.communicator();
        try {
            return new Request(
                    comm.errors, ranks.sendAsync(data(call, buf, count, type, dest), rank(dest), tag, mode), null);
        } catch (WeftException e) {
            throw comm.errors.failure(e);
        }
    }

    Prequest prepareSend(String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        return comm.errors.get(() -> new Prequest(
                comm.errors,
                comm.communicator().prepareSend(data(call, buf, count, type, dest), rank(dest), tag, mode),
                null));
    }

    private static Buf data(String call, @Nullable Object buf, int count, Datatype type, int peer) {
        return peer == MPI.PROC_NULL ? Buf.EMPTY : Buffers.typed(call, buf, count, type);
    }

    /** A receive takes bytes, since programs rely on a message of any type matching. */
    static Buf receiveBuffer(String call, @Nullable Object buf, int count, Datatype type, int peer) {
        return peer == MPI.PROC_NULL ? Buf.EMPTY : Buffers.bytes(call, buf, count, type);
    }

    static int rank(int rank) {
        if (rank == Mpi.PROC_NULL) {
            throw Session.error(ErrorClass.RANK, "there is no rank " + rank);
        }
        return rank == MPI.PROC_NULL ? Mpi.PROC_NULL : rank;
    }

    static int tag(int tag) {
        if (tag == Mpi.ANY_TAG) {
            throw Session.error(ErrorClass.TAG, "a receive with tag " + tag + ", but a tag must not be negative");
        }
        return tag == MPI.ANY_TAG ? Mpi.ANY_TAG : tag;
    }
}
