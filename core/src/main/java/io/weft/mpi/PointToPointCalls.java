package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.collective.schedule.Team;
import io.weft.memory.Buf;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Envelope;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Send;
import io.weft.messaging.protocol.Transfer;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} that sends and receives between two ranks. */
abstract sealed class PointToPointCalls extends Membership permits CollectiveCalls {
    private static final long SOURCE_BITS = -1L << Integer.SIZE;

    PointToPointCalls(Caller caller, Team team) {
        super(caller, team);
    }

    /**
     * Sends a message, and returns when the buffer may be used again. A message of up to 128 KiB does not wait for its
     * receive, unless the receiver already holds its budget of such messages; a longer one does. Messages from one rank
     * to another are matched in the order that they were sent.
     *
     * @param destination a rank, or {@link Mpi#PROC_NULL}
     * @param tag any number from 0 up
     */
    public void send(Buf data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, false);
    }

    /** Sends a message, and returns when its receive has begun and the buffer may be used again. */
    public void sendSynchronous(Buf data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, true);
    }

    /** Starts a {@link #send}. The buffer must not change until the request has ended. */
    public Request sendAsync(Buf data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, false);
    }

    /** Starts a {@link #sendSynchronous}. The buffer must not change until the request has ended. */
    public Request sendSynchronousAsync(Buf data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, true);
    }

    /**
     * Receives a message. It may be shorter than the buffer, whose rest stays as it was. A longer one is cut, and a
     * {@link ErrorClass#TRUNCATED} error. The element types must be the same unless one of them is {@code byte}.
     *
     * @param source a rank, {@link Mpi#ANY_SOURCE} or {@link Mpi#PROC_NULL}
     * @param tag a tag, or {@link Mpi#ANY_TAG}
     */
    public Status receive(Buf buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Starts a {@link #receive}. The buffer must not be used until the request has ended. */
    public Request receiveAsync(Buf buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /**
     * Sends and receives at once, so that ranks in a ring or a pair cannot block each other. The buffers may overlap or
     * be the same, at the price of a copy.
     */
    public Status sendReceive(Buf data, int destination, int sendTag, Buf buffer, int source, int receiveTag) {
        Argument input = caller.input(data);
        Argument output = caller.output(buffer);
        caller.enter();
        try {
            checkSend(input, destination, sendTag);
            checkReceive(output, source, receiveTag);
            if (input.span.overlaps(output.span)) {
                input.detach();
            }
            return exchange(startSend(input, destination, sendTag, false), startReceive(output, source, receiveTag));
        } finally {
            caller.leave();
        }
    }

    /** Waits for a message that {@link #receive} would get, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return requireNonNull(look(source, tag, true));
    }

    /** Describes a message that {@link #receive} would get, if one has come. */
    public Optional<Status> tryProbe(int source, int tag) {
        return Optional.ofNullable(look(source, tag, false));
    }

    final void sendFrom(Argument data, int destination, int tag, boolean synchronous) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            Send send = startSend(data, destination, tag, synchronous);
            if (send != null) {
                finish(send);
            }
        } finally {
            caller.leave();
        }
    }

    final Request sendAsyncFrom(Argument data, int destination, int tag, boolean synchronous) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            return new Request(caller, startSend(data, destination, tag, synchronous), data.type, Status.EMPTY);
        } finally {
            caller.leave();
        }
    }

    final Status receiveInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            Receive receive = startReceive(buffer, source, tag);
            return receive == null ? Status.FROM_NOBODY : finish(receive);
        } finally {
            caller.leave();
        }
    }

    final Request receiveAsyncInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            return new Request(caller, startReceive(buffer, source, tag), buffer.type, Status.FROM_NOBODY);
        } finally {
            caller.leave();
        }
    }

    /** Returns the signature of a message that a probe has found. */
    final int signatureOf(Status found) {
        long tag = Team.tag(found.source(), found.tag());
        return requireNonNull(caller.engine.peek(team.context(), tag, Engine.EXACT))
                .signature();
    }

    private @Nullable Send startSend(Argument data, int destination, int tag, boolean synchronous) {
        if (destination == Mpi.PROC_NULL) {
            return null;
        }
        long fullTag = Team.tag(team.rank(), tag);
        return caller.engine.send(
                team.peer(destination), team.context(), fullTag, data.signature, data.span, synchronous);
    }

    private @Nullable Receive startReceive(Argument buffer, int source, int tag) {
        if (source == Mpi.PROC_NULL) {
            return null;
        }
        return caller.engine.receive(team.context(), Team.tag(source, tag), mask(source, tag), buffer.span);
    }

    private static long mask(int source, int tag) {
        return (source == Mpi.ANY_SOURCE ? 0 : SOURCE_BITS) | (tag == Mpi.ANY_TAG ? 0 : ~SOURCE_BITS);
    }

    private Status finish(Transfer transfer) {
        caller.engine.await(transfer);
        return caller.outcomes.of(transfer, caller.output.type);
    }

    private Status exchange(@Nullable Send send, @Nullable Receive receive) {
        try {
            if (send != null) {
                finish(send);
            }
        } catch (WeftException e) {
            if (receive != null) {
                receive.abandon();
            }
            throw e;
        }
        return receive == null ? Status.FROM_NOBODY : finish(receive);
    }

    private @Nullable Status look(int source, int tag, boolean block) {
        checkSource("probe", source, tag);
        if (source == Mpi.PROC_NULL) {
            return Status.FROM_NOBODY;
        }
        Supplier<@Nullable Envelope> search =
                () -> caller.engine.peek(team.context(), Team.tag(source, tag), mask(source, tag));
        boolean found = caller.drive(() -> search.get() != null, block);
        return found ? caller.outcomes.ofProbe(requireNonNull(search.get())) : null;
    }

    private void checkSend(Argument data, int destination, int tag) {
        requireOpen("send");
        if (!isMember(destination) && destination != Mpi.PROC_NULL) {
            throw noSuchRank(ErrorClass.RANK, "send to rank", destination);
        }
        if (tag < 0) {
            throw badTag("send", tag);
        }
        requireUsable("send", data, false);
    }

    private void checkReceive(Argument buffer, int source, int tag) {
        checkSource("receive", source, tag);
        requireUsable("receive", buffer, true);
    }

    private void checkSource(String call, int source, int tag) {
        requireOpen(call);
        if (!isMember(source) && source != Mpi.ANY_SOURCE && source != Mpi.PROC_NULL) {
            throw noSuchRank(ErrorClass.RANK, call + " from rank", source);
        }
        if (tag < 0 && tag != Mpi.ANY_TAG) {
            throw badTag(call, tag);
        }
    }

    private WeftException badTag(String call, int tag) {
        return error(ErrorClass.TAG, call + " with tag " + tag + ", but a tag must not be negative");
    }
}
