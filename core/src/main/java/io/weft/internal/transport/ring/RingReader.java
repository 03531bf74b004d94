package io.weft.internal.transport.ring;

import io.weft.internal.transport.FrameSink;
import io.weft.internal.util.Machine;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The one reader's side of a ring: {@link #hasFrame}, then {@link #deliver} or {@link #skip}. */
public final class RingReader {
    /** Room is returned after this share of the ring, so that the writer seldom has to fetch the head's line. */
    private static final int BATCH_SHIFT = 3;

    private final MemorySegment ring;
    private final RingLayout layout;
    private long control;
    private int slot;

    /** Where the slot lies, and its lap. They are kept since an idle rank asks for them all the time. */
    private long at;

    private int lap;

    private int position;
    private int takenPosition;
    private boolean untidy;
    private int releasedSlot;
    private int releasedPosition;

    public RingReader(MemorySegment ring, RingLayout layout) {
        this.ring = ring;
        this.layout = layout;
        this.at = layout.slotOffset(0);
        this.lap = layout.lap(0);
    }

    public boolean hasFrame() {
        control = Words.getAcquire(ring, at);
        if (RingLayout.isOfLap(control, lap)) {
            return true;
        }
        if (untidy) {
            tidy();
        }
        return false;
    }

    /** Returns the ticket of the frame's writer. */
    public int ticket() {
        return RingLayout.high(control);
    }

    public int kind() {
        return RingLayout.kind(control);
    }

    /** Returns the first of the frame's words. */
    public long firstWord() {
        return Words.get(ring, at + RingLayout.WORD_A);
    }

    public boolean isWellFormed() {
        return RingLayout.length(control) <= layout.maxPayload();
    }

    /** Hands a well-formed frame to a sink, and moves on. */
    public void deliver(FrameSink sink) {

        int length = RingLayout.length(control);
        long payloadAt = length > RingLayout.INLINE_BYTES
                ? layout.dataOffset(layout.place(position, length))
                : at + RingLayout.INLINE;
        long a = Words.get(ring, at + RingLayout.WORD_A);
        long b = Words.get(ring, at + RingLayout.WORD_B);
        long c = Words.get(ring, at + RingLayout.WORD_C);
        sink.onFrame(kind(), a, b, c, ring, payloadAt, length);
        skip();
    }

    public void skip() {
        releaseIfDue();
        int length = RingLayout.length(control);
        if (length > RingLayout.INLINE_BYTES && isWellFormed()) {
            position = layout.place(position, length) + RingLayout.padded(length);
        }
        slot++;
        at = layout.slotOffset(slot);
        lap = layout.lap(slot);
        untidy = true;
    }

    /** What follows a frame waits until there is no other, since the stores of an answer would queue behind these. */
    private void tidy() {
        untidy = false;
        takeLines();
        releaseIfDue();
    }

    private void takeLines() {
        while (takenPosition != position) {
            int bytes = Math.min(position - takenPosition, layout.untilWrap(takenPosition));
            Words.takeLines(ring, layout.dataOffset(takenPosition), bytes);
            takenPosition += bytes;
        }
    }

    private void releaseIfDue() {
        if (slot - releasedSlot > layout.slots() >> BATCH_SHIFT
                || position - releasedPosition >= layout.dataBytes() >> BATCH_SHIFT) {
            release();
        }
    }

    private void release() {
        takeLines();
        releasedSlot = slot;
        releasedPosition = position;
        Words.setRelease(ring, RingLayout.HEAD, RingLayout.pack(position, slot));
    }

    /** Returns the word of the lock, which is 0 while no writer holds the ring. */
    long holder() {
        return Words.getAcquire(ring, RingLayout.LOCK);
    }

    int slot() {
        return slot;
    }

    /** The fence pairs with the lock: a writer either sees this, or is seen by a later call of {@link #holder}. */
    void setRetired(boolean retired) {
        Words.setRelease(ring, RingLayout.RETIRED, retired ? 1 : 0);
        VarHandle.fullFence();
    }

    /** Frees the ring if a process has died while holding it, once all that it wrote has been read. */
    void reclaimFromDead() {
        long holder = holder();
        int process = RingLayout.high(holder);
        // The lock is read again since the process may have let go of it before it died.
        if (process != 0 && !Machine.isAlive(process) && holder() == holder && !hasFrame()) {
            release();
            Words.set(ring, RingLayout.TAIL, RingLayout.pack(position, slot));
            Words.setRelease(ring, RingLayout.LOCK, 0);
        }
    }
}
