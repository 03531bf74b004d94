package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.datatype.Shape;
import java.lang.foreign.MemoryLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which elements make up one item, and where they lie: MPI's datatype. {@link Buf#as(Datatype, long)} applies it to
 * memory. Only the elements travel, so the two sides of a message may lay them out differently.
 *
 * {@snippet :
 * Datatype column = Datatype.DOUBLE.vector(rows, 1, columns);
 * world.send(Buf.of(grid, j, grid.length - j).as(column, 1), right, TAG);
 * }
 *
 * <p>A datatype is immutable and flattened when it is made, so it is neither committed nor freed. Sizes and bounds are in
 * bytes, and follow the standard: an extent is padded to the largest element unless the type or a part was resized.
 * As in Open MPI, a part's own padding counts even where the part is not aligned.
 * Types may be nested 256 deep.
 */
public final class Datatype {
    /** One element of a Java type. */
    public static final Datatype BYTE = named("BYTE", ElementType.BYTE),
            BOOLEAN = named("BOOLEAN", ElementType.BOOLEAN),
            CHAR = named("CHAR", ElementType.CHAR),
            SHORT = named("SHORT", ElementType.SHORT),
            INT = named("INT", ElementType.INT),
            LONG = named("LONG", ElementType.LONG),
            FLOAT = named("FLOAT", ElementType.FLOAT),
            DOUBLE = named("DOUBLE", ElementType.DOUBLE);

    /** One integer that {@link Op#MIN} and {@link Op#MAX} take as unsigned. */
    public static final Datatype UNSIGNED_BYTE = named("UNSIGNED_BYTE", ElementType.BYTE),
            UNSIGNED_SHORT = named("UNSIGNED_SHORT", ElementType.SHORT),
            UNSIGNED_INT = named("UNSIGNED_INT", ElementType.INT),
            UNSIGNED_LONG = named("UNSIGNED_LONG", ElementType.LONG);

    /** A real and an imaginary part, for {@link Op#SUM} and {@link Op#PRODUCT}. */
    public static final Datatype FLOAT_COMPLEX = pair("FLOAT_COMPLEX", FLOAT, FLOAT),
            DOUBLE_COMPLEX = pair("DOUBLE_COMPLEX", DOUBLE, DOUBLE);

    /** A value and its location, laid out as a struct is in C, for {@link Op#MIN_LOCATION} and {@link Op#MAX_LOCATION}. */
    public static final Datatype SHORT_INT = pair("SHORT_INT", SHORT, INT),
            INT_INT = pair("INT_INT", INT, INT),
            LONG_INT = pair("LONG_INT", LONG, INT),
            FLOAT_INT = pair("FLOAT_INT", FLOAT, INT),
            DOUBLE_INT = pair("DOUBLE_INT", DOUBLE, INT);

    /** A value and its location of the same type, so that an array can hold them. */
    public static final Datatype SHORT_SHORT = pair("SHORT_SHORT", SHORT, SHORT),
            LONG_LONG = pair("LONG_LONG", LONG, LONG),
            FLOAT_FLOAT = pair("FLOAT_FLOAT", FLOAT, FLOAT),
            DOUBLE_DOUBLE = pair("DOUBLE_DOUBLE", DOUBLE, DOUBLE);

    /**
     * A number of C or Fortran that Java lacks, for reductions and accumulates. IEEE 754's half precision lies in a {@code short}. Its
     * quadruple precision, C's {@code long double} and an integer of 128 bits lie in two {@code long}s, of which the low one comes first.
     */
    public static final Datatype HALF = named("HALF", ElementType.SHORT),
            QUAD = wide("QUAD"),
            LONG_DOUBLE = wide("LONG_DOUBLE"),
            INT128 = wide("INT128");

    /** A complex number or a value with its location, made of those. */
    public static final Datatype HALF_COMPLEX = pair("HALF_COMPLEX", HALF, HALF),
            QUAD_COMPLEX = pair("QUAD_COMPLEX", QUAD, QUAD),
            LONG_DOUBLE_COMPLEX = pair("LONG_DOUBLE_COMPLEX", LONG_DOUBLE, LONG_DOUBLE),
            QUAD_QUAD = pair("QUAD_QUAD", QUAD, QUAD),
            LONG_DOUBLE_INT = pair("LONG_DOUBLE_INT", LONG_DOUBLE, INT);

    /** The call that made a datatype. */
    public enum Combiner {
        /** A constant of this class. */
        NAMED,
        /** {@link #contiguous}. */
        CONTIGUOUS,
        /** {@link #vector}. */
        VECTOR,
        /** {@link #vectorInBytes}. */
        VECTOR_IN_BYTES,
        /** {@link #indexed(long[], long[])}. */
        INDEXED,
        /** {@link #indexedInBytes(long[], long[])}. */
        INDEXED_IN_BYTES,
        /** {@link #indexed(long, long[])}. */
        INDEXED_BLOCK,
        /** {@link #indexedInBytes(long, long[])}. */
        INDEXED_BLOCK_IN_BYTES,
        /** {@link #struct}. */
        STRUCT,
        /** {@link #subarray}. */
        SUBARRAY,
        /** {@link #distributed}; a dimension is its size, its ranks and its block length. */
        DISTRIBUTED,
        /** {@link #resized}. */
        RESIZED
    }

    /** Which index of an array of several dimensions runs fastest. */
    public enum Order {
        /** The last, as in C and Java. */
        ROW_MAJOR,
        /** The first, as in Fortran. */
        COLUMN_MAJOR
    }

    /** Is shown a run of bytes that lie side by side. */
    @FunctionalInterface
    public interface RunVisitor {
        /** Takes the run's offset from the origin of the first item, and its length. */
        void visit(long offset, long bytes);
    }

    final TypeMap map;
    private final String name;
    private final Combiner combiner;
    private final long[] numbers;
    private final List<Datatype> types;
    private final @Nullable Datatype basic;

    private Datatype(String name, Combiner combiner, long[] numbers, List<Datatype> types, TypeMap map) {
        this.name = name;
        this.combiner = combiner;
        this.numbers = numbers;
        this.types = types;
        this.map = map;
        List<Optional<Datatype>> basics = types.stream()
                .filter(type -> type.byteSize() > 0)
                .map(Datatype::basic)
                .distinct()
                .toList();
        this.basic = basics.size() == 1 ? basics.getFirst().orElse(null) : null;
    }

    private static Datatype named(String name, ElementType type) {
        return new Datatype(name, Combiner.NAMED, new long[0], List.of(), TypeMap.of(type));
    }

    private static Datatype wide(String name) {
        return new Datatype(
                name, Combiner.NAMED, new long[0], List.of(), LONG.map.times(2).aligned(2 * Long.BYTES));
    }

    private static Datatype pair(String name, Datatype first, Datatype second) {
        TypeMap map = TypeMap.of(
                List.of(first.map.block(0, 1), second.map.block(Math.max(first.byteSize(), second.byteSize()), 1)));
        return new Datatype(name, Combiner.NAMED, new long[0], List.of(), map);
    }

    private static Datatype derive(Combiner combiner, List<Datatype> types, Supplier<TypeMap> map, long[]... numbers) {
        String name = combiner.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        try {
            TypeMap made = map.get();
            long _ = made.extent();
            return new Datatype(
                    name,
                    combiner,
                    Arrays.stream(numbers).flatMapToLong(Arrays::stream).toArray(),
                    types,
                    made);
        } catch (ArithmeticException e) {
            throw new WeftException(
                    ErrorClass.COUNT, "the size or the bounds of this " + name + " datatype do not fit in a long", e);
        }
    }

    /** Returns the datatype of one element. */
    public static Datatype of(ElementType type) {
        return switch (type) {
            case BYTE -> BYTE;
            case BOOLEAN -> BOOLEAN;
            case CHAR -> CHAR;
            case SHORT -> SHORT;
            case INT -> INT;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
        };
    }

    /**
     * Makes the datatype of a layout of values in native byte order, structs, sequences and padding. If a sequence has a
     * stricter alignment than its elements, the extents of types that contain it are padded to that.
     */
    public static Datatype of(MemoryLayout layout) {
        return LayoutTypes.of(layout);
    }

    /** Makes a type of blocks of several types, at displacements in bytes. */
    public static Datatype struct(long[] lengths, long[] displacements, Datatype... types) {
        requireSameLength(lengths, displacements.length, "displacements");
        requireSameLength(lengths, types.length, "types");
        return derive(
                Combiner.STRUCT,
                List.of(types),
                () -> blocks(lengths.length, i -> types[i].map.block(displacements[i], lengths[i])),
                lengths,
                displacements);
    }

    /** Makes a type of items of this one that follow each other. */
    public Datatype contiguous(long count) {
        return derive(Combiner.CONTIGUOUS, List.of(this), () -> map.times(count), new long[] {count});
    }

    /** Makes a type of equal blocks of items of this one. The stride from block to block counts items, and may be negative. */
    public Datatype vector(long count, long blockLength, long stride) {
        return strided(Combiner.VECTOR, count, blockLength, stride, extent());
    }

    /** Is {@link #vector} with a stride in bytes: MPI's hvector. */
    public Datatype vectorInBytes(long count, long blockLength, long stride) {
        return strided(Combiner.VECTOR_IN_BYTES, count, blockLength, stride, 1);
    }

    /** Makes a type of blocks of items of this one, at displacements that count items. */
    public Datatype indexed(long[] lengths, long[] displacements) {
        requireSameLength(lengths, displacements.length, "displacements");
        return placed(Combiner.INDEXED, lengths, displacements, extent());
    }

    /** Is {@link #indexed(long[], long[])} with displacements in bytes: MPI's hindexed. */
    public Datatype indexedInBytes(long[] lengths, long[] displacements) {
        requireSameLength(lengths, displacements.length, "displacements");
        return placed(Combiner.INDEXED_IN_BYTES, lengths, displacements, 1);
    }

    /** Is {@link #indexed(long[], long[])} with blocks of one length. */
    public Datatype indexed(long blockLength, long[] displacements) {
        return placed(Combiner.INDEXED_BLOCK, new long[] {blockLength}, displacements, extent());
    }

    /** Is {@link #indexedInBytes(long[], long[])} with blocks of one length. */
    public Datatype indexedInBytes(long blockLength, long[] displacements) {
        return placed(Combiner.INDEXED_BLOCK_IN_BYTES, new long[] {blockLength}, displacements, 1);
    }

    /** Makes the type of a box within an array of items of this one. Its extent is the whole array's. */
    public Datatype subarray(long[] sizes, long[] boxSizes, long[] starts, Order order) {
        requireSameLength(sizes, boxSizes.length, "sizes of the box");
        requireSameLength(sizes, starts.length, "starts");
        for (int i = 0; i < sizes.length; i++) {
            if (sizes[i] < 1 || boxSizes[i] < 0 || starts[i] < 0 || boxSizes[i] > sizes[i] - starts[i]) {
                throw new WeftException(
                        ErrorClass.ARGUMENT,
                        boxSizes[i] + " items from " + starts[i] + " on do not lie in dimension " + i + " of "
                                + sizes[i]);
            }
        }
        Dimension box = (i, item) -> TypeMap.of(List.of(item.block(starts[i] * item.extent(), boxSizes[i])))
                .resized(0, Math.multiplyExact(sizes[i], item.extent()));
        return derive(
                Combiner.SUBARRAY,
                List.of(this),
                () -> nest(sizes.length, order, box),
                sizes,
                boxSizes,
                starts,
                number(order));
    }

    /**
     * Makes the type of one rank's share of an array of items of this one: MPI's darray. The ranks lie on their grid in
     * row-major order, and the extent is the whole array's.
     */
    public Datatype distributed(int rank, Order order, Distribution... dimensions) {
        int[] coordinates = new int[dimensions.length];
        int left = rank;
        for (int i = dimensions.length - 1; i >= 0; i--) {
            coordinates[i] = left % dimensions[i].ranks();
            left /= dimensions[i].ranks();
        }
        if (rank < 0 || left != 0) {
            throw new WeftException(
                    ErrorClass.RANK, "rank " + rank + " does not lie on the grid of a distributed array");
        }
        long[] described =
                Arrays.stream(dimensions).flatMapToLong(Distribution::numbers).toArray();
        return derive(
                Combiner.DISTRIBUTED,
                List.of(this),
                () -> nest(dimensions.length, order, (i, item) -> dimensions[i].share(coordinates[i], item)),
                new long[] {rank},
                number(order),
                described);
    }

    /** Makes a type of the same elements with other bounds, and so another distance from item to item. */
    public Datatype resized(long lowerBound, long extent) {
        return derive(
                Combiner.RESIZED, List.of(this), () -> map.resized(lowerBound, extent), new long[] {lowerBound, extent
                });
    }

    /** Returns the bytes of one item's elements, which is what it takes in a message. */
    public long byteSize() {
        return map.size();
    }

    /** Returns where an item is taken to begin. */
    public long lowerBound() {
        return map.bounds().lower();
    }

    /** Returns the distance from one item to the next. */
    public long extent() {
        return map.extent();
    }

    /** Returns where the lowest element lies. */
    public long trueLowerBound() {
        return map.data().lower();
    }

    /** Returns the distance from the start of the lowest element to the end of the highest. */
    public long trueExtent() {
        return map.data().length();
    }

    /** Returns the type of all the elements, or {@code byte} if there are several types or none. */
    public ElementType elementType() {
        return Objects.requireNonNullElse(map.element(), ElementType.BYTE);
    }

    /** Returns the one named type that this is made of, which decides what a predefined reduction means. */
    public Optional<Datatype> basic() {
        return combiner == Combiner.NAMED ? Optional.of(this) : Optional.ofNullable(basic);
    }

    /** Counts the elements in the first bytes of a message of such items, unless those end inside an element. */
    public OptionalLong elementsIn(long bytes) {
        long count = map.elementsIn(bytes);
        return count < 0 ? OptionalLong.empty() : OptionalLong.of(count);
    }

    /** Undoes {@link #elementsIn}: returns the bytes of the first elements of a message of such items. */
    public long bytesOf(long elements) {
        long perItem = Math.max(1, map.elementsIn(byteSize()));
        long[] bytes = {elements / perItem * byteSize()};
        long[] left = {elements % perItem};
        forEachElementRun(left[0] > 0 ? 1 : 0, (type, count) -> {
            long taken = Math.min(count, left[0]);
            bytes[0] += taken * type.byteSize();
            left[0] -= taken;
        });
        return bytes[0];
    }

    /** Shows the elements of some items in their order, as runs of one type with their number. */
    public void forEachElementRun(long items, ObjLongConsumer<ElementType> visitor) {
        map.forEachElementRun(items, visitor);
    }

    /** Shows where a range of a message's bytes lies among items that follow each other, in the order of the message. */
    public void forEachRun(long position, long bytes, RunVisitor visitor) {
        if (position < 0 || bytes < 0 || (bytes > 0 && byteSize() == 0)) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    "items of " + byteSize() + " bytes have no " + bytes + " bytes from " + position + " on");
        }
        if (bytes > 0) {
            Shape.repeat(Math.ceilDiv(position + bytes, byteSize()), extent(), map.shape())
                    .walk(0, position, bytes, (offset, length, count, stride) -> {
                        for (long i = 0; i < count; i++) {
                            visitor.visit(offset + i * stride, length);
                        }
                    });
        }
    }

    /** Returns the call that made this type: MPI's envelope. */
    public Combiner combiner() {
        return combiner;
    }

    /** Returns the numbers among that call's arguments, in their order. An order is 0 for row-major and otherwise 1. */
    public long[] numbers() {
        return numbers.clone();
    }

    /** Returns the types that this one was made of. */
    public List<Datatype> types() {
        return types;
    }

    /** Returns the name of a constant, or of the call that made the type. */
    @Override
    public String toString() {
        return name;
    }

    Datatype aligned(long bytes) {
        return new Datatype(name, combiner, numbers, types, map.aligned(Math.toIntExact(bytes)));
    }

    private Datatype strided(Combiner kind, long count, long blockLength, long stride, long unit) {
        return derive(
                kind,
                List.of(this),
                () -> TypeMap.of(
                        List.of(new TypeMap.Block(0, count, Math.multiplyExact(stride, unit), map.times(blockLength)))),
                new long[] {count, blockLength, stride});
    }

    /** The lengths are one for each block, or one for all. */
    private Datatype placed(Combiner kind, long[] lengths, long[] displacements, long unit) {
        return derive(
                kind,
                List.of(this),
                () -> blocks(
                        displacements.length,
                        i -> map.block(
                                Math.multiplyExact(displacements[i], unit), lengths[Math.min(i, lengths.length - 1)])),
                lengths,
                displacements);
    }

    private static TypeMap blocks(int count, IntFunction<TypeMap.Block> block) {
        return TypeMap.of(IntStream.range(0, count).mapToObj(block).toList());
    }

    private interface Dimension {
        TypeMap around(int index, TypeMap item);
    }

    private TypeMap nest(int dimensions, Order order, Dimension dimension) {
        TypeMap inner = map;
        for (int i = 0; i < dimensions; i++) {
            inner = dimension.around(order == Order.ROW_MAJOR ? dimensions - 1 - i : i, inner);
        }
        return inner;
    }

    private static long[] number(Order order) {
        return new long[] {order == Order.ROW_MAJOR ? 0 : 1};
    }

    private static void requireSameLength(long[] first, int length, String what) {
        if (first.length != length) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "a datatype of " + first.length + " parts with " + length + " " + what);
        }
    }
}
