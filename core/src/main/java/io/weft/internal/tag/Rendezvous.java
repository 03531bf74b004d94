package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.config.Setting;
import io.weft.internal.config.SingleCopy;
import io.weft.internal.progress.Completion;
import io.weft.internal.transport.ExposedBuffer;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ring.RingLink;
import io.weft.internal.util.LongMap;
import io.weft.internal.util.Words;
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
 *    RTS  -------------------------&gt;                 RTS(address)  -----------------&gt;
 *    &lt;-------------------------  CTS                            the receiver reads the sender's memory
 *    DATA  DATA ...  --------------&gt;                 &lt;-------------------------  DONE
 *                                                     DATA with no bytes, or BROKEN  -&gt;
 * </pre>
 *
 * A single copy needs both buffers off the heap, where they cannot move, or both on GPUs of one host. Its last frame says whether the buffer was
 * still the sender's message after the read: the program may have freed it, or given the send up.
 * <p>Ids are never used twice, so a late or repeated frame finds nothing. A method that takes a frame returns false if
 * the frame makes no sense.
 */
final class Rendezvous {
    private static final int DEVICE_RTS_BYTES = Frames.RTS_BYTES + DeviceStorage.KEY_BYTES;

    private final UnexpectedMemory unexpected;
    private final TransportContext host;

    private final LongMap<Transfer> open = new LongMap<>();
    private final MemorySegment rts = Arena.ofAuto().allocate(DEVICE_RTS_BYTES);
    private final Span rtsSpan = Span.of(rts);
    private long lastId;
    int openCount;

    Rendezvous(UnexpectedMemory unexpected, TransportContext host) {
        this.host = host;
        this.unexpected = unexpected;
    }

    boolean sendRts(Send send, Link link) {
        MemorySegment segment = send.data.segment();
        long address = segment != null && segment.isNative() ? segment.address() + send.data.offset() : 0;
        if (address != 0 && send.exposure == null) {
            send.exposure = link.expose(requireNonNull(segment), send.data.offset(), send.size);
        }
        ExposedBuffer exposure = send.exposure;
        Words.set(rts, Frames.RTS_SEND_ID, lastId + 1);
        Words.set(rts, Frames.RTS_SIZE, send.size);
        Words.set(rts, Frames.RTS_ADDRESS, exposure == null ? 0 : address);
        Words.set(rts, Frames.RTS_KEY, exposure == null ? 0 : exposure.key());
        long description = Frames.describe(send.signature, 0);
        int length = Frames.RTS_BYTES;
        if (send.data.isOnDevice() && sharesDevices(link) && send.data.device().isWhole()) {
            send.data.device().export(send.data.offset(), rts.asSlice(Frames.RTS_BYTES));
            length = DEVICE_RTS_BYTES;
        }
        if (!link.trySend(Frames.RTS, send.context, send.tag, description, rtsSpan, 0, length)) {
            return false;
        }
        send.peer().counters.countMessage(send.context, send.tag, send.size);
        register(send);
        return true;
    }

    /** A key lets its holder read and write a whole allocation, so only ranks get one. */
    private boolean sharesDevices(Link link) {
        return link instanceof RingLink
                && host.policy().trustsPeers()
                && host.settings().get(Setting.SINGLE_COPY) != SingleCopy.NEVER;
    }

    boolean onRts(Peer from, long context, long tag, long description, MemorySegment memory, long at, int length) {
        if (length != Frames.RTS_BYTES && length != DEVICE_RTS_BYTES) {
            return false;
        }
        long sendId = Words.get(memory, at + Frames.RTS_SEND_ID);
        long size = Words.get(memory, at + Frames.RTS_SIZE);
        if (sendId == 0 || size < 0) {
            return false;
        }

        UnexpectedMessage message = unexpected.allocate(from, length - Frames.RTS_BYTES);
        if (length == DEVICE_RTS_BYTES) {
            MemorySegment.copy(memory, at + Frames.RTS_BYTES, message.payload, 0, DeviceStorage.KEY_BYTES);
        }
        message.describe(context, tag, Frames.signature(description), size);
        message.sendId = sendId;
        message.address = Words.get(memory, at + Frames.RTS_ADDRESS);
        message.key = Words.get(memory, at + Frames.RTS_KEY);
        Receive receive = from.takeReceive(context, tag);
        if (receive == null) {
            from.keep(message);
        } else {
            fetch(message, from, receive);
            unexpected.free(message);
        }
        return true;
    }

    /** Gets the data of a message whose RTS has come into its receive. */
    void fetch(UnexpectedMessage message, Peer from, Receive receive) {
        long wanted = Math.min(message.size, receive.capacity());
        receive.match(from, message.tag, message.signature, message.size, wanted);
        receive.askedAt = 0;
        Link link = from.link();
        if (link == null) {
            receive.fail(from.failure());
        } else if (wanted == 0) {
            from.pending.control(Frames.DONE, message.sendId, 0, 0);
            receive.complete();
        } else if (receive.data.isOnDevice()
                ? tryReadingDevice(message, link, receive)
                : tryReading(message, from, link, receive)) {
            register(receive);
            receive.position = wanted;
            from.pending.control(Frames.DONE, message.sendId, receive.id, 0);
        } else {
            register(receive);
            receive.beginStream();
            from.pending.control(Frames.CTS, message.sendId, receive.id, wanted);
        }
    }

    private boolean tryReadingDevice(UnexpectedMessage message, Link link, Receive receive) {
        try {
            return message.payload.byteSize() > 0
                    && sharesDevices(link)
                    && receive.data
                            .device()
                            .tryReading(message.payload, receive.data.offset(), receive.end, host.log());
        } catch (IllegalStateException e) {
            receive.loseBuffer(e);
            return true;
        }
    }

    private static boolean tryReading(UnexpectedMessage message, Peer from, Link link, Receive receive) {
        MemorySegment target = receive.data.segment();
        if (message.address == 0
                || target == null
                || !target.isNative()
                || !target.isAccessibleBy(Thread.currentThread())
                || link.reading() == Link.Reading.IMPOSSIBLE) {
            return false;
        }
        receive.askedAt = System.nanoTime();
        if (link.reading() == Link.Reading.WORTH_TIMING && !from.copyChoice.prefersSingleCopy(receive.end)) {
            return false;
        }
        receive.hasReadSender = true;
        try {
            return link.read(message.address, message.key, target, receive.data.offset(), receive.end);
        } catch (IllegalStateException | WrongThreadException e) {
            receive.loseBuffer(e);
        }
        return true;
    }

    boolean onCts(Peer from, long sendId, long receiveId, long wanted) {
        if (!(find(from, sendId) instanceof Send send) || wanted <= 0 || wanted > send.size) {
            return false;
        }
        unregister(from, send);
        send.phase = Send.Phase.DATA;
        send.receiveId = receiveId;
        send.end = wanted;
        send.beginStream();
        from.pending.add(send);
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
        String loss = send.data.isOnDevice()
                ? send.data.obstacle(false)
                : segment == null || segment.scope().isAlive() ? null : "its arena is closed";
        if (loss != null) {
            send.recordFailure(ErrorClass.BUFFER, "the buffer was lost while it was in use: " + loss);
        }
        if (receiveId != 0) {
            from.pending.control(send.failure() == null ? Frames.DATA : Frames.BROKEN, receiveId, 0, 0);
        }
        send.complete();
        return true;
    }

    /** A standard send ends as if its message had been buffered. */
    boolean onDropped(Peer from, long sendId) {
        if (find(from, sendId) instanceof Send send && send.synchronous) {
            send.recordFailure(
                    ErrorClass.COMMUNICATOR, from + " has closed the communicator without receiving the message");
        }
        return onDone(from, sendId, 0);
    }

    void sendCancel(Send send) {
        if (send.equals(open.get(send.id))) {
            send.peer().pending.control(Frames.CANCEL, send.id, 0, 0);
        }
    }

    /** A message that has been matched needs no answer, since its CTS or its DONE ends the send. */
    boolean onCancel(Peer from, long sendId, UnexpectedQueue waiting) {
        for (UnexpectedMessage message :
                waiting.toList(each -> sendId != 0 && each.sendId == sendId && from.equals(each.peer))) {
            waiting.remove(message);
            unexpected.free(message);
            from.pending.control(Frames.CANCELLED, sendId, 0, 0);
        }
        return sendId != 0;
    }

    boolean onCancelled(Peer from, long sendId) {
        if (!(find(from, sendId) instanceof Send send)) {
            return false;
        }
        unregister(from, send);
        send.fail(new Completion.Failure(ErrorClass.CANCELLED, "it was cancelled"));
        return true;
    }

    boolean onBroken(Peer from, long receiveId, Completion.Failure failure) {
        if (!(find(from, receiveId) instanceof Receive receive)) {
            return false;
        }
        unregister(from, receive);
        receive.fail(failure);
        return true;
    }

    /** Ends every rendezvous with a peer. */
    void breakOff(Peer peer, Completion.Failure failure) {
        if (peer.openRendezvous > 0) {
            breakOff(transfer -> peer.equals(transfer.peer), failure);
        }
    }

    void breakOff(Predicate<Transfer> chosen, Completion.Failure failure) {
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
        openCount++;
    }

    /** A transfer that has just ended may have been released, and no longer knows its peer. */
    private void unregister(Peer peer, Transfer transfer) {
        open.remove(transfer.id);
        peer.openRendezvous--;
        openCount--;
    }

    private @Nullable Transfer find(Peer from, long id) {
        Transfer transfer = open.get(id);
        return transfer != null && from.equals(transfer.peer) ? transfer : null;
    }
}
