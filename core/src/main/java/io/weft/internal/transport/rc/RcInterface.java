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
import io.weft.internal.transport.verbs.ReceiveQueue;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.transport.verbs.WorkRequest;
import io.weft.internal.util.Log;
import io.weft.internal.util.LongMap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What the queue pairs on one port share: a completion queue, a receive queue, and the buffers to send from. */
final class RcInterface {
    static final int PAYLOAD_BYTES = 16 * 1024;
    static final int SLOT_BYTES = FrameBuffer.HEADER + PAYLOAD_BYTES;

    /** How many requests a pair may have under way. */
    static final int DEPTH = 64;

    private static final int RECEIVE_SLOTS = 128;
    private static final int SLOTS_PER_GROWTH = 32;

    /** Only a request that holds a slot is signalled, so this also keeps the completion queue from overflowing. */
    private static final int MOST_SEND_SLOTS = 1024;

    private static final int COMPLETIONS = 4095;
    private static final int COMPLETIONS_PER_POLL = 256;

    /** How long a halted pair is kept, so that the device hands back the receive buffers that it has taken. */
    private static final long DRAINING_NANOS = 200_000_000;

    final Device device;

    private final Log log;
    private final CompletionQueue completions;
    private final ReceiveQueue receives;
    private final Deque<Slot> free;
    private final LongMap<Pair> pairs = new LongMap<>();
    private final Queue<Pair> draining = new ArrayDeque<>();
    private int slotsToCome = MOST_SEND_SLOTS - SLOTS_PER_GROWTH;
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

        /** Gets a slot that is to be {@linkplain #repost reposted}. Only a pair for messages receives any. */
        default void onMessage(Slot slot, int immediate) {}
    }

    RcInterface(Device device, CompletionChannel channel, Log log) throws IOException {
        this.device = device;
        this.log = log;
        this.completions = channel.newQueue(COMPLETIONS);
        this.receives = new ReceiveQueue(device, RECEIVE_SLOTS, SLOT_BYTES);
        this.free = new ArrayDeque<>(device.newSlots(SLOTS_PER_GROWTH, SLOT_BYTES));
    }

    Pair newPair(CompletionHandler handler, boolean forMessages) throws IOException {
        Pair pair = new Pair(
                QueuePair.forConnection(device, DEPTH, completions, forMessages ? receives : null),
                handler,
                forMessages);
        pairs.put(pair.queues.number(), pair);
        return pair;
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

    void repost(Slot slot) {
        receives.post(slot);
    }

    /** Passes a bounded number of completions to their handlers, and returns how many. */
    int pollCompletions() {
        int count = 0;
        for (; count < COMPLETIONS_PER_POLL && completions.next(); count++) {
            long id = completions.id();
            Pair pair = pairs.get(completions.pairNumber());
            if (ReceiveQueue.isReceive(id)) {
                onReceive(pair, receives.slotOf(id));
            } else if (pair != null && pair.id == id && !pair.closed && succeeded(pair)) {
                pair.handler.onDone(pair.held.remove());
            }
        }
        return count;
    }

    /** A message that came before its pair was closed is still handed on. */
    private void onReceive(@Nullable Pair pair, Slot slot) {
        if (pair != null && succeeded(pair)) {
            slot.bytes = completions.bytes();
            pair.handler.onMessage(slot, completions.immediate());
        } else {
            repost(slot);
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

        /** The id of all its requests. It tells them from those of an earlier pair with the same number. */
        private final long id = 2 * ++serials;

        private final CompletionHandler handler;
        private final boolean forMessages;
        private final Queue<Slot> held = new ArrayDeque<>();
        private boolean closed;
        private long closedAt;

        private Pair(QueuePair queues, CompletionHandler handler, boolean forMessages) {
            this.queues = queues;
            this.handler = handler;
            this.forMessages = forMessages;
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
        }
    }
}
