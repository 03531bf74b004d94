package mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.SendMode;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} that sends and receives between two ranks. */
abstract class CommPointToPoint extends CommHandle {
    /** Sends a message, and returns when the buffer may be used again. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.send(bytes("send", buf, count, type, dest), rank(dest), tag);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sends a message, and returns once its receive has begun. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.send(bytes("sSend", buf, count, type, dest), rank(dest), tag, SendMode.SYNCHRONOUS);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Receives a message of at most {@code count} items. The rest of the buffer stays as it was. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            return Status.of(ranks.receive(bytes("recv", buf, count, type, source), rank(source), tag(tag)));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Starts a {@link #send}. The buffer must not change until the request has ended. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            return new Request(this, ranks.sendAsync(bytes("iSend", buf, count, type, dest), rank(dest), tag));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Starts an {@link #sSend}. The buffer must not change until the request has ended. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = bytes("isSend", buf, count, type, dest);
            return new Request(this, ranks.sendAsync(data, rank(dest), tag, SendMode.SYNCHRONOUS));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Starts a {@link #recv}. The buffer must not be used until the request has ended. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf buffer = bytes("iRecv", buf, count, type, source);
            return new Request(this, ranks.receiveAsync(buffer, rank(source), tag(tag)));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sends and receives at once. */
    public Status sendRecv(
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
        Communicator ranks = communicator();
        try {
            Buf data = bytes("sendRecv", sendbuf, sendcount, sendtype, dest);
            Buf buffer = bytes("sendRecv", recvbuf, recvcount, recvtype, source);
            return Status.of(ranks.sendReceive(data, rank(dest), sendtag, buffer, rank(source), tag(recvtag)));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sends the buffer, and receives into it. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message, and describes it without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            return Status.of(ranks.probe(rank(source), tag(tag)));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Describes a message that has come, or returns null. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            return ranks.tryProbe(rank(source), tag(tag)).map(Status::of).orElse(null);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Programs pass anything as the buffer for a neighbour that does not exist. */
    private static Buf bytes(String call, @Nullable Object buf, int count, Datatype type, int peer) {
        return peer == MPI.PROC_NULL ? Buf.EMPTY : Buffers.bytes(call, buf, count, type);
    }

    private static int rank(int rank) {
        if (rank == Mpi.PROC_NULL) {
            throw Session.error(ErrorClass.RANK, "there is no rank " + rank);
        }
        return rank == MPI.PROC_NULL ? Mpi.PROC_NULL : rank;
    }

    private static int tag(int tag) {
        if (tag == Mpi.ANY_TAG) {
            throw Session.error(ErrorClass.TAG, "a receive with tag " + tag + ", but a tag must not be negative");
        }
        return tag == MPI.ANY_TAG ? Mpi.ANY_TAG : tag;
    }
}
