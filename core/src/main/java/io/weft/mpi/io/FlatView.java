package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Datatype;

/** A flattened view. It turns positions, which count the bytes that the view shows, into file offsets and back. */
final class FlatView {
    final View view;

    /** Whether the pattern shows some bytes twice, which the standard allows only for reading. */
    final boolean repeatsBytes;

    /** Whether it does so, or reaches into the next copy of the pattern. */
    final boolean overlaps;

    private final Datatype pattern;
    private final boolean gapless;

    FlatView(View view) {
        this.view = view;
        this.pattern = view.pattern();
        Order order = new Order();
        pattern.forEachRun(0, pattern.byteSize(), order);
        this.gapless = order.runs == 1 && pattern.byteSize() == pattern.extent();
        this.repeatsBytes = order.overlaps;
        this.overlaps = order.overlaps || pattern.trueExtent() > pattern.extent();
        if (pattern.byteSize() > 0 && pattern.extent() <= 0) {
            throw new WeftException(ErrorClass.TYPE, "a view whose pattern has an extent of " + pattern.extent());
        }
    }

    private static final class Order implements Datatype.RunVisitor {
        private long start;
        private long end;
        private long runs;
        private boolean overlaps;

        @Override
        public void visit(long offset, long bytes) {
            if (offset < start) {
                throw new WeftException(
                        ErrorClass.TYPE, "a view whose pattern goes back from byte " + start + " to " + offset);
            }
            overlaps |= offset < end;
            start = offset;
            end = offset + bytes;
            runs++;
        }
    }

    /** Returns the position of an offset in items, for an access of so many bytes. */
    long position(long items, long bytes) {
        if (bytes > 0 && pattern.byteSize() == 0) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "an access of " + bytes + " bytes through a view that shows none");
        }
        double reach = ((double) items * view.item().byteSize() + bytes)
                / Math.max(1, pattern.byteSize())
                * Math.max(1, pattern.extent());
        if (items < 0 || reach + view.displacement() > Long.MAX_VALUE / 2.0) {
            throw new WeftException(ErrorClass.ARGUMENT, "offset " + items + " lies outside any file");
        }
        return items * view.item().byteSize();
    }

    FileRanges runs(long position, long bytes) {
        FileRanges runs = new FileRanges();
        if (gapless) {
            runs.add(view.displacement() + pattern.trueLowerBound() + position, bytes);
        } else {
            pattern.forEachRun(position, bytes, (offset, length) -> runs.add(view.displacement() + offset, length));
        }
        return runs;
    }

    long offset(long position) {
        return pattern.byteSize() == 0 ? view.displacement() : runs(position, 1).offset(0);
    }

    /** Returns the first of a range of positions that lies at or after an offset, or else the end of the range. */
    long firstFrom(long offset, long from, long to) {
        if (from == to || offset(to - 1) < offset) {
            return to;
        }
        long low = from;
        long high = to - 1;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (offset(middle) < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns how many items begin within a file of a size. */
    long itemsIn(long fileBytes) {
        long bound = pattern.byteSize() == 0 ? 0 : (fileBytes / pattern.extent() + 1) * pattern.byteSize();
        return Math.ceilDiv(firstFrom(fileBytes, 0, bound), view.item().byteSize());
    }
}
