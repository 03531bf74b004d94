package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * The memory of messages that wait for a receive, and the flow control that bounds it.
 *
 * <p>Past the budget, each peer that adds to it is told to switch from the eager protocol to rendezvous, until half of
 * the budget is free. The rank keeps reading meanwhile, so a flood never hides the message that it is waiting for.
 */
final class UnexpectedMemory {
    /** About what an arrival takes on the heap beside its payload. */
    static final int OVERHEAD_BYTES = 256;

    private static final int SMALLEST_SHIFT = 6;
    private static final int POOLED_BYTES_PER_SIZE = 512 * 1024;

    /** The budget is worked out again after so many bytes, since workers come and go. */
    private static final long BYTES_BETWEEN_REVIEWS = 256 * 1024;

    private final HeapShare share;
    private long budget;
    private long sinceReview;
    private final List<Pool<UnexpectedMessage>> pools = new ArrayList<>();
    private final List<Peer> throttled = new ArrayList<>();
    private long used;

    UnexpectedMemory(HeapShare share) {
        this.share = share;
        this.budget = share.forUnexpected();
        for (int sizeClass = 0; sizeClass <= sizeClass(Eager.LARGEST); sizeClass++) {
            int capacity = sizeClass == 0 ? 0 : 1 << (sizeClass - 1 + SMALLEST_SHIFT);
            pools.add(new Pool<>(
                    POOLED_BYTES_PER_SIZE / (capacity + OVERHEAD_BYTES), () -> new UnexpectedMessage(capacity)));
        }
    }

    /** Returns 0 for no bytes, and otherwise counts the powers of two from 64 up. */
    private static int sizeClass(long bytes) {
        return bytes == 0 ? 0 : 1 + Long.SIZE - Long.numberOfLeadingZeros((bytes - 1) >> SMALLEST_SHIFT);
    }

    UnexpectedMessage allocate(Peer sender, int payloadBytes) {
        UnexpectedMessage message = pools.get(sizeClass(payloadBytes)).take();
        message.peer = sender;
        message.sendId = 0;
        message.received = 0;
        message.reopen();
        long cost = message.payload.byteSize() + OVERHEAD_BYTES;
        used += cost;
        sinceReview += cost;
        if (sinceReview > BYTES_BETWEEN_REVIEWS) {
            sinceReview = 0;
            budget = share.forUnexpected();
        }
        if (used > budget) {
            sender.excessBytes += cost;
            if (!sender.toldToThrottle) {
                throttled.add(sender);
                tell(sender, true);
            }
        }
        return message;
    }

    void free(UnexpectedMessage message) {
        long cost = message.payload.byteSize() + OVERHEAD_BYTES;
        Peer sender = requireNonNull(message.peer);
        sender.excessBytes = Math.max(0, sender.excessBytes - cost);
        message.peer = null;
        used -= cost;
        pools.get(sizeClass(message.payload.byteSize())).give(message);
        while (used <= budget / 2 && !throttled.isEmpty()) {
            tell(throttled.removeLast(), false);
        }
    }

    void forget(Peer peer) {
        if (peer.toldToThrottle) {
            throttled.remove(peer);
        }
    }

    boolean isOverrun() {
        return used - budget > share.forExcess();
    }

    long bytes() {
        return used;
    }

    private static void tell(Peer peer, boolean throttle) {
        peer.toldToThrottle = throttle;
        peer.pending.control(Frames.THROTTLE, throttle ? 1 : 0, 0, 0);
    }
}
