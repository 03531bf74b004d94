package mpi;

import io.weft.WeftException;
import io.weft.internal.binding.BufferFacts;
import io.weft.internal.binding.Serialization;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.SendMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the sends, receives and probes of a {@link Comm} into calls of the native API. */
final class PointToPoint {
    private final Comm comm;

    PointToPoint(Comm comm) {
        this.comm = comm;
    }

    void send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        if (!trySendingShort(buf, offset, count, datatype, dest, tag)) {
            send(new Region(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
        }
    }

    private boolean trySendingShort(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return comm.shortCalls != null
                && !Session.finalized
                && comm.shortCalls.trySend(buf, offset, count, datatype.plain, dest, tag);
    }

    Status receive(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        ElementType type = datatype.plain;
        if (comm.shortCalls != null && type != null && !Session.finalized) {
            int size = comm.shortCalls.tryReceive(buf, offset, count, type, source, tag);
            if (size != ShortCalls.NOT_RECEIVED) {
                return new Status(source, source == MPI.PROC_NULL ? MPI.ANY_TAG : tag, size, type);
            }
        }
        Region buffer = new Region(buf, offset, count, datatype);
        if (buffer.holdsObjects() || source == MPI.PROC_NULL) {
            return startReceive(buf, offset, count, datatype, source, tag).Wait();
        }
        try {
            return Status.ofElements(
                    comm.communicator().receive(BufferFacts.asBytes(buffer.memory()), source(source), tag), datatype);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    Request startReceive(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        Region buffer = source == MPI.PROC_NULL ? Region.NOTHING : new Region(buf, offset, count, datatype);
        Communicator ranks = comm.communicator();
        try {
            return buffer.holdsObjects()
                    ? new Request(new Request.ObjectReceive(
                            ranks.receiveObjectAsync(Object[].class, source(source), tag), buffer))
                    : new Request(
                            ranks.receiveAsync(BufferFacts.asBytes(buffer.memory()), source(source), tag), datatype);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    Status sendReceive(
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
        if (comm.shortCalls != null
                && comm.shortCalls.acceptsReceive(recvbuf, recvoffset, recvcount, recvtype.plain, source, recvtag)
                && trySendingShort(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag)) {
            return receive(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        }
        Request sending = start(
                new Region(sendbuf, sendoffset, sendcount, sendtype),
                dest,
                sendtag,
                Objects.equals(sendbuf, recvbuf) ? SendMode.BUFFERED : SendMode.STANDARD);
        Status status = receive(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
        sending.Wait();
        return status;
    }

    Status probe(int source, int tag) {
        return new Status(Session.get(() -> comm.communicator().probe(source(source), tag)));
    }

    @Nullable
    Status tryProbe(int source, int tag) {
        return Session.get(() -> comm.communicator().tryProbe(source(source), tag))
                .map(Status::new)
                .orElse(null);
    }

    void send(Region data, int dest, int tag, SendMode mode) {
        try {
            comm.communicator().send(payload(data, dest), dest, tag, mode);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    Request start(Region data, int dest, int tag, SendMode mode) {
        try {
            return new Request(comm.communicator().sendAsync(payload(data, dest), dest, tag, mode), null);
        } catch (WeftException e) {
            throw Session.failure(e);
        }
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
