package mpi;

import io.weft.memory.Buf;
import io.weft.mpi.Blocks;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A buffer with a block for each rank. It is read only where the collective needs it. */
record BlockBuffer(Region all, boolean even, Supplier<Blocks> blocks) {
    static BlockBuffer equal(Region one, int ranks) {
        return new BlockBuffer(one, true, () -> Blocks.even((long) one.count() * ranks, ranks));
    }

    static BlockBuffer of(Region start, int[] counts, int[] displacements, int ranks) {
        return new BlockBuffer(
                start,
                false,
                () -> Blocks.of(Datatype.longs(counts, ranks, 1), Datatype.longs(displacements, ranks, 1)));
    }

    Buf memory() {
        return all.part(0, blocks.get().extent()).memory();
    }

    List<Object[]> objects(int ranks) {
        return regions(ranks).stream().map(Region::objects).toList();
    }

    void store(List<Object[]> objects) {
        List<Region> regions = regions(objects.size());
        IntStream.range(0, regions.size()).forEach(rank -> regions.get(rank).store(objects.get(rank)));
    }

    private List<Region> regions(int ranks) {
        Blocks known = blocks.get();
        return IntStream.range(0, ranks)
                .mapToObj(rank -> all.part(known.offset(rank), known.count(rank)))
                .toList();
    }
}
