package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.shortpath.ShortPath;
import io.weft.internal.tag.Envelope;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.reflect.Array;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Communicator} that send and receive between two ranks. */
final class PointToPointCalls {

    final CommunicatorState state;
    private final RankState caller;

    private final ShortPath shortPath;

    PointToPointCalls(Communicator comm) {
        this.shortPath = comm.shortPath;
        this.state = comm.state;
        this.caller = comm.state.caller;
    }

    void send(@Nullable Buf data, int destination, int tag) {
        if (!trySendingShort(data, destination, tag, false)) {
            sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
        }
    }

    void send(@Nullable Object array, ElementType type, int destination, int tag) {
        if (!trySendingShort(array, type, destination, tag, false)) {
            sendFrom(caller.input(array), destination, tag, SendMode.STANDARD);
        }
    }

    Request sendAsync(@Nullable Buf data, int destination, int tag) {
        return trySendingShort(data, destination, tag, true)
                ? Request.ofShortPath(state, null, ElementType.BYTE)
                : sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    Request sendAsync(@Nullable Object array, ElementType type, int destination, int tag) {
        return trySendingShort(array, type, destination, tag, true)
                ? Request.ofShortPath(state, null, type)
                : sendAsyncFrom(caller.input(array), destination, tag, SendMode.STANDARD);
    }

    private boolean trySendingShort(@Nullable Buf data, int destination, int tag, boolean asRequest) {
        return data != null
                && data.isPlain()
                && shortPath.trySend(
                        data.base(),
                        data.byteOffset(),
                        data.byteSize(),
                        data.elementType(),
                        destination,
                        tag,
                        asRequest);
    }

    private boolean trySendingShort(
            @Nullable Object array, ElementType type, int destination, int tag, boolean asRequest) {
        return array != null
                && shortPath.trySend(
                        array, 0, (long) Array.getLength(array) * type.byteSize(), type, destination, tag, asRequest);
    }

    Request receiveAsync(@Nullable Buf buffer, int source, int tag) {
        if (buffer != null && buffer.isPlain()) {
            Receive receive =
                    shortPath.tryStartReceive(buffer.base(), buffer.byteOffset(), buffer.byteSize(), source, tag);
            if (receive != null) {
                return Request.ofShortPath(state, receive, buffer.elementType());
            }
        }
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    Request receiveAsync(@Nullable Object array, ElementType type, int source, int tag) {
        Receive receive = array == null
                ? null
                : shortPath.tryStartReceive(array, 0, (long) Array.getLength(array) * type.byteSize(), source, tag);
        return receive != null
                ? Request.ofShortPath(state, receive, type)
                : receiveAsyncInto(caller.output(array), source, tag);
    }

    Status receive(@Nullable Buf buffer, int source, int tag) {
        Status status = buffer != null && buffer.isPlain()
                ? tryReceivingShort(
                        buffer.base(), buffer.byteOffset(), buffer.byteSize(), buffer.elementType(), source, tag)
                : null;
        return status != null ? status : receiveInto(caller.output(buffer), source, tag);
    }

    Status receive(@Nullable Object array, ElementType type, int source, int tag) {
        Status status = array != null
                ? tryReceivingShort(array, 0, (long) Array.getLength(array) * type.byteSize(), type, source, tag)
                : null;
        return status != null ? status : receiveInto(caller.output(array), source, tag);
    }

    @SuppressWarnings("EnumOrdinal")
    private @Nullable Status tryReceivingShort(
            Object storage, long offset, long capacity, ElementType type, int source, int tag) {
        int size = shortPath.tryReceive(storage, offset, capacity, type, source, tag);
        if (size == ShortPath.NOT_RECEIVED) {
            return null;
        }
        return source == Mpi.PROC_NULL
                ? Status.FROM_NOBODY
                : caller.outcomes.status((long) source << Integer.SIZE | tag, size, type, type.ordinal());
    }

    /** A send that has ended at once cannot hold up the receive, and has left its buffer. */
    Status sendReceive(
            @Nullable Buf data, int destination, int sendTag, @Nullable Buf buffer, int source, int receiveTag) {
        return buffer != null
                        && buffer.isPlain()
                        && shortPath.acceptsReceive(buffer.base(), source, receiveTag)
                        && trySendingShort(data, destination, sendTag, false)
                ? receive(buffer, source, receiveTag)
                : sendAndReceive(data, destination, sendTag, buffer, source, receiveTag);
    }

    private Status sendAndReceive(
            @Nullable Buf data, int destination, int sendTag, @Nullable Buf buffer, int source, int receiveTag) {
        Argument input = caller.input(data);
        Argument output = caller.output(buffer);
        caller.enter();
        try {
            checkSend(input, destination, sendTag);
            checkReceive(output, source, receiveTag);
            input.separateFrom(output);
            return finishBoth(
                    startSend(state.team.context(), input, destination, sendTag, SendMode.STANDARD),
                    startReceive(state.team.context(), output, source, receiveTag),
                    output);
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    Status probe(int source, int tag) {
        return requireNonNull(look(source, tag, true, _ -> false)).status();
    }

    Optional<Status> tryProbe(int source, int tag) {
        return Optional.ofNullable(look(source, tag, false, _ -> false)).map(ClaimedMessage::status);
    }

    ClaimedMessage claim(int source, int tag) {
        return requireNonNull(look(source, tag, true, _ -> true));
    }

    Optional<ClaimedMessage> tryClaim(int source, int tag) {
        return Optional.ofNullable(look(source, tag, false, _ -> true));
    }

    void sendFrom(Argument data, int destination, int tag, SendMode mode) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            Send send = startSend(state.team.context(), data, destination, tag, mode);
            if (send != null) {
                finish(send, data);
            }
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    Request sendAsyncFrom(Argument data, int destination, int tag, SendMode mode) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            return launchSend(state.team.context(), data, destination, tag, mode)
                    .counted();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    Status receiveInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            Receive receive = startReceive(state.team.context(), buffer, source, tag);
            return receive == null ? Status.FROM_NOBODY : finish(receive, buffer);
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    Request receiveAsyncInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            return launchReceive(state.team.context(), buffer, source, tag).counted();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    /** Starts a send that has been checked, inside a call. */
    Request launchSend(long context, Argument data, int destination, int tag, SendMode mode) {
        return new Request(state, startSend(context, data, destination, tag, mode), data.type, Status.EMPTY);
    }

    Request launchReceive(long context, Argument buffer, int source, int tag) {
        return new Request(state, startReceive(context, buffer, source, tag), buffer);
    }

    private @Nullable Send startSend(long context, Argument data, int destination, int tag, SendMode mode) {
        if (destination == Mpi.PROC_NULL) {
            return null;
        }
        if (mode == SendMode.BUFFERED) {
            return sendCopy(context, data, destination, tag);
        }
        if (caller.bufferChecks != null && context == state.team.context()) {
            Send send = requireNonNull(post(context, data, destination, tag, true));
            caller.bufferChecks.beginSend(send, data.span, destination, tag);
            return send;
        }
        return post(context, data, destination, tag, mode == SendMode.SYNCHRONOUS);
    }

    private @Nullable Send post(long context, Argument data, int destination, int tag, boolean synchronous) {
        if (caller.tracer != null) {
            caller.tracer.message(
                    true,
                    state.peers.jobRankOf(destination),
                    state.teams.whole().title(),
                    context,
                    tag,
                    data.bytes());
        }
        return caller.engine.send(
                state.peers.peer(destination),
                context,
                Team.tag(state.team.rank(), tag),
                data.signature,
                data.span,
                synchronous);
    }

    /** Returns the send only if it has ended, which may be a failure. */
    private @Nullable Send sendCopy(long context, Argument data, int destination, int tag) {
        requireBufferSpace(data.bytes());
        data.detach();
        Send send = post(context, data, destination, tag, false);
        if (send == null || send.isMet()) {
            return send;
        }
        caller.engine.keepCopy(send);
        return null;
    }

    private void requireBufferSpace(long bytes) {
        TagEngine engine = caller.engine;
        long budget = engine.heapShare().forBufferedSends();
        if (engine.bufferedBytes() + bytes > budget) {
            caller.progress.drain();
        }
        if (engine.bufferedBytes() + bytes > budget) {
            throw state.error(
                    ErrorClass.BUFFER,
                    "buffered send of " + bytes + " bytes, but earlier ones still hold " + engine.bufferedBytes()
                            + " of the " + budget + " bytes that "
                            + engine.settings().assignment(Setting.BUFFERED_BUDGET)
                            + " allows; receive them sooner, call flushSends, or raise that or the heap");
        }
    }

    private @Nullable Receive startReceive(long context, Argument buffer, int source, int tag) {
        if (source == Mpi.PROC_NULL) {
            return null;
        }
        Receive receive = caller.engine.receive(
                source == Mpi.ANY_SOURCE ? null : state.peers.peer(source),
                context,
                Team.tag(source, tag),
                ShortPath.maskOf(source, tag),
                buffer.span);
        if (caller.bufferChecks != null) {
            caller.bufferChecks.beginReceive(receive, buffer.span, source, tag);
        }
        return receive;
    }

    private Status finish(Transfer transfer, Argument buffer) {
        if (!caller.progress.tryAwait(state.endOf(transfer), ProgressEngine.FOREVER)) {
            heedInterrupt(transfer);
        }
        if (!transfer.isMet()) {
            boolean _ = transfer.cancel(requireNonNull(state.freshDeath()));
        }
        return caller.outcomes.of(transfer, buffer.type, buffer.itemTypes);
    }

    /** Withdraws a transfer that has not begun. Otherwise a receive goes on to its end, since its message would be lost, and a send throws. */
    private void heedInterrupt(Transfer transfer) {
        String interrupted = "the thread was interrupted while it waited; ";
        String fate = transfer instanceof Receive ? "it has taken no message" : "nothing was sent";
        if (transfer.cancel(new Completion.Failure(ErrorClass.INTERRUPTED, interrupted + fate))) {
            return;
        } else if (transfer instanceof Receive) {
            caller.progress.await(transfer);
            return;
        }
        caller.outcomes.disregard(transfer);
        transfer.abandon();
        // The receiver needs an answer, also if this rank makes no more calls.
        caller.progress.startBackgroundThread();
        throw state.error(ErrorClass.INTERRUPTED, "send: " + interrupted + "the receive that matches it will fail");
    }

    /** Finishes the receive of an interrupted send-receive, and returns the error that says so. */
    private WeftException finishInterrupted(WeftException ofSend, Receive receive, Argument buffer) {
        try {
            return new WeftException(
                    ErrorClass.INTERRUPTED,
                    ofSend.getMessage() + ", and the buffer has got " + finish(receive, buffer));
        } catch (WeftException ofReceive) {
            ofSend.addSuppressed(ofReceive);
            return ofSend;
        }
    }

    private Status finishBoth(@Nullable Send send, @Nullable Receive receive, Argument buffer) {
        try {
            if (send != null) {
                finish(send, buffer);
            }
        } catch (WeftException e) {
            if (receive != null && e.errorClass() == ErrorClass.INTERRUPTED && !receive.withdraw()) {
                throw finishInterrupted(e, receive, buffer);
            } else if (receive != null) {
                caller.outcomes.disregard(receive);
                receive.abandon();
            }
            throw e;
        }
        return receive == null ? Status.FROM_NOBODY : finish(receive, buffer);
    }

    /** Finds a message, and reserves it if the test, which may throw, says so. */
    @Nullable
    ClaimedMessage look(int source, int tag, boolean block, Predicate<Envelope> claims) {
        caller.enter();
        try {
            checkSource("probe", source, tag);
            if (source == Mpi.PROC_NULL) {
                return new ClaimedMessage(state, Status.FROM_NOBODY, null);
            }
            Wait wanted = Wait.forMessage(
                    source == Mpi.ANY_SOURCE
                            ? Wait.ANY_PEER
                            : state.peers.peer(source).id(),
                    state.team.context(),
                    Team.tag(source, tag),
                    ShortPath.maskOf(source, tag));
            Probe probe = new Probe(state, wanted);
            if (!caller.work(probe, block)) {
                return null;
            }
            Envelope found = requireNonNull(probe.find());
            Status status = caller.outcomes.ofProbe(found);
            return new ClaimedMessage(
                    state,
                    status,
                    claims.test(found)
                            ? caller.engine.claim(state.team.context(), found.tag(), TagEngine.EXACT)
                            : null);
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    void checkSend(Argument data, int destination, int tag) {
        state.requireOpen("send");
        if (!state.isMember(destination) && destination != Mpi.PROC_NULL) {
            throw state.noSuchRank(ErrorClass.RANK, "send to rank", destination);
        }
        if (tag < 0) {
            throw badTag("send", tag);
        }
        state.requireUsable("send", data, false);
    }

    void checkReceive(Argument buffer, int source, int tag) {
        checkSource("receive", source, tag);
        state.requireUsable("receive", buffer, true);
        if (caller.bufferChecks != null && source != Mpi.PROC_NULL) {
            requireNoRival(caller.bufferChecks.rivalOf(buffer.span));
        }
    }

    private void requireNoRival(Optional<String> rival) {
        if (rival.isPresent()) {
            throw state.error(
                    ErrorClass.BUFFER,
                    "receive into a buffer that overlaps that of " + rival.get() + ", which has not ended");
        }
    }

    private void checkSource(String call, int source, int tag) {
        state.requireOpen(call);
        if (!state.isMember(source) && source != Mpi.ANY_SOURCE && source != Mpi.PROC_NULL) {
            throw state.noSuchRank(ErrorClass.RANK, call + " from rank", source);
        }
        if (tag < 0 && tag != Mpi.ANY_TAG) {
            throw badTag(call, tag);
        }
    }

    private WeftException badTag(String call, int tag) {
        return state.error(ErrorClass.TAG, call + " with tag " + tag + ", but a tag must not be negative");
    }
}
