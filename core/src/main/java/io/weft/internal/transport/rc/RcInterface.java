package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_SIGNALED;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WC_REM_ACCESS_ERR;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WC_REM_INV_REQ_ERR;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WC_SUCCESS;

import io.weft.internal.transport.socket.FrameBuffer;
import io.weft.internal.transport.verbs.CompletionChannel;
import io.weft.internal.transport.verbs.CompletionQueue;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.QueuePair;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.transport.verbs.WorkRequest;
import io.weft.internal.util.Log;
import io.weft.internal.util.LongMap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What the queue pairs on one port share: a completion queue, and the pools of buffers. */
final class RcInterface {
    static final int PAYLOAD_BYTES = 16 * 1024;
    static final int SLOT_BYTES = FrameBuffer.HEADER + PAYLOAD_BYTES;

    /** How many requests a pair may have under way. */
    static final int DEPTH = 64;

    /** The room in the completion queue for signalled requests, and for the others that pairs in error hand back. */
    static final int SEND_COMPLETIONS = 4096;

    private static final int SLOTS_PER_GROWTH = 32;

    /** Only a request that holds a slot is signalled, so this also keeps the completion queue from overflowing. */
    private static final int MOST_SEND_SLOTS = 1024;

    /** Enough for about 400 peers, since not every device can resize the queue. */
    private static final int COMPLETIONS = 8191;

    private static final int COMPLETIONS_PER_POLL = 256;

    /** How long a halted pair is kept, so that the messages that it has received are still polled. */
    private static final long DRAINING_NANOS = 200_000_000;

    final Device device;

    private final Log log;
    private final CompletionQueue completions;
    private final ReceiveBuffers receives;
    private final Deque<Slot> free;
    private final LongMap<Pair> pairs = new LongMap<>();
    private final Queue<Pair> draining = new ArrayDeque<>();
    private int slotsToCome = MOST_SEND_SLOTS - SLOTS_PER_GROWTH;
    private int messagePairs;
    private long serials;
    private boolean starved;

    /** Learns what becomes of a pair's requests. It must not poll for completions. */
    interface CompletionHandler {
        /** Gets back the slot of the oldest signalled request, which has succeeded. */
        void onDone(Slot slot);

        /** The pair is closed by now.
         *
         * @param refused whether the peer's device has refused an access to its memory */
        void onError(String reason, boolean refused);

        /** Gets a slot that is to be {@linkplain Pair#repost reposted}. Only a pair for messages receives any. */
        default void onMessage(Slot slot, int immediate) {}
    }

    RcInterface(Device device, CompletionChannel channel, Log log) throws IOException {
        this.device = device;
        this.log = log;
        this.completions = channel.newQueue(COMPLETIONS);
        this.receives = new ReceiveBuffers(device, completions, log);
        this.free = new ArrayDeque<>(device.newSlots(SLOTS_PER_GROWTH, SLOT_BYTES));
    }

    Pair newPair(CompletionHandler handler, boolean forMessages) throws IOException {
        Queue<Slot> buffers = forMessages ? receives.take(messagePairs) : new ArrayDeque<>(0);
        try {
            Pair pair = new Pair(QueuePair.forConnection(device, DEPTH, buffers.size(), completions), handler, buffers);
            pairs.put(pair.queues.number(), pair);
            messagePairs += forMessages ? 1 : 0;
            return pair;
        } catch (IOException e) {
            buffers.forEach(receives::release);
            throw e;
        }
    }

    /** Returns the slot that the next signalled request will take, or null if all are in use. */
    @Nullable
    Slot nextSlot() {
        if (free.isEmpty() && slotsToCome > 0) {
            try {
                free.addAll(device.newSlots(SLOTS_PER_GROWTH, SLOT_BYTES));
                slotsToCome -= SLOTS_PER_GROWTH;
            } catch (IOException e) {
                slotsToCome = 0;
                log.notice("memlock", "rc goes on with the buffers that it has: " + e.getMessage());
            }
        }
        starved |= free.isEmpty();
        return free.peekFirst();
    }

    /** Takes the {@link #nextSlot} for good. */
    Slot takeSlot() throws IOException {
        if (nextSlot() == null) {
            throw new IOException("all of rc's buffers are in use");
        }
        return free.removeFirst();
    }

    /** Tells, once, that there is a slot again after somebody has found none. */
    boolean hasRecovered() {
        boolean recovered = starved && !free.isEmpty();
        starved &= !recovered;
        return recovered;
    }

    void release(Slot slot) {
        free.addFirst(slot);
    }

    /** Passes a bounded number of completions to their handlers, and returns how many. */
    int pollCompletions() {
        int count = 0;
        for (; count < COMPLETIONS_PER_POLL && completions.next(); count++) {
            long id = completions.id();
            Pair pair = pairs.get(completions.pairNumber());
            if (pair != null && pair.id + 1 == id) {
                onReceive(pair, pair.posted.remove());
            } else if (pair != null && pair.id == id && !pair.closed && succeeded(pair)) {
                pair.handler.onDone(pair.held.remove());
            }
        }
        return count;
    }

    /** A message that came before its pair was closed is still handed on. */
    private void onReceive(Pair pair, Slot slot) {
        if (succeeded(pair)) {
            slot.bytes = completions.bytes();
            pair.handler.onMessage(slot, completions.immediate());
        } else {
            receives.release(slot);
        }
    }

    private boolean succeeded(Pair pair) {
        int status = completions.status();
        if (status != IBV_WC_SUCCESS) {
            pair.fail(
                    completions.describeStatus(), status == IBV_WC_REM_ACCESS_ERR || status == IBV_WC_REM_INV_REQ_ERR);
        }
        return status == IBV_WC_SUCCESS;
    }

    /** Frees the pairs that have drained, and returns the nanoseconds until the next has. Call it after polling. */
    long freeDrainedPairs(long now) {
        for (Pair pair = draining.peek(); pair != null; pair = draining.peek()) {
            if (now - pair.closedAt < DRAINING_NANOS) {
                return DRAINING_NANOS - (now - pair.closedAt);
            }
            draining.remove().free();
        }
        return Long.MAX_VALUE;
    }

    /** A queue pair, and the slots that the device has for it. */
    final class Pair {
        final QueuePair queues;

        /** How many messages with frames the peer may have under way. */
        final int credits;

        /** The id of all its sends; that of its receives is one more. It tells them from those of an earlier pair with the same number. */
        private final long id = 2 * ++serials;

        private final CompletionHandler handler;
        private final boolean forMessages;
        private final Queue<Slot> held = new ArrayDeque<>();

        /** The receive buffers that the device has, in the order in which it fills them. */
        private final Queue<Slot> posted;

        private boolean closed;
        private long closedAt;

        private Pair(QueuePair queues, CompletionHandler handler, Queue<Slot> buffers) {
            this.queues = queues;
            this.handler = handler;
            this.forMessages = !buffers.isEmpty();
            this.credits = buffers.size() - ReceiveBuffers.UNCREDITED;
            this.posted = buffers;
        }

        /** Call it once, when the pair is connected and before the peer may send. */
        void postReceives() throws IOException {
            for (Slot slot : posted) {
                queues.postReceive(slot, id + 1);
            }
        }

        /** Takes back the slot of a message, even after the pair has gone. */
        void repost(Slot slot) {
            if (closed) {
                receives.release(slot);
                return;
            }
            posted.add(slot);
            try {
                queues.postReceive(slot, id + 1);
            } catch (IOException e) {
                fail(String.valueOf(e.getMessage()), false);
            }
        }

        /** Posts a request that takes the {@link #nextSlot}, which comes back when the request completes. */
        void postSignalled(WorkRequest request) {
            held.add(free.removeFirst());
            post(request.flag(IBV_SEND_SIGNALED));
        }

        void post(WorkRequest request) {
            try {
                queues.post(request, id);
            } catch (IOException e) {
                fail(String.valueOf(e.getMessage()), false);
            }
        }

        private void fail(String reason, boolean refused) {
            if (!closed) {
                close();
                handler.onError(device.port().name() + " reports: " + reason, refused);
            }
        }

        /** A pair that is not for messages is gone at once, so that the device touches none of the program's memory. */
        void close() {
            if (closed) {
                return;
            }
            closed = true;
            closedAt = System.nanoTime();
            if (!forMessages) {
                free();
                return;
            }
            draining.add(this);
            try {
                queues.halt();
            } catch (IOException e) {
                log.debug("a queue pair did not halt: " + e.getMessage());
            }
        }

        private void free() {
            pairs.remove(queues.number());
            queues.close();
            free.addAll(held);
            held.clear();
            posted.forEach(receives::release);
            posted.clear();
            messagePairs -= forMessages ? 1 : 0;
        }
    }
}
