package io.weft.internal.datatype;

import java.util.ArrayList;
import java.util.List;

/**
 * Where the bytes of a datatype lie, in the order in which they travel. Neighboring bytes are merged into runs and
 * repetitions stay loops, so a shape is about as small as the calls that made its type. A walk can begin at any
 * position, which is what lets a message be packed piece by piece with no state.
 */
public sealed interface Shape {
    Shape EMPTY = new Run(0, 0);

    /** Is shown the bytes of a walk: {@code count} runs of one length, each a stride after the one before. */
    @FunctionalInterface
    interface Visitor {
        void visit(long offset, long length, long count, long stride);
    }

    long size();

    Shape shifted(long bytes);

    /** Returns a divisor of the distances between the starts of the runs, or 0 if there is one run. */
    long period();

    /** Returns a length that no run exceeds. */
    long width();

    /** Walks over {@code length} bytes from a position on, which must lie within the size. */
    void walk(long origin, long position, long length, Visitor visitor);

    static Shape repeat(long count, long stride, Shape item) {
        if (count == 0 || item.size() == 0) {
            return EMPTY;
        }
        if (count == 1) {
            return item;
        }
        if (item instanceof Run run && stride == run.size) {
            return new Run(run.offset, count * run.size);
        }
        if (item instanceof Repeat inner && stride == inner.count * inner.stride) {
            return repeat(count * inner.count, inner.stride, inner.item);
        }
        return new Repeat(count, stride, item, count * item.size());
    }

    static Shape sequence(List<Shape> parts) {
        List<Shape> merged = new ArrayList<>();
        for (Shape part : parts) {
            if (!merged.isEmpty()
                    && merged.getLast() instanceof Run last
                    && part instanceof Run next
                    && last.offset + last.size == next.offset) {
                merged.set(merged.size() - 1, new Run(last.offset, last.size + next.size));
            } else if (part.size() > 0) {
                merged.add(part);
            }
        }
        if (merged.size() <= 1) {
            return merged.isEmpty() ? EMPTY : merged.getFirst();
        }
        long[] starts = new long[merged.size() + 1];
        for (int i = 0; i < merged.size(); i++) {
            starts[i + 1] = starts[i] + merged.get(i).size();
        }
        return new Sequence(0, merged, starts);
    }

    /** Bytes that lie side by side. */
    record Run(long offset, long size) implements Shape {
        @Override
        public Shape shifted(long bytes) {
            return new Run(offset + bytes, size);
        }

        @Override
        public long period() {
            return 0;
        }

        @Override
        public long width() {
            return size;
        }

        @Override
        public void walk(long origin, long position, long length, Visitor visitor) {
            visitor.visit(origin + offset + position, length, 1, 0);
        }
    }

    /** One shape at equal distances. */
    record Repeat(long count, long stride, Shape item, long size) implements Shape {
        @Override
        public Shape shifted(long bytes) {
            return new Repeat(count, stride, item.shifted(bytes), size);
        }

        @Override
        public long period() {
            return Bounds.greatestCommonDivisor(stride, item.period());
        }

        @Override
        public long width() {
            return item.width();
        }

        @Override
        public void walk(long origin, long position, long length, Visitor visitor) {
            long each = item.size();
            long index = position / each;
            long within = position - index * each;
            for (long left = length; left > 0; within = 0) {
                if (within == 0 && left >= each && item instanceof Run run) {
                    long whole = left / each;
                    visitor.visit(origin + index * stride + run.offset, each, whole, stride);
                    index += whole;
                    left -= whole * each;
                } else {
                    long part = Math.min(each - within, left);
                    item.walk(origin + index++ * stride, within, part, visitor);
                    left -= part;
                }
            }
        }
    }

    /** Shapes that follow each other. Part i begins at position {@code starts[i]}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Sequence(long offset, List<Shape> parts, long[] starts) implements Shape {
        @Override
        public long size() {
            return starts[parts.size()];
        }

        @Override
        public Shape shifted(long bytes) {
            return new Sequence(offset + bytes, parts, starts);
        }

        @Override
        public long period() {
            return 1;
        }

        @Override
        public long width() {
            return size();
        }

        @Override
        public void walk(long origin, long position, long length, Visitor visitor) {
            long end = position + length;
            for (int index = JoinedStorage.indexAt(starts, position); position < end; position = starts[++index]) {
                parts.get(index)
                        .walk(
                                origin + offset,
                                position - starts[index],
                                Math.min(starts[index + 1], end) - position,
                                visitor);
            }
        }
    }
}
