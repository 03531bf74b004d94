package io.weft.internal.collective.schedule;

import org.jspecify.annotations.Nullable;

/** Where each member's block lies in a buffer, in bytes. Its owner reshapes it from call to call. */
public final class Partition {
    private long @Nullable [] counts;
    private long @Nullable [] offsets;
    private long unit;
    private long each;
    private long longer;
    private long limit;
    private boolean repeated;

    /** Blocks of one size, one after another. */
    public Partition uniform(long blockBytes) {
        return regular(blockBytes, 1, 0, Long.MAX_VALUE);
    }

    /** One block that stands for every member's. */
    public Partition repeated(long blockBytes) {
        uniform(blockBytes);
        repeated = true;
        return this;
    }

    /** Blocks of whole elements, one after another and as equal as can be. The very last element may be cut. */
    public Partition even(long totalBytes, int parts, int elementSize) {
        long elements = Math.ceilDiv(totalBytes, elementSize);
        return regular(elementSize, elements / parts, elements % parts, totalBytes);
    }

    /** Blocks of any size and place, given in elements. The arrays are kept. */
    public Partition irregular(long[] blockCounts, long[] blockOffsets, long extent, long elementSize) {
        // An empty block may claim to lie anywhere.
        limit = extent;
        repeated = false;
        counts = blockCounts;
        offsets = blockOffsets;
        unit = elementSize;
        return this;
    }

    private Partition regular(long unitBytes, long unitsEach, long withOneMore, long totalBytes) {
        counts = null;
        offsets = null;
        repeated = false;
        unit = unitBytes;
        each = unitsEach;
        longer = withOneMore;
        limit = totalBytes;
        return this;
    }

    /** Tells whether the blocks follow each other, in sizes that every member can work out. */
    public boolean isRegular() {
        return counts == null;
    }

    public long offset(int member) {
        if (repeated) {
            return 0;
        }
        return offsets != null
                ? unit * Math.min(offsets[member], limit)
                : Math.min(unit * (each * member + Math.min(member, longer)), limit);
    }

    public long bytes(int member) {
        if (repeated) {
            return unit;
        }
        return counts != null ? unit * counts[member] : offset(member + 1) - offset(member);
    }

    /** Returns the size of the blocks from {@code first} up to but without {@code end}. */
    public long bytes(int first, int end) {
        if (isRegular()) {
            return offset(end) - offset(first);
        }
        long sum = 0;
        for (int member = first; member < end; member++) {
            sum += bytes(member);
        }
        return sum;
    }
}
