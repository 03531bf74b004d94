package mpi;

import io.weft.memory.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type of a buffer's items: one of the constants of {@link MPI}, or one made of those. Sizes and bounds count array elements. */
public class Datatype implements Freeable {
    final Base base;

    /** Null until a pair or a marker is first used, since deriving a layout would slow the start of every job. */
    private volatile io.weft.memory.@Nullable Datatype layout;

    /** The type of the element if an item is just that, and otherwise null. */
    final @Nullable ElementType plain;

    /** Whether {@link MPI#LB} and {@link MPI#UB} have fixed the bounds. */
    private final boolean lowerFixed;

    private final boolean upperFixed;

    Datatype(Base base) {
        this(base, io.weft.memory.Datatype.of(base.element), false, false);
    }

    private Datatype(Base base, io.weft.memory.@Nullable Datatype layout, boolean lowerFixed, boolean upperFixed) {
        this.base = base;
        this.layout = layout;
        this.plain =
                base != Base.OBJECT && io.weft.memory.Datatype.of(base.element).equals(layout) ? base.element : null;
        this.lowerFixed = lowerFixed;
        this.upperFixed = upperFixed;
    }

    static Datatype marker(boolean lower, boolean upper) {
        return new Datatype(Base.NONE, null, lower, upper);
    }

    static Datatype pair(Base base) {
        return new Datatype(base, null, false, false);
    }

    final io.weft.memory.Datatype layout() {
        io.weft.memory.Datatype known = layout;
        if (known == null) {
            io.weft.memory.Datatype element = io.weft.memory.Datatype.of(base.element);
            known = base == Base.NONE ? element.contiguous(0).resized(0, 0) : element.contiguous(2);
            layout = known;
        }
        return known;
    }

    /** Returns the distance from one item to the next. */
    public int Extent() {
        return elements(layout().extent());
    }

    /** Returns the number of elements in one item. */
    public int Size() {
        return elements(layout().byteSize());
    }

    /** Returns where an item is taken to begin. */
    public int Lb() {
        return elements(layout().lowerBound());
    }

    /** Returns where an item is taken to end. */
    public int Ub() {
        return Lb() + Extent();
    }

    /** Returns the bytes of one item, which for objects is 0. */
    public int getByteSize() {
        return base == Base.OBJECT ? 0 : Math.toIntExact(layout().byteSize());
    }

    /** Does nothing, since a datatype can be used as soon as it is made. */
    public void Commit() {}

    @Override
    public void free() {}

    /** Makes a type of items that follow each other. */
    public static Datatype Contiguous(int count, Datatype oldtype) {
        return oldtype.derive(old -> old.contiguous(count));
    }

    /** Makes a type of equal blocks, whose stride counts items. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
        return oldtype.derive(old -> old.vector(count, blocklength, stride));
    }

    /** Makes a type of equal blocks, whose stride counts array elements. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
        return oldtype.derive(old -> old.vectorInBytes(count, blocklength, oldtype.bytes(stride)));
    }

    /** Makes a type of blocks whose displacements count items. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return oldtype.derive(old ->
                old.indexed(longs(blocklengths, blocklengths.length, 1), longs(displacements, blocklengths.length, 1)));
    }

    /** Makes a type of blocks whose displacements count array elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        return oldtype.derive(old -> old.indexedInBytes(
                longs(blocklengths, blocklengths.length, 1),
                longs(displacements, blocklengths.length, oldtype.bytes(1))));
    }

    /** Makes a type of blocks of several types of one kind of element, whose displacements count array elements. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
        List<Block> blocks = IntStream.range(0, blocklengths.length)
                .filter(i -> blocklengths[i] != 0)
                .mapToObj(i -> new Block(blocklengths[i], displacements[i], types[i]))
                .toList();
        List<Block> data =
                blocks.stream().filter(block -> block.type.base != Base.NONE).toList();
        Base base = data.isEmpty() ? Base.NONE : data.getFirst().type.base;
        if (data.stream().anyMatch(block -> block.type.base != base)) {
            throw new MPIException("the types of a Struct must all be made of one kind of element");
        }
        boolean lowerFixed = blocks.stream().anyMatch(block -> block.type.lowerFixed);
        boolean upperFixed = blocks.stream().anyMatch(block -> block.type.upperFixed);
        long lower = blocks.stream()
                .filter(block -> !lowerFixed || block.type.lowerFixed)
                .mapToLong(Block::lower)
                .min()
                .orElse(0);
        long upper = blocks.stream()
                .filter(block -> !upperFixed || block.type.upperFixed)
                .mapToLong(Block::upper)
                .max()
                .orElse(0);
        long unit = base.element.byteSize();
        return Session.get(() -> new Datatype(
                base,
                io.weft.memory.Datatype.struct(
                                data.stream().mapToLong(Block::length).toArray(),
                                data.stream()
                                        .mapToLong(block -> block.displacement * unit)
                                        .toArray(),
                                data.stream().map(block -> block.type.layout()).toArray(io.weft.memory.Datatype[]::new))
                        .resized(lower * unit, (upper - lower) * unit),
                lowerFixed,
                upperFixed));
    }

    private record Block(long length, long displacement, Datatype type) {
        long lower() {
            return displacement + type.Lb();
        }

        long upper() {
            return lower() + length * type.Extent();
        }
    }

    final long bytes(long elements) {
        return elements * base.element.byteSize();
    }

    static long[] longs(int[] values, int count, long unit) {
        if (values == null || values.length < count) {
            throw new MPIException(
                    (values == null ? 0 : values.length) + " counts or displacements where " + count + " are needed");
        }
        return Arrays.stream(values, 0, count).mapToLong(value -> value * unit).toArray();
    }

    private int elements(long bytes) {
        return Math.toIntExact(bytes / base.element.byteSize());
    }

    private Datatype derive(UnaryOperator<io.weft.memory.Datatype> maker) {
        return Session.get(() -> new Datatype(base, maker.apply(layout()), lowerFixed, upperFixed));
    }
}
