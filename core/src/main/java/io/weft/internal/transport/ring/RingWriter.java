package io.weft.internal.transport.ring;

import static io.weft.internal.transport.ring.RingLayout.FIRST_SLOT;
import static io.weft.internal.transport.ring.RingLayout.HEAD;
import static io.weft.internal.transport.ring.RingLayout.INLINE;
import static io.weft.internal.transport.ring.RingLayout.INLINE_BYTES;
import static io.weft.internal.transport.ring.RingLayout.KIND_SHIFT;
import static io.weft.internal.transport.ring.RingLayout.LAP_MASK;
import static io.weft.internal.transport.ring.RingLayout.LENGTH_SHIFT;
import static io.weft.internal.transport.ring.RingLayout.LOCK;
import static io.weft.internal.transport.ring.RingLayout.RETIRED;
import static io.weft.internal.transport.ring.RingLayout.TAIL;
import static io.weft.internal.transport.ring.RingLayout.WORD_A;
import static io.weft.internal.transport.ring.RingLayout.WORD_B;
import static io.weft.internal.transport.ring.RingLayout.WORD_C;

import io.weft.internal.datatype.DirectMemory;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** One writer's side of a ring. Writers take turns by the ring's lock, or one of them keeps it. */
public final class RingWriter {
    private static final int LOCK_ATTEMPTS = 32;
    private static final int CLAIMED_SLOTS = 8;

    private final DirectMemory memory;
    private final ByteBuffer ring;
    private final RingLayout layout;
    private final int slots;
    private final int lapShift;
    private final int dataBytes;
    private final long holder;

    private int slot;
    private int position;

    /** The reader's cursor when it was last read. */
    private int headSlot;

    private int headPosition;

    /** The holder is the word for the lock. Its ticket tells the reader who wrote a frame, and is not 0. */
    public RingWriter(MemorySegment segment, RingLayout layout, long holder) {
        this.memory = new DirectMemory(segment);
        this.ring = memory.buffer;
        this.layout = layout;
        this.slots = layout.slots();
        this.lapShift = layout.lapShift();
        this.dataBytes = layout.dataBytes();
        this.holder = holder;
    }

    /** Takes the ring for this writer alone, until {@link #unlock}. */
    public boolean tryLock() {
        if (Words.getAcquire(memory.segment, LOCK) != 0 || !Words.compareAndSet(memory.segment, LOCK, 0, holder)) {
            return false;
        }
        long tail = ring.getLong(TAIL);
        if ((int) tail != slot) {
            // Others have written, perhaps so much that the head known here would wrap into a false one.
            readHead();
        }
        slot = (int) tail;
        position = RingLayout.high(tail);
        return true;
    }

    public void unlock() {
        ring.putLong(TAIL, RingLayout.pack(position, slot));
        Words.setRelease(memory.segment, LOCK, 0);
    }

    /** Writes a frame to a ring that others write to as well. Returns false if it is full, retired or stays taken. */
    public boolean tryWriteInTurn(int kind, long a, long b, long c, Object payload, long from, int length) {
        for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
            if (tryLock()) {
                try {
                    return Words.getAcquire(memory.segment, RETIRED) == 0
                            && tryWrite(kind, a, b, c, payload, from, length);
                } finally {
                    unlock();
                }
            }
            Thread.onSpinWait();
        }
        return false;
    }

    /** Writes a frame while holding the lock. The payload lies in {@link Storage}. Returns false if the ring is full. */
    public boolean tryWrite(int kind, long a, long b, long c, Object payload, long from, int length) {
        int at = FIRST_SLOT + (slot & (slots - 1)) * Words.CACHE_LINE;
        int payloadAt = at + INLINE;
        int end = position;
        if (length > INLINE_BYTES) {
            int start = layout.place(position, length);
            payloadAt = layout.dataOffset(start);
            end = start + RingLayout.padded(length);
        }
        if ((slot - headSlot >= slots || end - headPosition > dataBytes) && !hasGainedRoom(end)) {
            return false;
        }
        memory.copyFrom(payload, from, payloadAt, length);
        ring.putLong(at + WORD_A, a);
        ring.putLong(at + WORD_B, b);
        ring.putLong(at + WORD_C, c);
        int lap = ((slot >>> lapShift) + 1) & LAP_MASK;
        VarHandle.releaseFence();
        ring.putLong(
                at, holder << Integer.SIZE | Integer.toUnsignedLong(length << LENGTH_SHIFT | kind << KIND_SHIFT | lap));
        slot++;
        position = end;
        if ((slot & (CLAIMED_SLOTS - 1)) == 0) {
            claimLines();
        }
        return true;
    }

    private boolean hasGainedRoom(int end) {
        readHead();
        return slot - headSlot < slots && end - headPosition <= dataBytes;
    }

    /** The reader has finished with all that lies before the head. */
    private void readHead() {
        long head = ring.getLong(HEAD);
        VarHandle.acquireFence();
        headSlot = (int) head;
        headPosition = RingLayout.high(head);
    }

    /**
     * Writes to free slots ahead, so that the processor fetches their lines all at once. Otherwise it fetches each only when the stores
     * of the frame before have drained, and a stream pays the way to the other core for every frame.
     */
    private void claimLines() {
        if (slot + 2 * CLAIMED_SLOTS - headSlot <= slots) {
            for (int ahead = CLAIMED_SLOTS; ahead < 2 * CLAIMED_SLOTS; ahead++) {
                ring.putLong(FIRST_SLOT + ((slot + ahead) & (slots - 1)) * Words.CACHE_LINE + WORD_A, 0);
            }
        }
    }
}
