package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.junit.MpiTransports;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** MIN_LOCATION and MAX_LOCATION on each type of pair, with and without gaps, in both byte orders. */
@MpiTransports({"shm", "tcp"})
class PairReductionTest {
    private static final int RANKS = 3;

    private record Pair(Datatype type, ElementType value, ElementType location) {}

    private static final List<Pair> PAIRS = List.of(
            new Pair(Datatype.SHORT_INT, ElementType.SHORT, ElementType.INT),
            new Pair(Datatype.INT_INT, ElementType.INT, ElementType.INT),
            new Pair(Datatype.LONG_INT, ElementType.LONG, ElementType.INT),
            new Pair(Datatype.FLOAT_INT, ElementType.FLOAT, ElementType.INT),
            new Pair(Datatype.DOUBLE_INT, ElementType.DOUBLE, ElementType.INT),
            new Pair(Datatype.SHORT_SHORT, ElementType.SHORT, ElementType.SHORT),
            new Pair(Datatype.LONG_LONG, ElementType.LONG, ElementType.LONG),
            new Pair(Datatype.FLOAT_FLOAT, ElementType.FLOAT, ElementType.FLOAT),
            new Pair(Datatype.DOUBLE_DOUBLE, ElementType.DOUBLE, ElementType.DOUBLE));

    private record Layout(Pair pair, int gap, ByteOrder order, int count) {
        /** Makes pairs of which each is that of some rank. */
        ByteBuffer make(IntUnaryOperator rankOfPair) {
            int extent = (int) pair.type.extent() + gap;
            ByteBuffer memory = ByteBuffer.allocateDirect(count * extent).order(order);
            int second = Math.max(pair.value.byteSize(), pair.location.byteSize());
            for (int i = 0; i < count; i++) {
                put(memory, i * extent, pair.value, value(rankOfPair.applyAsInt(i), i));
                put(memory, i * extent + second, pair.location, location(rankOfPair.applyAsInt(i), i));
            }
            return memory;
        }

        Datatype item() {
            return gap == 0 ? pair.type : pair.type.resized(0, pair.type.extent() + gap);
        }

        Buf view(ByteBuffer memory) {
            return Buf.of(memory).as(item(), count);
        }

        ByteBuffer expected(Op op) {
            int sign = op.equals(Op.MIN_LOCATION) ? 1 : -1;
            return make(i -> IntStream.range(0, RANKS)
                    .boxed()
                    .min(Comparator.<Integer>comparingInt(rank -> sign * value(rank, i))
                            .thenComparingInt(rank -> location(rank, i)))
                    .orElseThrow());
        }
    }

    private static List<Layout> layouts() {
        List<Layout> layouts = new ArrayList<>();
        for (Pair pair : PAIRS) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                layouts.add(new Layout(pair, 0, order, 1));
                layouts.add(new Layout(pair, 0, order, 40));
                layouts.add(new Layout(pair, 3, order, 700));
            }
        }
        return layouts;
    }

    /** There are ties, and values that compare otherwise if their bytes are swapped. */
    private static int value(int rank, int index) {
        return 129 * new SplittableRandom(RANKS * (long) index + rank).nextInt(-2, 3);
    }

    private static int location(int rank, int index) {
        return 255 * ((rank + index) % RANKS - 1);
    }

    private static void put(ByteBuffer memory, int at, ElementType type, int number) {
        switch (type) {
            case SHORT -> memory.putShort(at, (short) number);
            case INT -> memory.putInt(at, number);
            case LONG -> memory.putLong(at, number);
            case FLOAT -> memory.putFloat(at, number);
            default -> memory.putDouble(at, number);
        }
    }

    @MpiTest(ranks = RANKS)
    void anAllReduceFindsTheExtremeAndItsLowestLocation(Communicator world) {
        for (Layout layout : layouts()) {
            for (Op op : List.of(Op.MIN_LOCATION, Op.MAX_LOCATION)) {
                ByteBuffer memory = layout.make(_ -> world.rank());
                world.allReduce(layout.view(memory), op);
                assertThat(memory.mismatch(layout.expected(op)))
                        .as("%s of %s", op, layout)
                        .isEqualTo(-1);
            }
        }
    }

    @MpiTest(ranks = RANKS)
    void anAccumulateFindsTheExtremeAndItsLowestLocation(Communicator world) {
        try (Window window = Window.allocate(world, 1 << 14, 1)) {
            window.fence();
            for (Layout layout : layouts()) {
                for (Op op : List.of(Op.MIN_LOCATION, Op.MAX_LOCATION)) {
                    ByteBuffer memory = layout.make(_ -> world.rank());
                    Target target = Target.at(0, 0).as(layout.item(), layout.count);
                    if (world.rank() == 0) {
                        window.put(layout.view(memory), target);
                    }
                    window.fence();
                    window.accumulate(layout.view(memory), target, op);
                    window.fence();
                    window.get(layout.view(memory), target);
                    window.fence();
                    assertThat(memory.mismatch(layout.expected(op)))
                            .as("%s of %s", op, layout)
                            .isEqualTo(-1);
                }
            }
        }
    }
}
