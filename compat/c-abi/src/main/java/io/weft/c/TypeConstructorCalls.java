package io.weft.c;

import static java.util.Objects.requireNonNull;

import io.weft.memory.Datatype;
import io.weft.memory.Distribution;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The functions that make datatypes. */
final class TypeConstructorCalls {
    /** The standard wants the same handle for the same arguments, which nobody frees. */
    private static final Map<List<Integer>, Type> FORTRAN_TYPES = new ConcurrentHashMap<>();

    private TypeConstructorCalls() {}

    static Type typeDup(Type old) {
        Type duplicate = new TypeContents(CountWidth.SMALL, Abi.COMBINER_DUP).makes(old.datatype, old);
        old.copyAttributesTo(duplicate);
        return duplicate;
    }

    static Type typeContiguous(CountWidth width, long count, Type old) {
        return new TypeContents(width, Abi.COMBINER_CONTIGUOUS)
                .counts(count)
                .makes(old.datatype.contiguous(count), old);
    }

    static Type typeVector(CountWidth width, long count, long length, long stride, Type old) {
        return new TypeContents(width, Abi.COMBINER_VECTOR)
                .counts(count, length, stride)
                .makes(old.datatype.vector(count, length, stride), old);
    }

    static Type typeCreateHvector(CountWidth width, long count, long length, long stride, Type old) {
        return new TypeContents(width, Abi.COMBINER_HVECTOR)
                .counts(count, length)
                .distances(stride)
                .makes(old.datatype.vectorInBytes(count, length, stride), old);
    }

    static Type typeIndexed(CountWidth width, long count, Cell lengthsAt, Cell placesAt, Type old) {
        long[] lengths = lengthsAt.longs(count);
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_INDEXED)
                .counts(count)
                .counts(lengths)
                .counts(places)
                .makes(old.datatype.indexed(lengths, places), old);
    }

    static Type typeCreateHindexed(CountWidth width, long count, Cell lengthsAt, Cell placesAt, Type old) {
        long[] lengths = lengthsAt.longs(count);
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_HINDEXED)
                .counts(count)
                .counts(lengths)
                .distances(places)
                .makes(old.datatype.indexedInBytes(lengths, places), old);
    }

    static Type typeCreateIndexedBlock(CountWidth width, long count, long length, Cell placesAt, Type old) {
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_INDEXED_BLOCK)
                .counts(count, length)
                .counts(places)
                .makes(old.datatype.indexed(length, places), old);
    }

    static Type typeCreateHindexedBlock(CountWidth width, long count, long length, Cell placesAt, Type old) {
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_HINDEXED_BLOCK)
                .counts(count, length)
                .distances(places)
                .makes(old.datatype.indexedInBytes(length, places), old);
    }

    static Type typeCreateStruct(CountWidth width, long count, Cell lengthsAt, Cell placesAt, Cell typesAt) {
        long[] lengths = lengthsAt.longs(count);
        long[] places = placesAt.longs(count);
        List<Type> types =
                Arrays.stream(typesAt.longs(count)).mapToObj(Type::of).toList();
        return new TypeContents(width, Abi.COMBINER_STRUCT)
                .counts(count)
                .counts(lengths)
                .distances(places)
                .makes(
                        Datatype.struct(
                                lengths,
                                places,
                                types.stream().map(type -> type.datatype).toArray(Datatype[]::new)),
                        types,
                        IntStream.range(0, lengths.length)
                                .filter(i -> lengths[i] > 0)
                                .mapToObj(types::get)
                                .toList());
    }

    static Type typeCreateResized(CountWidth width, Type old, long lowerBound, long extent) {
        return new TypeContents(width, Abi.COMBINER_RESIZED)
                .distances(lowerBound, extent)
                .makes(old.datatype.resized(lowerBound, extent), old);
    }

    static Type typeCreateSubarray(
            CountWidth width, int dimensions, Cell sizesAt, Cell boxAt, Cell startsAt, int order, Type old) {
        long[] sizes = sizesAt.longs(dimensions);
        long[] box = boxAt.longs(dimensions);
        long[] starts = startsAt.longs(dimensions);
        return new TypeContents(width, Abi.COMBINER_SUBARRAY)
                .integers(dimensions)
                .counts(sizes)
                .counts(box)
                .counts(starts)
                .integers(order)
                .makes(old.datatype.subarray(sizes, box, starts, order(order)), old);
    }

    /** The arrays that say how each dimension is shared. */
    record Sharing(int dimensions, Cell sizes, Cell kinds, Cell blocks, Cell ranks) {
        Distribution of(int dimension) {
            long size = sizes.get(dimension);
            long block = blocks.get(dimension);
            int count = (int) ranks.get(dimension);
            boolean byDefault = block == Abi.DISTRIBUTE_DFLT_DARG;
            return switch ((int) kinds.get(dimension)) {
                case Abi.DISTRIBUTE_NONE -> Distribution.cyclic(size, count, size);
                case Abi.DISTRIBUTE_BLOCK ->
                    byDefault ? Distribution.block(size, count) : Distribution.cyclic(size, count, block);
                case Abi.DISTRIBUTE_CYCLIC -> Distribution.cyclic(size, count, byDefault ? 1 : block);
                default -> throw new Failure(Abi.ERR_ARG, kinds.get(dimension) + " is no distribution");
            };
        }
    }

    static Type typeCreateDarray(CountWidth width, int size, int rank, Sharing sharing, int order, Type old) {
        int dimensions = sharing.dimensions;
        return new TypeContents(width, Abi.COMBINER_DARRAY)
                .integers(size, rank, dimensions)
                .counts(sharing.sizes.longs(dimensions))
                .integers(sharing.kinds.longs(dimensions))
                .integers(sharing.blocks.longs(dimensions))
                .integers(sharing.ranks.longs(dimensions))
                .integers(order)
                .makes(
                        old.datatype.distributed(
                                rank,
                                order(order),
                                IntStream.range(0, dimensions)
                                        .mapToObj(sharing::of)
                                        .toArray(Distribution[]::new)),
                        old);
    }

    static Type typeCreateF90Integer(int range) {
        int bytes = range <= 2 ? 1 : range <= 4 ? 2 : range <= 9 ? 4 : range <= 18 ? 8 : 0;
        return fortran(sized(Abi.TYPECLASS_INTEGER, bytes), Abi.COMBINER_F90_INTEGER, range);
    }

    static Type typeCreateF90Real(int digits, int range) {
        return fortran(sized(Abi.TYPECLASS_REAL, realBytes(digits, range)), Abi.COMBINER_F90_REAL, digits, range);
    }

    static Type typeCreateF90Complex(int digits, int range) {
        return fortran(
                sized(Abi.TYPECLASS_COMPLEX, 2 * realBytes(digits, range)), Abi.COMBINER_F90_COMPLEX, digits, range);
    }

    static long typeMatchSize(int typeClass, int bytes) {
        return sized(typeClass, bytes).handle;
    }

    static long typeGetValueIndex(Type value, Type index) {
        if (!value.isPredefined() || !index.isPredefined()) {
            return Abi.DATATYPE_NULL;
        }
        String first = requireNonNull(value.base).name();
        String name = value.equals(index)
                ? "TWO_" + first
                : first + "_" + requireNonNull(index.base).name();
        return Arrays.stream(NamedType.values())
                .filter(type -> type.isPair() && type.name().equals(name))
                .mapToLong(type -> type.handle)
                .findFirst()
                .orElse(Abi.DATATYPE_NULL);
    }

    private static int realBytes(int digits, int range) {
        return digits <= 6 && range <= 37 ? Float.BYTES : digits <= 15 && range <= 307 ? Double.BYTES : 0;
    }

    private static NamedType sized(int typeClass, int bytes) {
        String prefix = switch (typeClass) {
            case Abi.TYPECLASS_LOGICAL -> "LOGICAL";
            case Abi.TYPECLASS_INTEGER -> "INTEGER";
            case Abi.TYPECLASS_REAL -> "REAL";
            case Abi.TYPECLASS_COMPLEX -> "COMPLEX";
            default -> throw new Failure(Abi.ERR_ARG, typeClass + " is no class of types");
        };
        return Arrays.stream(NamedType.values())
                .filter(type -> type.name().equals(prefix + bytes))
                .findFirst()
                .orElseThrow(() -> new Failure(Abi.ERR_ARG, "there is no Fortran type of that class and size"));
    }

    private static Type fortran(NamedType named, int combiner, int... numbers) {
        return FORTRAN_TYPES.computeIfAbsent(
                IntStream.concat(IntStream.of(combiner), Arrays.stream(numbers))
                        .boxed()
                        .toList(),
                _ -> new Type(
                        named.datatype,
                        EnumSet.of(named),
                        new TypeContents(CountWidth.SMALL, combiner)
                                .integers(Arrays.stream(numbers).asLongStream().toArray())));
    }

    private static Datatype.Order order(int order) {
        if (order != Abi.ORDER_C && order != Abi.ORDER_FORTRAN) {
            throw new Failure(Abi.ERR_ARG, order + " is no order of an array");
        }
        return order == Abi.ORDER_C ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
    }
}
