package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class CollectivesTest extends Suite {
    private static final List<Consumer<Trial>> CALLS = List.of(
            Trial::barrier,
            Trial::broadcast,
            Trial::reduce,
            Trial::allReduce,
            Trial::scan,
            Trial::exclusiveScan,
            Trial::reduceScatter,
            Trial::gather,
            Trial::allGather,
            Trial::scatter,
            Trial::allToAll);

    @MpiTest(ranks = {1, 2, 4, 7})
    void collectivesInAnyOrderAgreeWithSerialCode(Communicator world) {
        Random order = new Random(world.size());
        for (int seed = 2; seed < 12; seed++) {
            Trial.repeat(
                    world, seed, trial -> CALLS.get(order.nextInt(CALLS.size())).accept(trial));
        }
    }

    @MpiTest(ranks = {2, 3, 10})
    void longBlocksAndShortOnesDoNotDisturbEachOther(Communicator world) {
        Random sizes = new Random(world.size());
        int rank = world.rank();
        int size = world.size();
        for (int round = 0; round < 40; round++) {
            int block = 1 + sizes.nextInt(round % 2 == 0 ? 40_000 / size : 4096 / size);
            long salt = (long) round << 40;
            long[] data = new long[block * size];
            long[] result = new long[data.length];
            long[] expected = new long[data.length];
            Arrays.setAll(data, i -> salt + (long) rank * data.length + i);
            if (sizes.nextBoolean()) {
                world.allToAll(Buf.of(data), Buf.of(result));
                Arrays.setAll(expected, i -> salt + (long) (i / block) * data.length + (long) rank * block + i % block);
            } else {
                world.allGather(Buf.of(data, 0, block), Buf.of(result));
                Arrays.setAll(expected, i -> salt + (long) (i / block) * data.length + i % block);
            }
            Data.assertSame("round " + round, result, expected);
        }
    }

    @MpiTest(ranks = 3)
    void aRootMayRunFarAheadOfTheOthers(Communicator world) {
        for (int i = 0; i < 2000; i++) {
            int[] value = {world.rank() == 0 ? i : -1};
            world.broadcast(value, 0);
            assertThat(value[0]).isEqualTo(i);
        }
        for (int i = 0; i < 2000; i++) {
            int[] value = {i};
            world.reduce(Buf.of(value), Op.SUM, 1);
            assertThat(value[0]).isEqualTo(world.rank() == 1 ? 3 * i : i);
        }
    }

    @MpiTest(ranks = 3)
    void singleValuesAndLambdasReduce(Communicator world) {
        int own = world.rank() + 2;
        assertThat(world.allReduce(own, Op.PRODUCT)).isEqualTo(24);
        assertThat(world.allReduce((long) own << 40, Op.MIN)).isEqualTo(2L << 40);
        assertThat(world.allReduce(own / 4.0, Op.MAX)).isEqualTo(1.0);
        assertThat(world.allReduce(own, Op.ofInts((left, _) -> left))).isEqualTo(2);
        assertThat(world.allReduce((double) own, Op.ofDoubles((_, right) -> right)))
                .isEqualTo(4.0);
        float[] values = {own, -own};
        world.allReduce(
                values, Op.ofArrays(float[].class, (left, right, count) -> System.arraycopy(left, 0, right, 0, count)));
        assertThat(values).containsExactly(2, -2);
    }

    @MpiTest(ranks = 3)
    void singleValuesAreBroadcast(Communicator world) {
        int own = world.rank();
        assertThat(List.of(
                        world.broadcast(own == 1, 1),
                        world.broadcast(own, 2),
                        world.broadcast((long) own << 40, 1),
                        world.broadcast(own / 4.0, 2)))
                .containsExactly(true, 2, 1L << 40, 0.5);
        assertFails(ErrorClass.ARGUMENT, () -> world.async(_ -> world.broadcast(own, 0)), "broadcast of a value");
        assertThat(List.of(world.allReduce(own == 1, Op.OR), world.allReduce(own == 1, Op.AND)))
                .containsExactly(true, false);
    }

    @MpiTest
    void aScatterOfRowsKeepsThemWhole(Communicator world) {
        Blocks rows = Blocks.of(new int[] {2, 1}).times(3);
        int[] own = new int[(int) rows.count(world.rank())];
        world.scatter(world.rank() == 0 ? Buf.of(IntStream.range(0, 9).toArray()) : Buf.EMPTY, rows, Buf.of(own), 0);
        assertThat(own).isEqualTo(world.rank() == 0 ? new int[] {0, 1, 2, 3, 4, 5} : new int[] {6, 7, 8});
    }

    @MpiTest(ranks = 3)
    void overlappingBuffersActAsIfTheInputWereCopied(Communicator world) {
        long[] memory = LongStream.range(0, 30_001).toArray();
        world.allReduce(Buf.of(memory, 0, 30_000), Buf.of(memory, 1, 30_000), Op.SUM);
        Data.assertSame(
                "the sums",
                memory,
                LongStream.range(0, 30_001).map(i -> 3 * Math.max(0, i - 1)).toArray());
    }

    @MpiTest
    void aLongMessageMovesWhileItsReceiverIsInACollective(Communicator world) {
        byte[] got = new byte[1_000_000];
        Request receive = world.rank() == 0 ? world.receiveAsync(got, 1, TAG) : null;
        if (receive == null) {
            world.send(Data.bytes(1, got.length), 0, TAG);
        }
        world.barrier();
        if (receive != null) {
            receive.await();
            Data.assertSame("the message", got, Data.bytes(1, got.length));
        }
    }
}
