package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.Envelope;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.memory.Buf;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} that sends and receives between two ranks. */
abstract sealed class PointToPointCalls extends Membership permits RequestCalls {
    private static final long SOURCE_BITS = -1L << Integer.SIZE;

    PointToPointCalls(RankState caller, Teams teams) {
        super(caller, teams);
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
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Sends a message, and returns as the mode says. */
    public void send(Buf data, int destination, int tag, SendMode mode) {
        sendFrom(caller.input(data), destination, tag, requireNonNull(mode));
    }

    /** Starts a {@link #send}. The buffer must not change until the request has ended. */
    public Request sendAsync(Buf data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Starts a send in a mode. The buffer must not change until the request has ended. */
    public Request sendAsync(Buf data, int destination, int tag, SendMode mode) {
        return sendAsyncFrom(caller.input(data), destination, tag, requireNonNull(mode));
    }

    /**
     * Receives a message. It may be shorter than the buffer, whose rest stays as it was. A longer one is cut, and a
     * {@link ErrorClass#TRUNCATED} error. The elements must have the same types in the same order, unless one side has only bytes.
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
            input.separateFrom(output);
            return exchange(
                    startSend(team.context(), input, destination, sendTag, SendMode.STANDARD),
                    startReceive(team.context(), output, source, receiveTag),
                    output);
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    /** Waits for a message that {@link #receive} would get, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return requireNonNull(look(source, tag, true, _ -> false)).status();
    }

    /** Describes a message that {@link #receive} would get, if one has come. */
    public Optional<Status> tryProbe(int source, int tag) {
        return Optional.ofNullable(look(source, tag, false, _ -> false)).map(ClaimedMessage::status);
    }

    /** Is a {@link #probe} that reserves the message, so that no other thread receives it: MPI's matched probe. */
    public ClaimedMessage claim(int source, int tag) {
        return requireNonNull(look(source, tag, true, _ -> true));
    }

    /** Is a {@link #tryProbe} that reserves the message. */
    public Optional<ClaimedMessage> tryClaim(int source, int tag) {
        return Optional.ofNullable(look(source, tag, false, _ -> true));
    }

    final void sendFrom(Argument data, int destination, int tag, SendMode mode) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            Send send = startSend(team.context(), data, destination, tag, mode);
            if (send != null) {
                finish(send, data);
            }
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    final Request sendAsyncFrom(Argument data, int destination, int tag, SendMode mode) {
        caller.enter();
        try {
            checkSend(data, destination, tag);
            return launchSend(team.context(), data, destination, tag, mode).counted();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    final Status receiveInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            Receive receive = startReceive(team.context(), buffer, source, tag);
            return receive == null ? Status.FROM_NOBODY : finish(receive, buffer);
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    final Request receiveAsyncInto(Argument buffer, int source, int tag) {
        caller.enter();
        try {
            checkReceive(buffer, source, tag);
            return launchReceive(team.context(), buffer, source, tag).counted();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    /** Starts a send that has been checked, inside a call. */
    final Request launchSend(long context, Argument data, int destination, int tag, SendMode mode) {
        return new Request(this, startSend(context, data, destination, tag, mode), data.type, Status.EMPTY);
    }

    final Request launchReceive(long context, Argument buffer, int source, int tag) {
        return new Request(this, startReceive(context, buffer, source, tag), buffer);
    }

    private @Nullable Send startSend(long context, Argument data, int destination, int tag, SendMode mode) {
        if (destination == Mpi.PROC_NULL) {
            return null;
        }
        if (mode == SendMode.BUFFERED) {
            return sendCopy(context, data, destination, tag);
        }
        if (caller.bufferChecks != null && context == team.context()) {
            Send send = requireNonNull(post(context, data, destination, tag, true));
            caller.bufferChecks.beginSend(send, data.span, destination, tag);
            return send;
        }
        return post(context, data, destination, tag, mode == SendMode.SYNCHRONOUS);
    }

    private @Nullable Send post(long context, Argument data, int destination, int tag, boolean synchronous) {
        if (caller.tracer != null) {
            caller.tracer.message(
                    true, peers.jobRankOf(destination), teams.whole().title(), context, tag, data.bytes());
        }
        return caller.engine.send(
                peers.peer(destination), context, Team.tag(team.rank(), tag), data.signature, data.span, synchronous);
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
            throw error(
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
                source == Mpi.ANY_SOURCE ? null : peers.peer(source),
                context,
                Team.tag(source, tag),
                mask(source, tag),
                buffer.span);
        if (caller.bufferChecks != null) {
            caller.bufferChecks.beginReceive(receive, buffer.span, source, tag);
        }
        return receive;
    }

    private static long mask(int source, int tag) {
        return (source == Mpi.ANY_SOURCE ? 0 : SOURCE_BITS) | (tag == Mpi.ANY_TAG ? 0 : ~SOURCE_BITS);
    }

    private Status finish(Transfer transfer, Argument buffer) {
        caller.progress.await(endOf(transfer));
        if (!transfer.isMet()) {
            boolean _ = transfer.cancel(requireNonNull(freshDeath()));
        }
        return caller.outcomes.of(transfer, buffer.type, buffer.itemTypes);
    }

    private Status exchange(@Nullable Send send, @Nullable Receive receive, Argument buffer) {
        try {
            if (send != null) {
                finish(send, buffer);
            }
        } catch (WeftException e) {
            if (receive != null) {
                caller.outcomes.disregard(receive);
                receive.abandon();
            }
            throw e;
        }
        return receive == null ? Status.FROM_NOBODY : finish(receive, buffer);
    }

    /** Finds a message, and reserves it if the test, which may throw, says so. */
    final @Nullable ClaimedMessage look(int source, int tag, boolean block, Predicate<Envelope> claims) {
        caller.enter();
        try {
            checkSource("probe", source, tag);
            if (source == Mpi.PROC_NULL) {
                return new ClaimedMessage(this, Status.FROM_NOBODY, null);
            }
            Wait wanted = Wait.forMessage(
                    source == Mpi.ANY_SOURCE
                            ? Wait.ANY_PEER
                            : peers.peer(source).id(),
                    team.context(),
                    Team.tag(source, tag),
                    mask(source, tag));
            Probe probe = new Probe(this, wanted);
            if (!caller.work(probe, block)) {
                return null;
            }
            Envelope found = requireNonNull(probe.find());
            Status status = caller.outcomes.ofProbe(found);
            return new ClaimedMessage(
                    this,
                    status,
                    claims.test(found) ? caller.engine.claim(team.context(), found.tag(), TagEngine.EXACT) : null);
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    final void checkSend(Argument data, int destination, int tag) {
        requireOpen("send");
        if (!isMember(destination) && destination != Mpi.PROC_NULL) {
            throw noSuchRank(ErrorClass.RANK, "send to rank", destination);
        }
        if (tag < 0) {
            throw badTag("send", tag);
        }
        requireUsable("send", data, false);
    }

    final void checkReceive(Argument buffer, int source, int tag) {
        checkSource("receive", source, tag);
        requireUsable("receive", buffer, true);
        if (caller.bufferChecks != null && source != Mpi.PROC_NULL) {
            requireNoRival(caller.bufferChecks.rivalOf(buffer.span));
        }
    }

    private void requireNoRival(Optional<String> rival) {
        if (rival.isPresent()) {
            throw error(
                    ErrorClass.BUFFER,
                    "receive into a buffer that overlaps that of " + rival.get() + ", which has not ended");
        }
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
