package io.weft.internal.transport.ring;

import static io.weft.internal.transport.ring.RingLayout.FIRST_SLOT;
import static io.weft.internal.transport.ring.RingLayout.HEAD;
import static io.weft.internal.transport.ring.RingLayout.INLINE;
import static io.weft.internal.transport.ring.RingLayout.INLINE_BYTES;
import static io.weft.internal.transport.ring.RingLayout.KIND_MASK;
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
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Processes;
import io.weft.internal.util.BriefWait;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The one reader's side of a ring: {@link #hasFrame}, then {@link #deliver} or {@link #skip}. */
public final class RingReader {
    /** In place of a length: the next frame is another, or there is none. */
    public static final int NOT_TAKEN = -1;

    /** Room is returned after this share of the ring, so that the writer seldom has to fetch the head's line. */
    private static final int BATCH_SHIFT = 3;

    private final DirectMemory memory;
    private final ByteBuffer ring;
    private final RingLayout layout;
    private final int slots;
    private final int lapShift;
    private final int dataBytes;

    private long control;
    private int slot;

    /** Where the slot lies, and its lap. They are kept since an idle rank asks for them all the time. */
    private int at = FIRST_SLOT;

    private int lap = 1;
    private int position;
    private int takenPosition;
    private int releasedSlot;
    private int releasedPosition;

    /** Whether lines are to be taken or room is to be returned. */
    private boolean untidy;

    /** Whether {@link #tryTake} waits for the next frame. The polls in that wait leave this ring to it. */
    boolean awaited;

    /** A sink that may take frames straight from its peer's own ring. */
    public interface Owner {
        /** Learns of the ring and the ticket of its peer's frames, or with null that there is no such ring any more. */
        void onOwnRing(@Nullable RingReader reader, int ticket);
    }

    public RingReader(MemorySegment segment, RingLayout layout) {
        this.memory = new DirectMemory(segment);
        this.ring = memory.buffer;
        this.layout = layout;
        this.slots = layout.slots();
        this.lapShift = layout.lapShift();
        this.dataBytes = layout.dataBytes();
    }

    public boolean hasFrame() {
        control = ring.getLong(at);
        VarHandle.acquireFence();
        if (((int) control & LAP_MASK) == lap) {
            return true;
        }
        if (untidy) {
            tidy();
        }
        return false;
    }

    /**
     * Waits briefly for a frame, and takes it if it is as expected: its third word has the given bits and its length, and the
     * payload fits in {@link Storage}. Returns the length, or {@link #NOT_TAKEN}. If the copy throws, the frame stays.
     */
    public int tryTake(
            BriefWait wait,
            int ticket,
            int kind,
            long a,
            long b,
            long cBits,
            Object storage,
            long offset,
            long capacity) {
        if (!hasFrame()) {
            long old = control;
            awaited = true;
            try {
                control = wait.awaitChange(ring, at, old);
            } finally {
                awaited = false;
            }
            if (control == old || ((int) control & LAP_MASK) != lap) {
                return NOT_TAKEN;
            }
        }
        int length = (int) control >>> LENGTH_SHIFT;
        if ((int) (control >>> Integer.SIZE) != ticket
                || (((int) control >>> KIND_SHIFT) & KIND_MASK) != kind
                || ring.getLong(at + WORD_A) != a
                || ring.getLong(at + WORD_B) != b
                || ring.getLong(at + WORD_C) != (cBits | length)
                || length > capacity
                || (length > INLINE_BYTES && !isWellFormed())) {
            return NOT_TAKEN;
        }
        memory.copyTo(storage, offset, length > INLINE_BYTES ? dataOffset(length) : at + INLINE, length);
        skip();
        return length;
    }

    private int dataOffset(int length) {
        return layout.dataOffset(layout.place(position, length));
    }

    /** Returns the ticket of the frame's writer. */
    public int ticket() {
        return RingLayout.high(control);
    }

    public int kind() {
        return ((int) control >>> KIND_SHIFT) & KIND_MASK;
    }

    /** Returns the first of the frame's words. */
    public long firstWord() {
        return ring.getLong(at + WORD_A);
    }

    public boolean isWellFormed() {
        return (int) control >>> LENGTH_SHIFT <= layout.maxPayload();
    }

    /** Hands a well-formed frame to a sink, and moves on. */
    public void deliver(FrameSink sink) {
        int length = (int) control >>> LENGTH_SHIFT;
        int payloadAt = length > INLINE_BYTES ? dataOffset(length) : at + INLINE;
        sink.onFrame(
                kind(),
                firstWord(),
                ring.getLong(at + WORD_B),
                ring.getLong(at + WORD_C),
                memory.segment,
                payloadAt,
                length);
        skip();
    }

    /** What follows a frame waits until there is no other, or the next is skipped. The stores of an answer would queue behind it. */
    public void skip() {
        if (untidy && isReleaseDue()) {
            release();
        }
        int length = (int) control >>> LENGTH_SHIFT;
        if (length > INLINE_BYTES && isWellFormed()) {
            position = layout.place(position, length) + RingLayout.padded(length);
        }
        slot++;
        at = FIRST_SLOT + (slot & (slots - 1)) * Words.CACHE_LINE;
        lap = ((slot >>> lapShift) + 1) & LAP_MASK;
        untidy = position != takenPosition || slot - releasedSlot > slots >> BATCH_SHIFT;
    }

    private void tidy() {
        untidy = false;
        takeLines();
        if (isReleaseDue()) {
            release();
        }
    }

    private void takeLines() {
        while (takenPosition != position) {
            int bytes = Math.min(position - takenPosition, layout.untilWrap(takenPosition));
            memory.takeLines(layout.dataOffset(takenPosition), bytes);
            takenPosition += bytes;
        }
    }

    private boolean isReleaseDue() {
        return slot - releasedSlot > slots >> BATCH_SHIFT || position - releasedPosition >= dataBytes >> BATCH_SHIFT;
    }

    private void release() {
        takeLines();
        releasedSlot = slot;
        releasedPosition = position;
        VarHandle.releaseFence();
        ring.putLong(HEAD, RingLayout.pack(position, slot));
    }

    /** Returns the word of the lock, which is 0 while no writer holds the ring. */
    long holder() {
        return Words.getAcquire(memory.segment, LOCK);
    }

    int slot() {
        return slot;
    }

    /** The fence pairs with the lock: a writer either sees this, or is seen by a later call of {@link #holder}. */
    void setRetired(boolean retired) {
        Words.setRelease(memory.segment, RETIRED, retired ? 1 : 0);
        VarHandle.fullFence();
    }

    /** Frees the ring if a process has died while holding it, once all that it wrote has been read. */
    void reclaimFromDead() {
        long holder = holder();
        int process = RingLayout.high(holder);
        // The lock is read again since the process may have let go of it before it died.
        if (process != 0 && !Processes.isAlive(process) && holder() == holder && !hasFrame()) {
            release();
            ring.putLong(TAIL, RingLayout.pack(position, slot));
            Words.setRelease(memory.segment, LOCK, 0);
        }
    }
}
