package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import io.weft.mpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatatypeTest extends Suite {
    private static final Datatype NOTHING = Datatype.INT.contiguous(0);

    record Particle(int id, double mass, boolean charged, char kind) {}

    record Named(String name) {}

    @MpiTest(ranks = {1, 3})
    void anItemOfNoBytesIsNoBytesInEveryCall(Communicator world) {
        for (Buf empty : List.of(
                Buf.EMPTY.as(NOTHING, 1),
                Buf.EMPTY.as(Datatype.INT, 0),
                Buf.of(new int[1]).as(NOTHING, 9))) {
            Status status = world.sendReceive(empty, world.rank(), TAG, empty, world.rank(), TAG);
            assertThat(status.byteSize()).isZero();
            assertThat(status.count(NOTHING)).hasValue(0);
            assertThat(world.sendReceive(empty, next(world), TAG, empty, previous(world), TAG)
                            .byteSize())
                    .isZero();
            world.broadcast(empty, 0);
            world.reduce(empty, empty, Op.SUM, 0);
            world.allReduce(empty, empty, Op.SUM);
            world.scan(empty, empty, Op.SUM);
            world.gather(empty, Buf.EMPTY, 0);
            world.scatter(Buf.EMPTY, empty, 0);
            world.allGather(empty, Buf.EMPTY);
            world.async(calls -> calls.broadcast(empty, 0)).await();
            assertThat(Packing.pack(empty, Buf.EMPTY)).isZero();
        }
    }

    @MpiTest
    void itemsThatOverlapAreEachSentWhole(Communicator world) {
        Datatype sliding = Datatype.INT.contiguous(4).resized(0, Integer.BYTES);
        int[] got = new int[8];
        Buf data = Buf.of(IntStream.range(0, 8).toArray()).as(sliding, 2);
        world.sendReceive(data, next(world), TAG, Buf.of(got), previous(world), TAG);
        assertThat(got).containsExactly(0, 1, 2, 3, 1, 2, 3, 4);
    }

    @MpiTest
    void aShortMessageFillsOnlyTheFirstElementsOfAType(Communicator world) {
        Datatype pairs = Datatype.INT.vector(2, 2, 3);
        int[] got = {-1, -1, -1, -1, -1};
        Status status = world.sendReceive(
                Buf.of(new int[] {1, 2, 3}), next(world), TAG, Buf.of(got).as(pairs, 1), previous(world), TAG);
        assertThat(got).containsExactly(1, 2, -1, 3, -1);
        assertThat(status.count(pairs)).isEmpty();
        assertThat(pairs.elementsIn(status.byteSize())).hasValue(3);
    }

    @MpiTest(ranks = {1, 3, 4})
    void aResizedColumnScattersAndGathersAMatrix(Communicator world) {
        int size = world.size();
        Datatype column = Datatype.INT.vector(5, 1, size).resized(0, Integer.BYTES);
        int[] matrix = IntStream.range(0, 5 * size).toArray();
        int[] own = new int[5];
        world.scatter(Buf.of(matrix).as(column, size), Buf.of(own), 0);
        assertThat(own)
                .isEqualTo(IntStream.range(0, 5)
                        .map(row -> row * size + world.rank())
                        .toArray());
        int[] again = new int[matrix.length];
        world.allGather(Buf.of(own), Buf.of(again).as(column, size));
        assertThat(again).isEqualTo(matrix);
    }

    @MpiTest
    void aLayoutIsADatatypeWhosePaddingStaysHome(Communicator world) {
        MemoryLayout layout = MemoryLayout.structLayout(
                JAVA_INT, MemoryLayout.paddingLayout(4), MemoryLayout.sequenceLayout(2, JAVA_DOUBLE));
        Datatype type = Datatype.of(layout);
        MemorySegment sent = Arena.ofAuto().allocate(layout, 2).fill((byte) 1);
        MemorySegment got = Arena.ofAuto().allocate(layout, 2);
        Status status = world.sendReceive(
                Buf.of(sent).as(type, 2), next(world), TAG, Buf.of(got).as(type, 2), previous(world), TAG);
        int ones = 0x01010101;
        assertThat(status.byteSize()).isEqualTo(40);
        assertThat(got.toArray(JAVA_INT))
                .containsExactly(ones, 0, ones, ones, ones, ones, ones, 0, ones, ones, ones, ones);
    }

    @MpiTest
    void recordsTravelAsTheirComponents(Communicator world) {
        for (int count : new int[] {0, 1, 30_000}) {
            Particle[] sent = IntStream.range(0, count)
                    .mapToObj(i -> new Particle(i, i / 4.0, i % 3 == 0, (char) i))
                    .toArray(Particle[]::new);
            Particle[] got = new Particle[count];
            Status status =
                    world.sendReceive(Buf.ofRecords(sent), next(world), TAG, Buf.ofRecords(got), previous(world), TAG);
            assertThat(Arrays.mismatch(got, sent)).isEqualTo(-1);
            assertThat(status.byteSize()).isEqualTo(15L * count);
        }
    }

    @MpiTest(ranks = {2, 3})
    void anOperationSeesItemsWhoseDataLiesFarFromTheirOrigin(Communicator world) {
        int far = 1 << 20;
        Datatype type = Datatype.DOUBLE.indexedInBytes(1, new long[] {far});
        double[] memory = new double[far / Double.BYTES + 1];
        memory[memory.length - 1] = 1.0;
        world.allReduce(
                Buf.of(memory).as(type, 1),
                Op.ofItems(
                        type,
                        (left, right, _) -> right.set(
                                JAVA_DOUBLE_UNALIGNED,
                                0,
                                left.get(JAVA_DOUBLE_UNALIGNED, 0) + right.get(JAVA_DOUBLE_UNALIGNED, 0))));
        assertThat(memory[memory.length - 1]).isEqualTo(world.size());
    }

    @MpiTest
    void unsignedValuesCompareAsUnsigned(Communicator world) {
        long[] least = {-world.rank()};
        int[] most = {-world.rank()};
        byte[] mostByte = {(byte) (127 + world.rank())};
        world.allReduce(Buf.of(least).as(Datatype.UNSIGNED_LONG, 1), Op.MIN);
        world.allReduce(Buf.of(most).as(Datatype.UNSIGNED_INT, 1), Op.MAX);
        world.allReduce(Buf.of(mostByte).as(Datatype.UNSIGNED_BYTE, 1), Op.MAX);
        assertThat(least).containsExactly(0);
        assertThat(most).containsExactly(-1);
        assertThat(mostByte).containsExactly(128);
    }

    @MpiTest
    void aSumOfShortsWrapsAtEveryLength(Communicator world) {
        for (int length = 1; length < 20_000; length += length < 140 ? 1 : 6001) {
            short[] values = new short[length];
            short[] expected = new short[length];
            Arrays.fill(values, (short) 30_000);
            Arrays.fill(expected, (short) 60_000);
            world.allReduce(values, Op.SUM);
            assertThat(Arrays.mismatch(values, expected))
                    .as("at length %d", length)
                    .isEqualTo(-1);
        }
    }

    @MpiTest(ranks = 1)
    void anExtentHoldsArraysOfAPartThatIsNotAligned(Communicator world) {
        Datatype inner = Datatype.INT.vectorInBytes(3, 4, 25);
        assertThat(inner.extent()).isEqualTo(68);
        assertThat(inner.vectorInBytes(2, 3, 273).extent()).isEqualTo(480);
    }

    @MpiTest
    void numbersThatJavaLacksAreReduced(Communicator world) {
        short[] half = {Float.floatToFloat16(1.5f)};
        long[] wide = {-1, world.rank()};
        world.allReduce(Buf.of(half).as(Datatype.HALF, 1), Op.PRODUCT);
        world.allReduce(Buf.of(wide).as(Datatype.INT128, 1), Op.SUM);
        assertThat(Float.float16ToFloat(half[0])).isEqualTo(2.25f);
        assertThat(wide).containsExactly(-2, 2);
        assertFails(
                ErrorClass.UNSUPPORTED,
                () -> Packing.packExternal(Buf.of(wide).as(Datatype.INT128, 1), Buf.of(new byte[16])),
                "16 bytes");
    }

    @MpiTest
    void complexNumbersMultiplyAsSuch(Communicator world) {
        double[] value = world.rank() == 0 ? new double[] {1, 2} : new double[] {3, 4};
        world.allReduce(Buf.of(value).as(Datatype.DOUBLE_COMPLEX, 1), Op.PRODUCT);
        assertThat(value).containsExactly(-5, 10);
    }

    @MpiTest(ranks = 4)
    void aTieGoesToTheLowestLocation(Communicator world) {
        int[] least = {world.rank() % 2, 10 - world.rank()};
        MemorySegment most = Arena.ofAuto().allocate(Datatype.DOUBLE_INT.extent(), Double.BYTES);
        most.set(JAVA_DOUBLE, 0, world.rank() % 2);
        most.set(JAVA_INT, Double.BYTES, world.rank());
        world.allReduce(Buf.of(least).as(Datatype.INT_INT, 1), Op.MIN_LOCATION);
        world.allReduce(Buf.of(most).as(Datatype.DOUBLE_INT, 1), Op.MAX_LOCATION);
        assertThat(least).containsExactly(0, 8);
        assertThat(most.get(JAVA_DOUBLE, 0)).isEqualTo(1);
        assertThat(most.get(JAVA_INT, Double.BYTES)).isEqualTo(1);
    }

    @Test
    void aTypeTellsHowItWasMade() {
        Datatype type = Datatype.SHORT.vector(2, 3, -4);
        assertThat(type.combiner()).isEqualTo(Datatype.Combiner.VECTOR);
        assertThat(type.numbers()).containsExactly(2, 3, -4);
        assertThat(type.types()).containsExactly(Datatype.SHORT);
    }

    @Test
    void badTypesAreRefused() {
        assertFails(ErrorClass.COUNT, () -> Datatype.INT.contiguous(-1), "-1");
        assertFails(ErrorClass.COUNT, () -> Datatype.INT.contiguous(Long.MAX_VALUE), "do not fit in a long");
        assertFails(ErrorClass.COUNT, () -> Buf.of(new int[4]).as(Datatype.INT.vector(2, 1, 4), 1), "vector");
        assertFails(ErrorClass.COUNT, () -> Buf.of(new int[4]).as(Datatype.INT.vector(2, 1, -1), 1), "vector");
        assertFails(ErrorClass.TYPE, () -> Buf.ofRecords(new Named[1]), "Named is not a record of primitives");
        assertFails(
                ErrorClass.TYPE,
                () -> {
                    Datatype type = Datatype.INT;
                    for (int depth = 0; depth < 300; depth++) {
                        type = type.contiguous(1);
                    }
                },
                "256");
    }
}
