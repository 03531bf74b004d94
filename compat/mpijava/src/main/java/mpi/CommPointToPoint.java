package mpi;

import io.weft.WeftException;
import io.weft.internal.binding.BufferFacts;
import io.weft.internal.binding.Serialization;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.ResultRequest;
import io.weft.mpi.SendMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first of the layers of {@link Comm}: the handle, and the calls that send and receive between two ranks. */
abstract class CommPointToPoint {
    private @Nullable Communicator communicator;

    /** Null while the communicator is. */
    @Nullable
    ShortCalls shortCalls;

    CommPointToPoint(@Nullable Communicator communicator) {
        this.communicator = communicator;
    }

    /** Sends a message, and returns when the buffer may be used again. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        if (!trySendingShort(buf, offset, count, datatype, dest, tag)) {
            send(new Region(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
        }
    }

    private boolean trySendingShort(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return shortCalls != null
                && !Session.finalized
                && shortCalls.trySend(buf, offset, count, datatype.plain, dest, tag);
    }

    /** Starts a {@link #Send}. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Region(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
    }

    /** Sets up a {@link #Send} that can be started again and again. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Isend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and returns once it has met its receive. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Region(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Region(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sets up a {@link #Ssend} that can be started again and again. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Issend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and never waits for its receive. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Region(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #Bsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Region(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Sets up a {@link #Bsend} that can be started again and again. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Ibsend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and promises that its receive has been posted. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Region(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Starts a {@link #Rsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Region(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Sets up a {@link #Rsend} that can be started again and again. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Irsend(buf, offset, count, datatype, dest, tag));
    }

    /** Receives a message of at most {@code count} items. The rest of the buffer stays as it is. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        ElementType type = datatype.plain;
        if (shortCalls != null && type != null && !Session.finalized) {
            int size = shortCalls.tryReceive(buf, offset, count, type, source, tag);
            if (size != ShortCalls.NOT_RECEIVED) {
                return new Status(source, source == MPI.PROC_NULL ? MPI.ANY_TAG : tag, size, type);
            }
        }
        Region room = new Region(buf, offset, count, datatype);
        if (room.holdsObjects() || source == MPI.PROC_NULL) {
            return Irecv(buf, offset, count, datatype, source, tag).Wait();
        }
        try {
            return Status.ofElements(
                    communicator().receive(BufferFacts.asBytes(room.memory()), source(source), tag), datatype);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Starts a {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        Region room = source == MPI.PROC_NULL ? Region.NOTHING : new Region(buf, offset, count, datatype);
        if (!room.holdsObjects()) {
            return new Request(
                    Session.get(
                            () -> communicator().receiveAsync(BufferFacts.asBytes(room.memory()), source(source), tag)),
                    status -> Status.ofElements(status, datatype));
        }
        ResultRequest<Object[]> coming =
                Session.get(() -> communicator().receiveObjectAsync(Object[].class, source(source), tag));
        return new Request(coming, status -> {
            Object[] objects = status.isCancelled() ? new Object[0] : coming.result();
            room.store(objects);
            return Status.ofObjects(status, objects.length, datatype);
        });
    }

    /** Sets up a {@link #Recv} that can be started again and again. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
    }

    /** Sends and receives at once. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        if (shortCalls != null
                && shortCalls.acceptsReceive(recvbuf, recvoffset, recvcount, recvtype.plain, source, recvtag)
                && trySendingShort(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag)) {
            return Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        }
        Request sending = start(
                new Region(sendbuf, sendoffset, sendcount, sendtype),
                dest,
                sendtag,
                Objects.equals(sendbuf, recvbuf) ? SendMode.BUFFERED : SendMode.STANDARD);
        Status status = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        sending.Wait();
        return status;
    }

    /** Sends a buffer and receives into it. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a message, and describes it. */
    public Status Probe(int source, int tag) {
        return new Status(Session.get(() -> communicator().probe(source(source), tag)));
    }

    /** Describes a message that has come, or returns null. */
    public @Nullable Status Iprobe(int source, int tag) {
        return Session.get(() -> communicator().tryProbe(source(source), tag))
                .map(Status::new)
                .orElse(null);
    }

    final void attach(@Nullable Communicator attached) {
        communicator = attached;
        shortCalls = attached == null ? null : new ShortCalls(attached);
    }

    final Communicator communicator() {
        var _ = Session.mpi();
        if (communicator == null) {
            throw new MPIException("the communicator has been freed");
        }
        return communicator;
    }

    private void send(Region data, int dest, int tag, SendMode mode) {
        try {
            communicator().send(payload(data, dest), dest, tag, mode);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    private Request start(Region data, int dest, int tag, SendMode mode) {
        return new Request(
                Session.get(() -> communicator().sendAsync(payload(data, dest), dest, tag, mode)), Status::new);
    }

    private static Buf payload(Region data, int dest) {
        return dest == MPI.PROC_NULL
                ? Buf.EMPTY
                : data.holdsObjects() ? Buf.of(Serialization.toBytes(Session.mpi(), data.objects())) : data.memory();
    }

    /** The other special ranks and tags have Weft's own values. */
    private static int source(int source) {
        if (source == Mpi.ANY_SOURCE) {
            throw new MPIException("there is no rank " + source);
        }
        return source == MPI.ANY_SOURCE ? Mpi.ANY_SOURCE : source;
    }
}
