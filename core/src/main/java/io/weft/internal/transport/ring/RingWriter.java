package io.weft.internal.transport.ring;

import io.weft.internal.buffer.Span;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;

/** One writer's side of a ring. Writers take turns by the ring's lock, or one of them keeps it. */
public final class RingWriter {
    private static final int LOCK_ATTEMPTS = 32;
    private static final int CLAIMED_SLOTS = 8;

    private final MemorySegment ring;
    private final RingLayout layout;
    private final long holder;
    private final int ticket;
    private int slot;
    private int position;
    private long knownHead;

    /** The holder is the word for the lock. Its ticket tells the reader who wrote a frame, and is not 0. */
    public RingWriter(MemorySegment ring, RingLayout layout, long holder) {
        this.ring = ring;
        this.layout = layout;
        this.holder = holder;
        this.ticket = (int) holder;
    }

    /** Takes the ring for this writer alone, until {@link #unlock}. */
    public boolean tryLock() {
        if (Words.getAcquire(ring, RingLayout.LOCK) != 0 || !Words.compareAndSet(ring, RingLayout.LOCK, 0, holder)) {
            return false;
        }
        long tail = Words.get(ring, RingLayout.TAIL);
        if ((int) tail != slot) {
            // Others have written, perhaps so much that the head known here would wrap into a false one.
            knownHead = Words.getAcquire(ring, RingLayout.HEAD);
        }
        slot = (int) tail;
        position = RingLayout.high(tail);
        return true;
    }

    public void unlock() {
        Words.set(ring, RingLayout.TAIL, RingLayout.pack(position, slot));
        Words.setRelease(ring, RingLayout.LOCK, 0);
    }

    /** Writes a frame to a ring that others write to as well. Returns false if it is full, retired or stays taken. */
    public boolean tryWriteInTurn(int kind, long a, long b, long c, Span payload, long from, int length) {
        for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
            if (tryLock()) {
                try {
                    return Words.getAcquire(ring, RingLayout.RETIRED) == 0
                            && tryWrite(kind, a, b, c, payload, from, length);
                } finally {
                    unlock();
                }
            }
            Thread.onSpinWait();
        }
        return false;
    }

    /** Writes a frame while holding the lock. Returns false if the ring is full. */
    public boolean tryWrite(int kind, long a, long b, long c, Span payload, long from, int length) {
        long at = layout.slotOffset(slot);
        long payloadAt = at + RingLayout.INLINE;
        int end = position;
        if (length > RingLayout.INLINE_BYTES) {
            int start = layout.place(position, length);
            payloadAt = layout.dataOffset(start);
            end = start + RingLayout.padded(length);
        }
        if (!fits(end)) {
            // Acquire: the reader has finished with all that lies before the head.
            knownHead = Words.getAcquire(ring, RingLayout.HEAD);
            if (!fits(end)) {
                return false;
            }
        }
        if (length > 0) {
            payload.read(from, ring, payloadAt, length);
        }
        Words.set(ring, at + RingLayout.WORD_A, a);
        Words.set(ring, at + RingLayout.WORD_B, b);
        Words.set(ring, at + RingLayout.WORD_C, c);
        Words.setRelease(ring, at, layout.control(slot, ticket, kind, length));
        slot++;
        position = end;
        if ((slot & (CLAIMED_SLOTS - 1)) == 0) {
            claimLines();
        }
        return true;
    }

    /**
     * Writes to free slots ahead, so that the processor fetches their lines all at once. Otherwise it fetches each only
     * when the stores of the frame before have drained, and a stream pays the way to the other core for every frame.
     */
    private void claimLines() {
        if (slot + 2 * CLAIMED_SLOTS - (int) knownHead <= layout.slots()) {
            for (int ahead = CLAIMED_SLOTS; ahead < 2 * CLAIMED_SLOTS; ahead++) {
                Words.set(ring, layout.slotOffset(slot + ahead) + RingLayout.WORD_A, 0);
            }
        }
    }

    private boolean fits(int end) {
        return slot - (int) knownHead < layout.slots() && end - RingLayout.high(knownHead) <= layout.dataBytes();
    }
}
