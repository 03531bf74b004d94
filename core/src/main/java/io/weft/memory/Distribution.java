package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.List;
import java.util.stream.LongStream;

/** How one dimension of an array is shared among the ranks along one dimension of a grid. See {@link Datatype#distributed}. */
public final class Distribution {
    private final long size;
    private final int ranks;
    private final long blockLength;

    private Distribution(long size, int ranks, long blockLength) {
        if (size < 1 || ranks < 1 || blockLength < 1) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    "cannot share " + size + " items among " + ranks + " ranks in blocks of " + blockLength);
        }
        this.size = size;
        this.ranks = ranks;
        this.blockLength = blockLength;
    }

    /** Leaves a dimension whole. */
    public static Distribution none(long size) {
        return new Distribution(size, 1, size);
    }

    /** Gives each rank one block, as short as will do. */
    public static Distribution block(long size, int ranks) {
        return new Distribution(size, ranks, Math.ceilDiv(size, Math.max(1, ranks)));
    }

    /** Deals blocks of a length to the ranks in turn. With blocks so long that one round is enough, this is MPI's block form. */
    public static Distribution cyclic(long size, int ranks, long blockLength) {
        return new Distribution(size, ranks, blockLength);
    }

    int ranks() {
        return ranks;
    }

    LongStream numbers() {
        return LongStream.of(size, ranks, blockLength);
    }

    /** Returns the share of the rank at a coordinate, with the extent of the whole dimension. */
    TypeMap share(int coordinate, TypeMap item) {
        long whole = Math.multiplyExact(size, item.extent());
        long period = Math.multiplyExact(blockLength, ranks);
        long first = coordinate * blockLength;
        long fullBlocks = Math.max(0, Math.floorDiv(size - first - blockLength, period) + 1);
        long rest = first + fullBlocks * period;
        TypeMap.Block full =
                new TypeMap.Block(first * item.extent(), fullBlocks, period * item.extent(), item.times(blockLength));
        return TypeMap.of(List.of(full, item.block(rest * item.extent(), Math.max(0, size - rest))))
                .resized(0, whole);
    }
}
