package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The calls that work out counts, and return values and arrays. */
class InferenceTest extends Suite {
    private record Item(int from, double weight) {}

    /** Rank 1 has nothing, and rank 2 has enough for a rendezvous. */
    private static int[] partOf(int rank) {
        return IntStream.range(0, rank == 1 ? 0 : rank == 2 ? 40_000 : rank + 3)
                .map(i -> 100_000 * rank + i)
                .toArray();
    }

    private static int[] allParts(int ranks) {
        return IntStream.range(0, ranks)
                .flatMap(rank -> IntStream.of(partOf(rank)))
                .toArray();
    }

    private static Item[] items(int[] numbers) {
        return IntStream.of(numbers).mapToObj(i -> new Item(i, i / 4.0)).toArray(Item[]::new);
    }

    private static void assertSame(Object[] got, Object[] expected) {
        assertThat(Arrays.mismatch(got, expected)).isEqualTo(-1);
    }

    @MpiTest(ranks = {1, 4})
    void unevenArraysAreGatheredAndScattered(Communicator world) {
        int root = world.size() - 1;
        int[] own = partOf(world.rank());
        int[] all = allParts(world.size());
        int[] atRoot = world.rank() == root ? all : new int[0];
        assertThat(world.gatherArrays(own, root)).isEqualTo(atRoot);
        assertThat(world.allGatherArrays(own)).isEqualTo(all);
        assertSame(world.gatherArrays(items(own), root), items(atRoot));
        assertSame(world.allGatherArrays(items(own)), items(all));

        Blocks blocks = Blocks.of(world.allGather(own.length));
        assertThat(world.scatterArrays(atRoot, world.rank() == root ? blocks : null, root))
                .isEqualTo(own);
        assertSame(world.scatterArrays(items(atRoot), blocks, root), items(own));
        char[] share = world.scatterArrays(world.rank() == 0 ? "warps".toCharArray() : new char[0], 0);
        assertThat(new String(share))
                .isEqualTo(world.size() == 1 ? "warps" : new String[] {"wa", "r", "p", "s"}[world.rank()]);
        assertThat(world.allGatherArrays(new boolean[0])).isEmpty();
    }

    @MpiTest(ranks = {1, 4})
    void elementsReachTheirRanksInOrder(Communicator world) {
        int size = world.size();
        int[] own = partOf(world.rank());
        int[] expected = IntStream.of(allParts(size))
                .filter(i -> i % 7 % size == world.rank())
                .toArray();
        assertThat(world.redistribute(own, i -> own[i] % 7 % size)).isEqualTo(expected);
        assertSame(world.redistribute(items(own), i -> own[i] % 7 % size), items(expected));

        // The blocks lie in reverse order, and that of rank r has r elements.
        Blocks sent = Blocks.of(
                LongStream.range(0, size).toArray(),
                LongStream.range(0, size).map(rank -> 10 * (size - 1 - rank)).toArray());
        long[] data = LongStream.range(0, 10L * size)
                .map(i -> 100L * world.rank() + i)
                .toArray();
        assertThat(world.allToAllArrays(data, sent))
                .isEqualTo(LongStream.range(0, size)
                        .flatMap(from -> LongStream.range(0, world.rank())
                                .map(i -> 100 * from + 10L * (size - 1 - world.rank()) + i))
                        .toArray());
    }

    @MpiTest(ranks = {1, 4})
    void elementsAreGatheredByTheirIndex(Communicator world) {
        int[] own = partOf(world.rank());
        int[] all = allParts(world.size());
        Blocks blocks = Blocks.of(world.allGather(own.length));
        long[] indices = LongStream.concat(
                        LongStream.of(all.length - 1, 0, 0),
                        new Random(world.rank()).longs(50L * world.rank(), 0, all.length))
                .toArray();
        int[] expected = LongStream.of(indices).mapToInt(i -> all[(int) i]).toArray();
        assertThat(world.gatherByIndex(own, blocks, indices)).isEqualTo(expected);
        assertSame(world.gatherByIndex(items(own), blocks, indices), items(expected));
    }

    @MpiTest(ranks = {1, 4})
    void singleValuesAreReturned(Communicator world) {
        int rank = world.rank();
        int size = world.size();
        int total = size * (size + 1) / 2;
        assertThat(world.reduce(rank + 1, Op.SUM, size - 1)).isEqualTo(rank == size - 1 ? total : rank + 1);
        assertThat(world.reduce((1L << 40) + rank, Op.MAX, 0)).isEqualTo((1L << 40) + (rank == 0 ? size - 1 : rank));
        assertThat(world.reduce(0.5, Op.SUM, 0)).isEqualTo(rank == 0 ? size / 2.0 : 0.5);
        assertThat(world.scan(rank + 1, Op.SUM)).isEqualTo((rank + 1) * (rank + 2) / 2);
        assertThat(world.scan(rank + 1L, Op.ofLongs((left, _) -> left))).isEqualTo(1);
        assertThat(world.scan(0.5, Op.PRODUCT)).isEqualTo(1.0 / (2 << rank));
        assertThat(world.exclusiveScan(rank + 1, Op.SUM)).isEqualTo(rank * (rank + 1) / 2);
        assertThat(world.exclusiveScan(2.0, Op.PRODUCT)).isEqualTo(1 << rank);
        assertThat(world.exclusiveScan(7L, Op.MIN)).isEqualTo(rank == 0 ? Long.MAX_VALUE : 7);
        assertThat(world.exclusiveScan(7, Op.MAX)).isEqualTo(rank == 0 ? Integer.MIN_VALUE : 7);
        assertThat(world.exclusiveScan(7, Op.BIT_AND)).isEqualTo(rank == 0 ? -1 : 7);
        assertThat(world.allGather(rank)).isEqualTo(IntStream.range(0, size).toArray());
        assertThat(world.allGather((long) rank))
                .isEqualTo(LongStream.range(0, size).toArray());
        assertThat(world.allGather(rank / 2.0))
                .isEqualTo(IntStream.range(0, size).mapToDouble(i -> i / 2.0).toArray());
    }

    @MpiTest(ranks = 4)
    void neighborsComeFromArrays(Communicator world) {
        int rank = world.rank();
        try (Communicator ring = world.withNeighbors(new int[] {previous(world)}, new int[] {next(world)})) {
            assertThat(ring.neighborAllToAllArrays(partOf(rank), Blocks.of(partOf(rank).length)))
                    .isEqualTo(partOf(previous(world)));
        }
        try (Communicator ring = world.withNeighbors(new int[] {previous(world), next(world)})) {
            assertSame(
                    ring.neighborAllToAllArrays(items(new int[] {rank, 10 + rank, 20 + rank}), Blocks.of(1, 2)),
                    items(new int[] {10 + previous(world), 20 + previous(world), next(world)}));
        }
        try (Communicator line = world.withGrid(new int[] {4}, new boolean[1]).orElseThrow()) {
            assertThat(line.neighborAllToAllArrays(new int[] {rank, rank}, Blocks.of(1, 1)))
                    .isEqualTo(IntStream.of(rank - 1, rank + 1)
                            .filter(other -> other >= 0 && other < 4)
                            .toArray());
        }
    }

    @MpiTest(ranks = 2)
    void badArgumentsSendNothing(Communicator world) {
        int[] two = new int[2];
        assertFails(ErrorClass.BUFFER, () -> world.allGatherArrays(new String[1]), "String[]");
        assertFails(ErrorClass.ROOT, () -> world.gatherArrays(two, 2), "gatherArrays");
        assertFails(ErrorClass.ARGUMENT, () -> world.allToAllArrays(two, Blocks.of(2)), "2 ranks with 1 blocks");
        assertFails(
                ErrorClass.COUNT, () -> world.allToAllArrays(two, Blocks.of(2, 1)), "3 elements from an array of 2");
        assertFails(ErrorClass.RANK, () -> world.redistribute(two, i -> 2 * i), "element 1 to rank 2");
        assertFails(ErrorClass.ARGUMENT, () -> world.gatherByIndex(two, Blocks.of(2, 2), new long[] {4}), "index 4");
        assertFails(ErrorClass.COUNT, () -> world.gatherByIndex(two, Blocks.of(3, 3), new long[0]), "block holds 3");
        assertFails(ErrorClass.TOPOLOGY, () -> world.neighborAllToAllArrays(two, Blocks.of()), "no topology");
        assertFails(ErrorClass.RANK, () -> world.withNeighbors(new int[] {Mpi.PROC_NULL}), "cannot take");
        assertFails(ErrorClass.OPERATION, () -> world.exclusiveScan(1, Op.ofInts(Math::max)), "identity");
        assertFails(ErrorClass.ARGUMENT, () -> world.async(_ -> world.allGatherArrays(two)), "inside async");
        assertFails(ErrorClass.ARGUMENT, () -> world.async(_ -> world.scan(1, Op.SUM)), "inside async");
        Object unlike = world.rank() == 0 ? new long[1] : new double[1];
        assertFails(ErrorClass.TYPE, () -> world.gatherArrays(unlike, 0), "the types differ");
        assertFails(ErrorClass.TYPE, () -> world.redistribute(unlike, _ -> 0), "the types differ");
        int[] one = {world.rank() == 0 ? 5 : 0};
        world.broadcast(Buf.of(one), 0);
        assertThat(one).containsExactly(5);
    }

    @Test
    void eachIndexHasItsOwner() {
        Blocks blocks = Blocks.of(0, 2, 0, 0, 1, 3, 0);
        assertThat(IntStream.range(0, 6).map(blocks::ownerOf)).containsExactly(1, 1, 4, 5, 5, 5);
        assertThat(blocks.indices(5)).containsExactly(3L, 4L, 5L);
        assertFails(ErrorClass.ARGUMENT, () -> blocks.ownerOf(6), "index 6");
        assertFails(ErrorClass.ARGUMENT, () -> blocks.ownerOf(-1), "index -1");
        assertFails(ErrorClass.ARGUMENT, () -> Blocks.of().ownerOf(0), "index 0");
        Blocks apart = Blocks.of(new long[] {2, 2}, new long[] {5, 0});
        assertThat(IntStream.of(0, 1, 5, 6).map(apart::ownerOf)).containsExactly(1, 1, 0, 0);
        assertFails(ErrorClass.ARGUMENT, () -> apart.ownerOf(2), "index 2");
    }
}
