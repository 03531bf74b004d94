package io.weft.gpu;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Cuda;
import io.weft.memory.Datatype;
import io.weft.memory.DeviceMemory;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Checks the kernels against the same calls on host memory, which other tests hold to serial code, and the errors of one process. */
final class KernelChecks {
    private static final double[] REALS = {
        0.0,
        -0.0,
        1,
        -1,
        0.1,
        3,
        1e-40,
        1e-310,
        3e38,
        Double.MAX_VALUE,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY
    };
    private static final long[] INTEGERS = {
        0, 1, -1, 2, 127, 128, 256, 0x8000, 0x1_0000, Integer.MIN_VALUE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE
    };

    private final Cuda cuda;
    private final SplittableRandom random = new SplittableRandom(1);

    private KernelChecks(Cuda cuda) {
        this.cuda = cuda;
    }

    static void runAll(Cuda cuda) {
        KernelChecks checks = new KernelChecks(cuda);
        checks.eachReductionHasAKernelThatAgreesWithTheHost();
        checks.aThreadTakesSeveralElementsOfALongVector();
        checks.whatNoKernelTakesIsReducedOnTheHost();
        checks.datatypesArePackedByKernelsAtAnyAlignment();
        checks.slicesOfOneAllocationDoNotOverlap();
        checks.badMemoryIsRefusedWithItsCause();
        System.out.println("passed: kernels and errors");
    }

    private Buf onDevice(Buf host, int misalignment) {
        Buf copy = Buf.of(cuda.allocate(0, host.byteSize() + misalignment)).slice(misalignment, host.byteSize());
        Packing.pack(host, copy);
        return copy.as(host.elementType());
    }

    /** The two sides together hold each pair of the special values. */
    private static Object operands(ElementType type, boolean left) {
        int values = REALS.length;
        Object array = Array.newInstance(type.javaType(), values * values);
        for (int i = 0; i < values * values; i++) {
            int index = left ? i / values : i % values;
            long integer = INTEGERS[index];
            Array.set(
                    array,
                    i,
                    switch (type) {
                        case BOOLEAN -> integer != 0;
                        case BYTE -> (byte) integer;
                        case CHAR -> (char) integer;
                        case SHORT -> (short) integer;
                        case INT -> (int) integer;
                        case LONG -> integer;
                        case FLOAT -> (float) REALS[index];
                        case DOUBLE -> REALS[index];
                    });
        }
        return array;
    }

    private static boolean isDefined(Op.Builtin op, ElementType type) {
        boolean arithmetic = List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX).contains(op);
        return arithmetic ? type != ElementType.BOOLEAN : type != ElementType.FLOAT && type != ElementType.DOUBLE;
    }

    private void eachReductionHasAKernelThatAgreesWithTheHost() {
        for (ElementType type : ElementType.values()) {
            for (Op.Builtin op : Op.Builtin.values()) {
                if (isDefined(op, type)) {
                    compare(operands(type, true), operands(type, false), op, 0, 1);
                }
            }
        }
    }

    private void aThreadTakesSeveralElementsOfALongVector() {
        compare(random.ints(600_001).toArray(), random.ints(600_001).toArray(), Op.SUM, 0, 1);
    }

    private void whatNoKernelTakesIsReducedOnTheHost() {
        compare(random.doubles(70_000).toArray(), random.doubles(70_000).toArray(), Op.SUM, 4, 0);
        compare(random.ints(9).toArray(), random.ints(9).toArray(), Op.ofInts((left, right) -> left - right), 0, 0);
    }

    private void compare(Object lefts, Object rights, Op op, int misalignment, long kernels) {
        Buf left = onDevice(Buf.ofArray(lefts), 0);
        Buf right = onDevice(Buf.ofArray(rights), misalignment);
        Map<String, Long> before = Expect.counts();
        Packing.reduce(left, right, op);
        Expect.growth(before, Map.of("kernels", kernels));
        Packing.reduce(Buf.ofArray(lefts), Buf.ofArray(rights), op);
        Packing.pack(right, Buf.ofArray(lefts));
        Expect.that(Objects.deepEquals(lefts, rights), op + " of " + left + " differs from the host's");
    }

    private void datatypesArePackedByKernelsAtAnyAlignment() {
        Datatype bytes = Datatype.of(ElementType.BYTE);
        Datatype ints = Datatype.of(ElementType.INT);
        Datatype doubles = Datatype.of(ElementType.DOUBLE);
        List<Datatype> types = List.of(
                doubles.vector(3000, 1, 3),
                doubles.vector(5, 2, -7),
                doubles.vector(3, 2500, 2501),
                ints.vector(40, 3, 5),
                Datatype.of(ElementType.SHORT).vector(9, 1, 2).vector(4, 1, 3),
                bytes.indexed(
                        3, LongStream.range(0, 2100).map(i -> 5 * i + i % 2).toArray()),
                Datatype.struct(new long[] {1, 2, 1}, new long[] {0, 8, 28}, bytes, doubles, ints));
        for (Datatype type : types) {
            for (int misalignment : new int[] {0, 1, 2, 4}) {
                checkPacking(type, misalignment);
            }
        }
    }

    private void checkPacking(Datatype type, int misalignment) {
        byte[] memory = new byte[(int) type.trueExtent()];
        byte[] packed = new byte[(int) type.byteSize()];
        random.nextBytes(memory);
        Buf items = Buf.of(memory).as(type, 1, -type.trueLowerBound());
        Buf device = onDevice(Buf.of(memory), misalignment);
        Buf deviceItems = device.as(type, 1, -type.trueLowerBound());
        Buf devicePacked = onDevice(Buf.of(packed), 0);
        Map<String, Long> before = Expect.counts();
        Packing.pack(deviceItems, devicePacked);
        Expect.growth(before, Map.of("host_bytes", 0L));
        Packing.pack(items, Buf.of(packed));
        Expect.that(Arrays.equals(bytesOf(devicePacked), packed), "packing " + type);

        random.nextBytes(packed);
        Packing.unpack(Buf.of(packed), deviceItems);
        Packing.unpack(Buf.of(packed), items);
        Expect.that(Arrays.equals(bytesOf(device), memory), "unpacking " + type);
    }

    private static byte[] bytesOf(Buf buffer) {
        byte[] bytes = new byte[(int) buffer.byteSize()];
        Packing.pack(buffer, Buf.of(bytes));
        return bytes;
    }

    private void slicesOfOneAllocationDoNotOverlap() {
        Buf grid = onDevice(Buf.of(new long[] {0, 1, 2, 3, 4, 5}), 0);
        Map<String, Long> before = Expect.counts();
        Packing.pack(grid.slice(0, 2), grid.slice(4, 2));
        Expect.growth(before, Map.of("host_bytes", 0L));
        Packing.pack(grid.slice(0, 3), grid.slice(1, 3));
        Expect.contents(grid, new long[] {0, 0, 1, 2, 0, 1}, "a copy between ranges that overlap");
    }

    private void badMemoryIsRefusedWithItsCause() {
        DeviceMemory memory = cuda.allocate(0, 1024);
        Expect.contents(Buf.of(memory).as(ElementType.LONG), new long[128], "new memory");
        Buf wrapped = Buf.of(cuda.wrap(memory.address() + 24, 1000));
        Packing.pack(Buf.of(new long[] {9}), wrapped);
        Expect.contents(Buf.of(memory).as(ElementType.LONG).slice(2, 2), new long[] {0, 9}, "wrapped memory");
        Expect.failure(ErrorClass.BUFFER, "ends after 1000", () -> cuda.wrap(memory.address() + 24, 1001));
        Expect.failure(ErrorClass.COUNT, "holds 1000", () -> wrapped.slice(1, 1000));
        Expect.failure(
                ErrorClass.BUFFER,
                "not in device memory",
                () -> cuda.wrap(Arena.ofAuto().allocate(8).address(), 8));
        Expect.failure(ErrorClass.NO_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY", () -> cuda.allocate(0, 1L << 42));
        Expect.failure(ErrorClass.ARGUMENT, "no CUDA device", () -> cuda.allocate(cuda.deviceCount(), 8));
        memory.close();
        Expect.failure(ErrorClass.BUFFER, "it has been freed", () -> cuda.wrap(memory.address(), 8));
        DeviceMemory successor = cuda.allocate(0, 1024);
        memory.close();
        Expect.contents(
                Buf.of(successor).as(ElementType.LONG), new long[128], "memory at an address that was freed twice");
        Mpi.run(
                1,
                world -> Expect.failure(
                        ErrorClass.BUFFER, "its device memory has been freed", () -> world.send(wrapped, 0, 0)));

        Cuda other = Cuda.open();
        Buf ofOther = Buf.of(other.allocate(0, 8));
        other.close();
        Expect.failure(ErrorClass.BUFFER, "is closed", () -> bytesOf(ofOther));
        Expect.failure(ErrorClass.STATE, "is closed", () -> other.allocate(0, 8));
    }
}
