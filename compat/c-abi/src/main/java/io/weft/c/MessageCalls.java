package io.weft.c;

import io.weft.WeftException;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import java.util.Optional;

/** Sends, receives and probes. */
final class MessageCalls {
    /** The other rank of a message, and its tag. */
    record Envelope(int rank, int tag) {}

    /** A buffer, and to or from where. */
    record Transfer(Region region, int rank, int tag, Comm comm) {
        Buf data() {
            return rank == Abi.PROC_NULL ? Buf.EMPTY : region.buf();
        }

        Buf buffer() {
            return rank == Abi.PROC_NULL ? Buf.EMPTY : region.bytes();
        }

        /** Tells whether a receive may try the short path, which takes no wildcards and needs typed elements. */
        boolean mayReceiveShort() {
            return rank >= 0 && tag >= 0 && region.isPlain();
        }

        void send(SendMode mode) {
            comm.communicator().send(data(), rank, tag, mode);
        }

        RequestHandle start(SendMode mode) {
            return new RequestHandle(comm.communicator().sendAsync(data(), rank, tag, mode), comm);
        }

        RequestHandle prepare(SendMode mode) {
            return new RequestHandle(comm.communicator().prepareSend(data(), rank, tag, mode), comm).using(comm);
        }
    }

    /** A message that a probe has reserved. */
    private static final class Message extends Handle {
        final ClaimedMessage claimed;
        final Comm comm;

        Message(ClaimedMessage claimed, Comm comm) {
            this.claimed = claimed;
            this.comm = comm;
        }
    }

    private MessageCalls() {}

    static void send(Transfer transfer) {
        transfer.send(SendMode.STANDARD);
    }

    static void ssend(Transfer transfer) {
        transfer.send(SendMode.SYNCHRONOUS);
    }

    static void bsend(Transfer transfer) {
        transfer.send(SendMode.BUFFERED);
    }

    static RequestHandle isend(Transfer transfer) {
        return transfer.start(SendMode.STANDARD);
    }

    static RequestHandle issend(Transfer transfer) {
        return transfer.start(SendMode.SYNCHRONOUS);
    }

    static RequestHandle ibsend(Transfer transfer) {
        return transfer.start(SendMode.BUFFERED);
    }

    static RequestHandle sendInit(Transfer transfer) {
        return transfer.prepare(SendMode.STANDARD);
    }

    static RequestHandle ssendInit(Transfer transfer) {
        return transfer.prepare(SendMode.SYNCHRONOUS);
    }

    static RequestHandle bsendInit(Transfer transfer) {
        return transfer.prepare(SendMode.BUFFERED);
    }

    static void recv(Transfer transfer, long status) {
        if (transfer.mayReceiveShort()) {
            int size = transfer.comm.shortCalls().tryReceive(transfer.region.buf(), transfer.rank, transfer.tag);
            if (size != ShortCalls.NOT_RECEIVED) {
                Statuses.store(transfer.rank, transfer.tag, size, status);
                return;
            }
        }
        ElementType expected = transfer.region.elements();
        try {
            Status received = transfer.comm.communicator().receive(transfer.buffer(), transfer.rank, transfer.tag);
            Statuses.storeReceived(received, expected, status);
        } catch (WeftException e) {
            Statuses.storeIfTruncated(e, status);
            throw e;
        }
    }

    static RequestHandle irecv(Transfer transfer) {
        return new RequestHandle(
                        transfer.comm.communicator().receiveAsync(transfer.buffer(), transfer.rank, transfer.tag),
                        transfer.comm)
                .expecting(transfer.region.elements());
    }

    static RequestHandle recvInit(Transfer transfer) {
        return new RequestHandle(
                        transfer.comm.communicator().prepareReceive(transfer.buffer(), transfer.rank, transfer.tag),
                        transfer.comm)
                .expecting(transfer.region.elements())
                .using(transfer.comm);
    }

    static void sendrecv(Region data, Envelope to, Transfer from, long status) {
        Buf sent = to.rank == Abi.PROC_NULL ? Buf.EMPTY : data.buf();
        ShortCalls calls = from.comm.shortCalls();
        if (from.mayReceiveShort()
                && calls.acceptsReceive(from.region.buf(), from.rank, from.tag)
                && calls.trySend(sent, to.rank, to.tag)) {
            recv(from, status);
            return;
        }
        try {
            Status received =
                    from.comm.communicator().sendReceive(sent, to.rank, to.tag, from.buffer(), from.rank, from.tag);
            Statuses.storeReceived(received, from.region.elements(), status);
        } catch (WeftException e) {
            Statuses.storeIfTruncated(e, status);
            throw e;
        }
    }

    static void sendrecvReplace(Region buffer, Envelope to, Envelope from, Comm comm, long status) {
        sendrecv(buffer, to, new Transfer(buffer, from.rank, from.tag, comm), status);
    }

    static RequestHandle isendrecv(Region data, Envelope to, Transfer from) {
        Buf sent = to.rank == Abi.PROC_NULL ? Buf.EMPTY : data.buf();
        return new RequestHandle(
                        from.comm
                                .communicator()
                                .sendReceiveAsync(sent, to.rank, to.tag, from.buffer(), from.rank, from.tag),
                        from.comm)
                .expecting(from.region.elements());
    }

    static RequestHandle isendrecvReplace(Region buffer, Envelope to, Envelope from, Comm comm) {
        return isendrecv(buffer, to, new Transfer(buffer, from.rank, from.tag, comm));
    }

    static Status probe(Envelope from, Comm comm) {
        return comm.communicator().probe(from.rank, from.tag);
    }

    static void iprobe(Envelope from, Comm comm, Cell flag, long status) {
        Optional<Status> found = comm.communicator().tryProbe(from.rank, from.tag);
        flag.set(found.isPresent());
        found.ifPresent(value -> Statuses.store(value, status));
    }

    static Status mprobe(Envelope from, Comm comm, Cell message) {
        return hold(comm.communicator().claim(from.rank, from.tag), comm, message);
    }

    static void improbe(Envelope from, Comm comm, Cell flag, Cell message, long status) {
        Optional<ClaimedMessage> found = comm.communicator().tryClaim(from.rank, from.tag);
        flag.set(found.isPresent());
        message.set(Abi.MESSAGE_NULL);
        found.ifPresent(claimed -> Statuses.store(hold(claimed, comm, message), status));
    }

    static void mrecv(Region buffer, Cell message, long status) {
        RequestHandle pending = imrecv(buffer, message);
        try {
            pending.describe(pending.request.await(), status);
        } catch (WeftException e) {
            Statuses.storeIfTruncated(e, status);
            throw Failure.of(e).in(pending.subject);
        }
    }

    static RequestHandle imrecv(Region buffer, Cell variable) {
        if (variable.get() == Abi.MESSAGE_NO_PROC) {
            variable.set(Abi.MESSAGE_NULL);
            return new RequestHandle(
                    World.mpi().self().receiveAsync(Buf.EMPTY, Mpi.PROC_NULL, 0), World.defaultErrorHolder());
        }
        Message message = Handle.find(variable.get(), Message.class, Abi.ERR_REQUEST, "message");
        Request request = message.claimed.receiveAsync(buffer.bytes());
        message.free(variable, Abi.MESSAGE_NULL);
        return new RequestHandle(request, message.comm).expecting(buffer.elements());
    }

    private static Status hold(ClaimedMessage claimed, Comm comm, Cell message) {
        message.set(
                claimed.status().source() == Mpi.PROC_NULL ? Abi.MESSAGE_NO_PROC : new Message(claimed, comm).retain());
        return claimed.status();
    }
}
