package io.weft.internal.transport.ring;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.Link;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a peer's inbox.
 *
 * <pre>
 *  common ring:  HELLO(identity)  frames ...  PAIR_RING(index)
 *  per-pair ring:                                                   frames ...  BYE
 * </pre>
 *
 * A link that has sent enough, or one of so few processes that each can have one, takes a free per-pair ring, where it needs no atomic instruction. The reader looks at a per-pair ring only
 * after the {@code PAIR_RING} frame, which keeps the order.
 */
public abstract class RingLink implements Link {
    static final int HELLO = FIRST_PRIVATE_KIND;
    static final int PAIR_RING = FIRST_PRIVATE_KIND + 1;

    static final int BYE = FIRST_PRIVATE_KIND + 2;

    public static final int CHUNK_BYTES = 16 * 1024;
    private static final int FRAMES_BEFORE_CLAIM = 64;
    private static final int FRAMES_BETWEEN_CLAIMS = 1024;

    private final long sender;
    private final InboxMemory inbox;
    private final long holder;
    private RingWriter common;
    private int commonNumber;
    private boolean introduced;
    private int framesInTurn;
    private @Nullable RingWriter claimed;
    private int claimedIndex;
    private @Nullable RingWriter pairRing;

    /** The process is that of the sender, or 0 if it is the peer's too. */
    protected RingLink(long sender, long process, InboxMemory inbox) {
        this.sender = sender;
        this.inbox = inbox;
        this.holder = RingLayout.pack((int) process, inbox.drawTicket());
        this.common = writer(InboxMemory.COMMON_RING);
        this.framesInTurn = process != 0 && inbox.hasRingForEveryNeighbor() ? FRAMES_BEFORE_CLAIM - 1 : 0;
    }

    /** Wakes the peer if it sleeps. */
    protected abstract void ring();

    /** Tells whether the peer's process is running, which may take a system call. */
    protected abstract boolean isPeerAlive();

    /** Lets go of the peer's inbox. */
    protected abstract void detach();

    @Override
    public final int chunkBytes() {
        return CHUNK_BYTES;
    }

    @Override
    public final boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        return trySend(kind, a, b, c, payload.storage(), payload.offset() + position, length);
    }

    /** Is {@link #trySend(int, long, long, long, Span, long, int)} with a payload that lies in {@link Storage}. */
    public final boolean trySend(int kind, long a, long b, long c, Object payload, long position, int length) {
        RingWriter own = pairRing;
        boolean sent = own != null
                ? own.tryWrite(kind, a, b, c, payload, position, length)
                : trySendInTurn(kind, a, b, c, payload, position, length);
        ring();
        return sent;
    }

    private boolean trySendInTurn(int kind, long a, long b, long c, Object payload, long position, int length) {
        if (!introduced) {
            introduced = common.tryWriteInTurn(HELLO, sender, 0, 0, payload, 0, 0);
        }
        if (!introduced || !common.tryWriteInTurn(kind, a, b, c, payload, position, length)) {
            followCommonRing();
            return false;
        }
        if (++framesInTurn % FRAMES_BETWEEN_CLAIMS == FRAMES_BEFORE_CLAIM) {
            claimPairRing();
        }
        if (claimed != null && common.tryWriteInTurn(PAIR_RING, claimedIndex, 0, 0, payload, 0, 0)) {
            pairRing = claimed;
        }
        return true;
    }

    private void followCommonRing() {
        int number = inbox.common();
        if (number != commonNumber) {
            commonNumber = number;
            common = new RingWriter(inbox.commonRing(number), InboxMemory.layoutOfCommon(number), holder);
        }
    }

    private void claimPairRing() {
        for (int index = InboxMemory.COMMON_RING + 1; claimed == null && index < inbox.rings(); index++) {
            RingWriter writer = writer(index);
            if (writer.tryLock()) {
                claimed = writer;
                claimedIndex = index;
            }
        }
    }

    private RingWriter writer(int ring) {
        return new RingWriter(inbox.ring(ring), InboxMemory.LAYOUT, holder);
    }

    final boolean isPeerClosed() {
        return inbox.isClosed();
    }

    /** Returns false if there is no room for that now. */
    final boolean trySayingGoodbye() {
        return trySend(BYE, 0, 0, 0, new Span(), 0, 0);
    }

    /** Leaves the per-pair ring to the next writer. The link must not be used again. */
    final void close() {
        if (claimed != null) {
            claimed.unlock();
        }
        detach();
    }
}
