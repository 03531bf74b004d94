package io.weft.messaging.protocol;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.base.LongMap;
import io.weft.base.Words;
import io.weft.memory.access.Span;
import io.weft.transport.Exposure;
import io.weft.transport.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The protocol for long and for synchronous messages, whose data moves only once the receive is posted.
 *
 * <pre>
 *  sender        pipelined       receiver          sender       single copy      receiver
 *    ANNOUNCE  --------------------&gt;                 ANNOUNCE(address)  ------------&gt;
 *    &lt;-----------------------  CLEAR                            the receiver reads the sender's memory
 *    DATA  DATA ...  --------------&gt;                 &lt;-------------------------  DONE
 *                                                     DATA with no bytes, or BROKEN  -&gt;
 * </pre>
 *
 * A single copy needs both buffers off the heap, where they cannot move. Its last frame says whether the buffer was
 * still the sender's message after the read: the program may have freed it, or given the send up.
 * <p>Ids are never used twice, so a late or repeated frame finds nothing. A method that takes a frame returns false if
 * the frame makes no sense.
 */
final class Rendezvous {
    private final TagMatcher matcher;
    private final Unexpected unexpected;

    private final LongMap<Transfer> open = new LongMap<>();
    private final MemorySegment announcement = Arena.ofAuto().allocate(Frames.ANNOUNCE_BYTES);
    private final Span announcementSpan = Span.of(announcement);
    private long lastId;

    Rendezvous(TagMatcher matcher, Unexpected unexpected) {
        this.matcher = matcher;
        this.unexpected = unexpected;
    }

    boolean announce(Send send, Link link) {
        MemorySegment segment = send.data.segment();
        long address = segment != null && segment.isNative() ? segment.address() + send.data.offset() : 0;
        if (address != 0 && send.exposure == null) {
            send.exposure = link.expose(requireNonNull(segment), send.data.offset(), send.size);
        }
        Exposure exposure = send.exposure;
        Words.set(announcement, Frames.ANNOUNCE_SEND_ID, lastId + 1);
        Words.set(announcement, Frames.ANNOUNCE_SIZE, send.size);
        Words.set(announcement, Frames.ANNOUNCE_ADDRESS, exposure == null ? 0 : address);
        Words.set(announcement, Frames.ANNOUNCE_KEY, exposure == null ? 0 : exposure.key());
        long description = Frames.describe(send.signature, 0);
        if (!link.trySend(
                Frames.ANNOUNCE, send.context, send.tag, description, announcementSpan, 0, Frames.ANNOUNCE_BYTES)) {
            return false;
        }
        send.peer().tally.countMessage(send.context, send.tag, send.size);
        register(send);
        return true;
    }

    boolean onAnnounce(Peer from, long context, long tag, long description, MemorySegment memory, long at, int length) {
        if (length != Frames.ANNOUNCE_BYTES) {
            return false;
        }
        long sendId = Words.get(memory, at + Frames.ANNOUNCE_SEND_ID);
        long size = Words.get(memory, at + Frames.ANNOUNCE_SIZE);
        if (sendId == 0 || size < 0) {
            return false;
        }

        Arrival arrival = unexpected.allocate(from, 0);
        arrival.describe(context, tag, Frames.signature(description), size);
        arrival.sendId = sendId;
        arrival.address = Words.get(memory, at + Frames.ANNOUNCE_ADDRESS);
        arrival.key = Words.get(memory, at + Frames.ANNOUNCE_KEY);
        Receive receive = matcher.posted.take(context, tag);
        if (receive == null) {
            from.keep(arrival);
        } else {
            fetch(arrival, from, receive);
            unexpected.free(arrival);
        }
        return true;
    }

    /** Gets the data of an announced message into its receive. */
    void fetch(Arrival arrival, Peer from, Receive receive) {
        long wanted = Math.min(arrival.size, receive.capacity());
        receive.match(from, arrival.tag, arrival.signature, arrival.size, wanted);
        receive.askedAt = 0;
        Link link = from.link();
        if (link == null) {
            receive.fail(from.failure());
        } else if (wanted == 0) {
            from.outbox.control(Frames.DONE, arrival.sendId, 0, 0);
            receive.complete();
        } else if (tryReading(arrival, from, link, receive)) {
            register(receive);
            receive.position = wanted;
            from.outbox.control(Frames.DONE, arrival.sendId, receive.id, 0);
        } else {
            register(receive);
            from.outbox.control(Frames.CLEAR, arrival.sendId, receive.id, wanted);
        }
    }

    private static boolean tryReading(Arrival arrival, Peer from, Link link, Receive receive) {
        MemorySegment target = receive.data.segment();
        if (arrival.address == 0
                || target == null
                || !target.isNative()
                || !target.isAccessibleBy(Thread.currentThread()) || link.reading() == Link.Reading.IMPOSSIBLE) {
            return false;
        }
        receive.askedAt = System.nanoTime();
        if (link.reading() == Link.Reading.WORTH_TIMING && !from.copyChoice.prefersSingleCopy(receive.end)) {
            return false;
        }
        receive.hasReadSender = true;
        try {
            return link.read(arrival.address, arrival.key, target, receive.data.offset(), receive.end);
        } catch (IllegalStateException | WrongThreadException e) {
            receive.loseBuffer(e);
        }
        return true;
    }

    boolean onClear(Peer from, long sendId, long receiveId, long wanted) {
        if (!(find(from, sendId) instanceof Send send) || wanted <= 0 || wanted > send.size) {
            return false;
        }
        unregister(from, send);
        send.phase = Send.Phase.DATA;
        send.receiveId = receiveId;
        send.end = wanted;
        from.outbox.add(send);
        return true;
    }

    boolean onData(Peer from, long receiveId, MemorySegment memory, long at, int length) {
        if (!(find(from, receiveId) instanceof Receive receive) || length > receive.end - receive.position) {
            return false;
        }
        if (receive.append(memory, at, length)) {
            unregister(from, receive);
            if (receive.askedAt != 0) {
                from.copyChoice.record(length == 0, receive.end, receive.askedAt, System.nanoTime());
            }
        }
        return true;
    }

    boolean onDone(Peer from, long sendId, long receiveId) {
        if (!(find(from, sendId) instanceof Send send)) {
            return false;
        }
        unregister(from, send);
        MemorySegment segment = send.data.segment();
        if (segment != null && !segment.scope().isAlive()) {
            send.spoil(ErrorClass.BUFFER, "the buffer was lost while it was in use: its arena is closed");
        }
        if (receiveId != 0) {
            from.outbox.control(send.failure() == null ? Frames.DATA : Frames.BROKEN, receiveId, 0, 0);
        }
        send.complete();
        return true;
    }

    /** A standard send ends as if its message had been buffered. */
    boolean onDropped(Peer from, long sendId) {
        if (find(from, sendId) instanceof Send send && send.synchronous) {
            send.spoil(ErrorClass.COMMUNICATOR, from + " has closed the communicator without receiving the message");
        }
        return onDone(from, sendId, 0);
    }

    boolean onBroken(Peer from, long receiveId, Transfer.Failure failure) {
        if (!(find(from, receiveId) instanceof Receive receive)) {
            return false;
        }
        unregister(from, receive);
        receive.fail(failure);
        return true;
    }

    /** Ends every rendezvous with a peer. */
    void breakOff(Peer peer, Transfer.Failure failure) {
        if (peer.openRendezvous > 0) {
            breakOff(transfer -> peer.equals(transfer.peer), failure);
        }
    }

    void breakOff(Predicate<Transfer> chosen, Transfer.Failure failure) {
        for (Transfer transfer : open.values()) {
            if (chosen.test(transfer)) {
                unregister(transfer.peer(), transfer);
                transfer.fail(failure);
            }
        }
    }

    List<Transfer> unfinished() {
        return open.values();
    }

    private void register(Transfer transfer) {
        transfer.id = ++lastId;
        open.put(transfer.id, transfer);
        transfer.peer().openRendezvous++;
    }

    /** A transfer that has just ended may have been released, and no longer knows its peer. */
    private void unregister(Peer peer, Transfer transfer) {
        open.remove(transfer.id);
        peer.openRendezvous--;
    }

    private @Nullable Transfer find(Peer from, long id) {
        Transfer transfer = open.get(id);
        return transfer != null && from.equals(transfer.peer) ? transfer : null;
    }
}
