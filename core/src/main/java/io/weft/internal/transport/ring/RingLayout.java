package io.weft.internal.transport.ring;

import io.weft.internal.util.Words;

/**
 * The layout of one ring: a queue of slots of one cache line each, and a queue of bytes for longer payloads.
 *
 * <pre>
 *    0  lock      process:32 | ticket:32 of the writer that holds the ring, or 0
 *    8  tail      the writers' cursor, kept here only while they take turns
 *   16  retired   not 0 while writers that take turns are to use another ring
 *  128  head      the reader's cursor, published in batches
 *  256  slots     control | a | b | c | 32 bytes of payload
 *       data      longer payloads, each in one piece that starts on a cache line
 *
 *  control = ticket:32 | length:20 | kind:8 | lap:4        cursor = data position:32 | slot number:32
 * </pre>
 *
 * The control word is written last. Its lap tells a new slot from the one that lay there before, so the reader never
 * writes to a slot. Both sides derive a payload's place from the lengths before it.
 *
 * @param slots a power of two, at least 2
 * @param dataBytes a power of two, at least 512
 */
public record RingLayout(int slots, int dataBytes) {
    /** Takes a send of 128 KiB while the receiver computes. */
    public static final RingLayout STANDARD = new RingLayout(256, 256 * 1024);

    static final int LOCK = 0;
    static final int TAIL = 8;
    static final int RETIRED = 16;
    static final int HEAD = Words.PADDING;
    static final int WORD_A = 8;
    static final int WORD_B = 16;
    static final int WORD_C = 24;
    static final int INLINE = 32;
    static final int INLINE_BYTES = 32;
    static final int FIRST_SLOT = 2 * Words.PADDING;

    static final int LAP_MASK = 0xF;
    static final int KIND_SHIFT = 4;
    static final int KIND_MASK = 0xFF;
    static final int LENGTH_SHIFT = 12;

    public long bytes() {
        return (long) dataStart() + dataBytes;
    }

    /** Leaves room for the longest frame even when the reader holds back a batch and the data must wrap. */
    public int maxPayload() {
        return dataBytes >> 2;
    }

    int dataOffset(int position) {
        return dataStart() + (position & (dataBytes - 1));
    }

    private int dataStart() {
        return FIRST_SLOT + slots * Words.CACHE_LINE;
    }

    /** Returns where a payload starts: at the position, or at the next wrap if it would not fit before that. */
    int place(int position, int length) {
        return length <= untilWrap(position) ? position : position + untilWrap(position);
    }

    int untilWrap(int position) {
        return dataBytes - (position & (dataBytes - 1));
    }

    static int padded(int length) {
        return (length + Words.CACHE_LINE - 1) & -Words.CACHE_LINE;
    }

    /** Returns the shift from a slot's number to its lap. Laps count from 1, so that zeroed memory is an empty ring. */
    int lapShift() {
        return Integer.numberOfTrailingZeros(slots);
    }

    static long pack(int high, int low) {
        return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    static int high(long word) {
        return (int) (word >>> Integer.SIZE);
    }
}
