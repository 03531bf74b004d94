package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

class BufferKindsTest extends Suite {
    /** Memory of one kind, with the means to fill it and read it that do not involve Weft. */
    private record Memory(String kind, Buf buf, Consumer<long[]> fill, Supplier<long[]> read) {
        static Memory of(String kind, LongBuffer buffer) {
            return of(kind, Buf.of(buffer), buffer);
        }

        static Memory of(String kind, Buf buf, LongBuffer view) {
            return new Memory(kind, buf, values -> view.duplicate().put(values), () -> {
                long[] values = new long[view.remaining()];
                view.duplicate().get(values);
                return values;
            });
        }
    }

    private static List<Memory> kinds(int count, Arena arena) {
        int bytes = count * Long.BYTES;
        long[] array = new long[count + 3];
        MemorySegment odd = arena.allocate(bytes + 1).asSlice(1);
        ByteBuffer heap = ByteBuffer.allocate(bytes + 5).position(5);
        ByteOrder own = ByteOrder.nativeOrder();
        return List.of(
                Memory.of("part of an array", Buf.of(array, 2, count), LongBuffer.wrap(array, 2, count)),
                Memory.of(
                        "heap buffer with a position",
                        LongBuffer.allocate(count + 1).position(1)),
                Memory.of(
                        "direct buffer",
                        ByteBuffer.allocateDirect(bytes).order(own).asLongBuffer()),
                Memory.of(
                        "big-endian direct buffer",
                        ByteBuffer.allocateDirect(bytes).asLongBuffer()),
                Memory.of(
                        "big-endian view of heap bytes",
                        ByteBuffer.allocate(bytes).asLongBuffer()),
                Memory.of("heap bytes taken as longs", Buf.of(heap).as(ElementType.LONG), heap.asLongBuffer()),
                Memory.of(
                        "unaligned segment",
                        Buf.of(odd).as(ElementType.LONG),
                        odd.asByteBuffer().order(own).asLongBuffer()));
    }

    @MpiTest
    void everyKindOfMemoryReachesEveryOther(Communicator world) {
        try (Arena arena = Arena.ofConfined()) {
            for (int count : new int[] {0, 3, 5000, 40_000}) {
                for (Memory from : kinds(count, arena)) {
                    from.fill.accept(Data.longs(world.rank(), count));
                    for (Memory to : kinds(count, arena)) {
                        world.sendReceive(from.buf, next(world), TAG, to.buf, previous(world), TAG);
                        Data.assertSame(
                                from.kind + " to " + to.kind, to.read.get(), Data.longs(previous(world), count));
                    }
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void ranksMayReduceWithDifferentKindsOfMemory(Communicator world) {
        try (Arena arena = Arena.ofConfined()) {
            for (int count : new int[] {1, 100, 20_001}) {
                List<Memory> inputs = kinds(count, arena);
                List<Memory> outputs = kinds(count, arena);
                long[] sum = Serial.reduce(world.size(), rank -> Data.longs(rank, count), Long::sum);
                for (int i = 0; i < inputs.size(); i++) {
                    Memory input = inputs.get((i + world.rank()) % inputs.size());
                    input.fill.accept(Data.longs(world.rank(), count));
                    world.allReduce(input.buf, outputs.get(i).buf, Op.SUM);
                    Data.assertSame(input.kind, outputs.get(i).read.get(), sum);
                }
            }
        }
    }

    @MpiTest
    void everyPrimitiveTypeArrives(Communicator world) {
        List<Object> arrays = List.of(
                new byte[] {-1, 2},
                new boolean[] {true, false},
                new char[] {'a', '\uffff'},
                new short[] {-1, 2},
                new int[] {-1, 2},
                new long[] {-1, 2},
                new float[] {-0f, Float.NaN},
                new double[] {-0d, Double.NaN});
        for (Object sent : arrays) {
            Object got = Array.newInstance(sent.getClass().getComponentType(), 2);
            world.sendReceive(Serial.bufOf(sent), next(world), TAG, Serial.bufOf(got), previous(world), TAG);
            assertThat(got).isEqualTo(sent);
        }
    }

    @MpiTest
    void bytesMatchAnyTypeAndOnlyThoseReceivedAreWritten(Communicator world) {
        int[] got = {-1, -1};
        world.send(new byte[5], next(world), TAG);
        world.receive(got, previous(world), TAG);
        assertThat(MemorySegment.ofArray(got).toArray(ValueLayout.JAVA_BYTE))
                .containsExactly(0, 0, 0, 0, 0, -1, -1, -1);
    }

    @MpiTest
    void aBufferKeepsItsPositionAndMayBeReadOnly(Communicator world) {
        IntBuffer data = IntBuffer.wrap(new int[] {1, 2, 3}).asReadOnlyBuffer();
        IntBuffer got = IntBuffer.allocate(3);
        for (int position = 0; position < 2; position++) {
            world.send(data.position(position), next(world), TAG);
            world.receive(got, previous(world), TAG);
        }
        assertThat(got.array()).containsExactly(2, 3, 3);
        assertThat(got.position()).isZero();
        assertThat(data.position()).isOne();
    }

    @MpiTest(settings = "single_copy=always")
    void aLongMessageOffTheHeapArrivesWithASingleCopy(Communicator world) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment data = arena.allocateFrom(ValueLayout.JAVA_BYTE, Data.bytes(world.rank(), 3_000_001));
            MemorySegment got = arena.allocate(data.byteSize());
            world.sendReceive(
                    Buf.of(data).slice(1, 3_000_000),
                    next(world),
                    TAG,
                    Buf.of(got).slice(1, 3_000_000),
                    previous(world),
                    TAG);
            byte[] expected = Data.bytes(previous(world), 3_000_001);
            expected[0] = 0;
            Data.assertSame("the message", got.toArray(ValueLayout.JAVA_BYTE), expected);
        }
    }
}
