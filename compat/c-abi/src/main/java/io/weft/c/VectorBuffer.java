package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.Blocks;
import java.util.List;
import java.util.stream.IntStream;

/** A buffer with a count and a displacement for each rank. */
record VectorBuffer(long address, Cell counts, Cell displacements, long type) {
    /** The items from the first block to the last, and where the blocks lie among them. */
    record View(Buf buffer, Blocks blocks) {}

    boolean isInPlace() {
        return address == Abi.IN_PLACE;
    }

    /** A displacement may be negative, and that of an empty block anything. */
    View view(int ranks) {
        if (ranks == 0) {
            return new View(Buf.EMPTY, Blocks.of());
        }
        long[] sizes = counts.longs(ranks);
        long[] places = displacements.longs(ranks);
        long first = Long.MAX_VALUE;
        for (int rank = 0; rank < ranks; rank++) {
            first = sizes[rank] == 0 ? first : Math.min(first, places[rank]);
        }
        for (int rank = 0; rank < ranks; rank++) {
            places[rank] = sizes[rank] == 0 ? 0 : places[rank] - first;
        }
        Blocks blocks = Blocks.of(sizes, places);
        Type items = Type.of(type);
        return new View(items.at(address + first * items.datatype.extent(), blocks.extent()), blocks);
    }

    /** Serves the functions in which each block has a datatype of its own, and a displacement in bytes. */
    List<Buf> parts(int ranks) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> counts.get(rank) == 0
                        ? Buf.EMPTY
                        : Type.of(Cell.ofLongs(type).get(rank)).at(address + displacements.get(rank), counts.get(rank)))
                .toList();
    }
}
