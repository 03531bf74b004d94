package io.weft.transport.ring;

import io.weft.memory.access.Span;
import io.weft.transport.Link;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a peer's inbox.
 *
 * <pre>
 *  common ring:  HELLO(identity)  frames ...  LANE(index)
 *  lane:                                                   frames ...
 * </pre>
 *
 * A link that has sent enough takes a free lane, where it needs no atomic instruction. The reader looks at a lane only
 * after the {@code LANE} frame, which keeps the order.
 */
public abstract class RingLink implements Link {
    static final int HELLO = FIRST_PRIVATE_KIND;
    static final int LANE = FIRST_PRIVATE_KIND + 1;

    private static final int CHUNK_BYTES = 16 * 1024;
    private static final int FRAMES_BEFORE_LANE = 64;

    private final long sender;
    private final InboxMemory inbox;
    private final int ticket;
    private final RingWriter common;
    private boolean introduced;
    private int framesInTurn;
    private @Nullable RingWriter claimed;
    private int claimedIndex;
    private @Nullable RingWriter lane;

    protected RingLink(long sender, InboxMemory inbox) {
        this.sender = sender;
        this.inbox = inbox;
        this.ticket = inbox.drawTicket();
        this.common = writer(InboxMemory.COMMON_RING);
    }

    /** Wakes the peer if it sleeps. */
    protected abstract void ring();

    @Override
    public final int chunkBytes() {
        return CHUNK_BYTES;
    }

    @Override
    public final boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        RingWriter own = lane;
        boolean sent = own != null
                ? own.tryWrite(kind, a, b, c, payload, position, length)
                : trySendInTurn(kind, a, b, c, payload, position, length);
        ring();
        return sent;
    }

    private boolean trySendInTurn(int kind, long a, long b, long c, Span payload, long position, int length) {
        if (!introduced) {
            introduced = common.tryWriteInTurn(HELLO, sender, 0, 0, payload, 0, 0);
        }
        if (!introduced || !common.tryWriteInTurn(kind, a, b, c, payload, position, length)) {
            return false;
        }
        if (++framesInTurn == FRAMES_BEFORE_LANE) {
            claimLane();
        }
        if (claimed != null && common.tryWriteInTurn(LANE, claimedIndex, 0, 0, payload, 0, 0)) {
            lane = claimed;
        }
        return true;
    }

    private void claimLane() {
        for (int index = InboxMemory.COMMON_RING + 1; claimed == null && index < inbox.rings(); index++) {
            RingWriter writer = writer(index);
            if (writer.tryLock()) {
                claimed = writer;
                claimedIndex = index;
            }
        }
    }

    private RingWriter writer(int ring) {
        return new RingWriter(inbox.ring(ring), InboxMemory.LAYOUT, ticket);
    }

    final boolean isPeerClosed() {
        return inbox.isClosed();
    }
}
