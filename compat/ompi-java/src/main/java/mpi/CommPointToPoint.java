package mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.SendMode;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Comm} that sends and receives between two ranks. */
abstract class CommPointToPoint extends CommHandle {
    /** Sends a message, and returns when the buffer may be used again. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        if (!trySendingShort(buf, count, type, dest, tag)) {
            sendIn("send", buf, count, type, dest, tag, SendMode.STANDARD);
        }
    }

    /** Starts a {@link #send}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startIn("iSend", buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Sets up a {@link #send} that can be started again and again. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareIn("sendInit", buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Sends a message, and returns once it has met its receive. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn("sSend", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #sSend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startIn("isSend", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sets up a {@link #sSend} that can be started again and again. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareIn("sSendInit", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sends a message, and never waits for its receive. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn("bSend", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #bSend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startIn("ibSend", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Sets up a {@link #bSend} that can be started again and again. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareIn("bSendInit", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Sends a message, and promises that its receive has been posted. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendIn("rSend", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Starts a {@link #rSend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startIn("irSend", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Sets up a {@link #rSend} that can be started again and again. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareIn("rSendInit", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Receives a message of at most {@code count} items. The rest of the buffer stays as it is. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        ShortCalls calls = shortCalls;
        int size = calls == null || type == null || source == Mpi.PROC_NULL
                ? ShortCalls.NOT_RECEIVED
                : calls.tryReceive(buf, 0, count, type.plain, source == MPI.PROC_NULL ? Mpi.PROC_NULL : source, tag);
        return size != ShortCalls.NOT_RECEIVED
                ? new Status(source, source == MPI.PROC_NULL ? MPI.ANY_TAG : tag, size, false)
                : receive("recv", buf, count, type, source, tag);
    }

    private Status receive(String call, @Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            ShortCalls calls = shortCalls;
            int size = calls != null && buf instanceof Buffer && source >= 0
                    ? calls.tryReceive(Buffers.typed(call, buf, count, type), source, tag)
                    : ShortCalls.NOT_RECEIVED;
            return size != ShortCalls.NOT_RECEIVED
                    ? new Status(source, tag, size, false)
                    : Status.received(
                            ranks.receive(room(call, buf, count, type, source), rank(source), tag(tag)), type);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    private boolean trySendingShort(@Nullable Object buf, int count, @Nullable Datatype type, int dest, int tag) {
        return shortCalls != null
                && type != null
                && dest != Mpi.PROC_NULL
                && shortCalls.trySend(buf, 0, count, type.plain, dest == MPI.PROC_NULL ? Mpi.PROC_NULL : dest, tag);
    }

    /** Starts a {@link #recv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator ranks = communicator();
        try {
            return new Request(
                    this, ranks.receiveAsync(room("iRecv", buf, count, type, source), rank(source), tag(tag)), type);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Sets up a {@link #recv} that can be started again and again. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return get(() -> new Prequest(
                this,
                communicator().prepareReceive(room("recvInit", buf, count, type, source), rank(source), tag(tag)),
                type));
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
        if (shortCalls != null
                && recvtype != null
                && source != Mpi.PROC_NULL
                && shortCalls.acceptsReceive(
                        recvbuf,
                        0,
                        recvcount,
                        recvtype.plain,
                        source == MPI.PROC_NULL ? Mpi.PROC_NULL : source,
                        recvtag)
                && trySendingShort(sendbuf, sendcount, sendtype, dest, sendtag)) {
            return recv(recvbuf, recvcount, recvtype, source, recvtag);
        }
        return get(() -> {
            Buf data = data("sendRecv", sendbuf, sendcount, sendtype, dest);
            Buf buffer = room("sendRecv", recvbuf, recvcount, recvtype, source);
            return Status.received(
                    communicator().sendReceive(data, rank(dest), sendtag, buffer, rank(source), tag(recvtag)),
                    recvtype);
        });
    }

    /** Sends a buffer and receives into it. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message, and describes it. */
    public Status probe(int source, int tag) throws MPIException {
        return get(() -> Status.of(communicator().probe(rank(source), tag(tag))));
    }

    /** Describes a message that has come, or returns null. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return get(() -> communicator().tryProbe(rank(source), tag(tag)))
                .map(Status::of)
                .orElse(null);
    }

    /** Copies items into an array from a position on, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return position
                + get(() -> (int) Packing.pack(
                        Buffers.typed("pack", inbuf, incount, type),
                        Buf.of(outbuf, position, outbuf.length - position)));
    }

    /** Undoes {@link #pack}. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return position
                + get(() -> (int) Packing.unpack(
                        Buf.of(inbuf, position, inbuf.length - position),
                        Buffers.typed("unpack", outbuf, outcount, type)));
    }

    /** Returns the bytes that {@link #pack} takes. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return get(() -> MPI.toInt(Datatype.layoutOf(type).contiguous(incount).byteSize()));
    }

    private void sendIn(String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.send(data(call, buf, count, type, dest), rank(dest), tag, mode);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    private Request startIn(
            String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            return new Request(this, ranks.sendAsync(data(call, buf, count, type, dest), rank(dest), tag, mode), null);
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    private Prequest prepareIn(
            String call, @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        return get(() -> new Prequest(
                this, communicator().prepareSend(data(call, buf, count, type, dest), rank(dest), tag, mode), null));
    }

    private static Buf data(String call, @Nullable Object buf, int count, Datatype type, int peer) {
        return peer == MPI.PROC_NULL ? Buf.EMPTY : Buffers.typed(call, buf, count, type);
    }

    /** A receive takes bytes, since programs rely on a message of any type matching. */
    static Buf room(String call, @Nullable Object buf, int count, Datatype type, int peer) {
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
