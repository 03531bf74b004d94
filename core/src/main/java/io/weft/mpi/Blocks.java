package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Where each rank's block lies in the buffer of a collective, when the blocks differ: what MPI's "v" forms take. Counts
 * and offsets are in the elements of that buffer, or in its items if it has a datatype. It is immutable.
 */
public final class Blocks {
    final long[] counts;
    final long[] offsets;
    private final long extent;
    private final boolean consecutive;

    private Blocks(long[] counts, long[] offsets) {
        if (counts.length != offsets.length) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "there are " + counts.length + " counts but " + offsets.length + " offsets");
        }
        long end = 0;
        boolean following = true;
        for (int rank = 0; rank < counts.length; rank++) {
            if ((counts[rank] | offsets[rank] | (offsets[rank] + counts[rank])) < 0) {
                throw new WeftException(
                        ErrorClass.COUNT,
                        "the block of rank " + rank + " has count " + counts[rank] + " and offset " + offsets[rank]);
            }
            following &= offsets[rank] == end;
            end = counts[rank] == 0 ? end : Math.max(end, offsets[rank] + counts[rank]);
        }
        this.counts = counts;
        this.offsets = offsets;
        this.extent = end;
        this.consecutive = following;
    }

    /** Makes blocks that follow each other in rank order. */
    public static Blocks of(long... counts) {
        long[] offsets = new long[counts.length];
        for (int rank = 1; rank < counts.length; rank++) {
            offsets[rank] = offsets[rank - 1] + counts[rank - 1];
        }
        return new Blocks(counts.clone(), offsets);
    }

    /** Is {@link #of(long...)} for counts that are ints. */
    public static Blocks of(int[] counts) {
        return of(Arrays.stream(counts).asLongStream().toArray());
    }

    /** Makes blocks at any offsets. Blocks that are received into must not overlap. */
    public static Blocks of(long[] counts, long[] offsets) {
        return new Blocks(counts.clone(), offsets.clone());
    }

    /** Shares elements among ranks as evenly as can be. The first ranks get the larger blocks. */
    public static Blocks even(long total, int ranks) {
        if (ranks < 1) {
            throw new WeftException(ErrorClass.ARGUMENT, "cannot share among " + ranks + " ranks");
        }
        long[] counts = new long[ranks];
        Arrays.setAll(counts, rank -> Math.floorDiv(total, ranks) + (rank < Math.floorMod(total, ranks) ? 1 : 0));
        return of(counts);
    }

    /** Returns where the bytes of buffers lie once they are joined. */
    static Blocks ofBytes(List<Buf> parts) {
        return of(parts.stream().mapToLong(Buf::byteSize).toArray());
    }

    /** Returns these blocks of rows as blocks of elements, for rows of a width that lie one after another. */
    public Blocks times(int width) {
        if (width < 0 || (width > 0 && extent > Long.MAX_VALUE / width)) {
            throw new WeftException(ErrorClass.COUNT, extent + " rows of a width of " + width);
        }
        return new Blocks(scaled(counts, width), scaled(offsets, width));
    }

    private static long[] scaled(long[] numbers, int width) {
        return Arrays.stream(numbers).map(number -> number * width).toArray();
    }

    /** Returns the number of elements in a rank's block. */
    public long count(int rank) {
        return counts[rank];
    }

    /** Returns where a rank's block starts. */
    public long offset(int rank) {
        return offsets[rank];
    }

    /** Returns the indices of the elements in a rank's block. */
    public LongStream indices(int rank) {
        return LongStream.range(offsets[rank], offsets[rank] + counts[rank]);
    }

    /**
     * Returns the lowest rank whose block holds the element at an index. It takes logarithmic time if the blocks follow each other.
     *
     * @throws WeftException if no block holds it
     */
    public int ownerOf(long index) {
        for (int rank = consecutive ? lastStartingBy(index) : 0; rank < counts.length; rank++) {
            if (index >= offsets[rank] && index - offsets[rank] < counts[rank]) {
                return rank;
            }
        }
        throw new WeftException(ErrorClass.ARGUMENT, "no block holds index " + index + "; the blocks end at " + extent);
    }

    /** Empty blocks share their offset with the next one, so the search must find the last of equal offsets. */
    private int lastStartingBy(long index) {
        int low = 0;
        int high = offsets.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (offsets[middle] <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Returns the number of elements that a buffer needs to hold all the blocks. */
    public long extent() {
        return extent;
    }

    boolean overlap() {
        List<Integer> ordered = IntStream.range(0, counts.length)
                .filter(rank -> counts[rank] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> offsets[rank]))
                .toList();
        return IntStream.range(1, ordered.size())
                .anyMatch(i -> offsets[ordered.get(i - 1)] + counts[ordered.get(i - 1)] > offsets[ordered.get(i)]);
    }

    boolean followEachOther() {
        return consecutive;
    }
}
