package io.weft.c;

import io.weft.memory.Datatype;
import io.weft.memory.Distribution;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The functions that make datatypes. */
final class TypeConstructorCalls {
    /** The standard wants the same handle for the same arguments, which nobody frees. */
    private static final Map<List<Integer>, Type> FORTRAN_TYPES = new ConcurrentHashMap<>();

    private TypeConstructorCalls() {}

    static Type typeDup(Type old) {
        Type duplicate = new TypeContents(CountWidth.SMALL, Abi.COMBINER_DUP).makes(old, UnaryOperator.identity());
        old.copyAttributesTo(duplicate);
        return duplicate;
    }

    static Type typeContiguous(CountWidth width, long count, Type old) {
        return new TypeContents(width, Abi.COMBINER_CONTIGUOUS)
                .counts(count)
                .makes(old, item -> item.contiguous(count));
    }

    static Type typeVector(CountWidth width, long count, long length, long stride, Type old) {
        return new TypeContents(width, Abi.COMBINER_VECTOR)
                .counts(count, length, stride)
                .makes(old, item -> item.vector(count, length, stride));
    }

    static Type typeCreateHvector(CountWidth width, long count, long length, long stride, Type old) {
        return new TypeContents(width, Abi.COMBINER_HVECTOR)
                .counts(count, length)
                .distances(stride)
                .makes(old, item -> item.vectorInBytes(count, length, stride));
    }

    static Type typeIndexed(CountWidth width, long count, Cell lengthsAt, Cell placesAt, Type old) {
        long[] lengths = lengthsAt.longs(count);
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_INDEXED)
                .counts(count)
                .counts(lengths)
                .counts(places)
                .makes(old, item -> item.indexed(lengths, places));
    }

    static Type typeCreateHindexed(CountWidth width, long count, Cell lengthsAt, Cell placesAt, Type old) {
        long[] lengths = lengthsAt.longs(count);
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_HINDEXED)
                .counts(count)
                .counts(lengths)
                .distances(places)
                .makes(old, item -> item.indexedInBytes(lengths, places));
    }

    static Type typeCreateIndexedBlock(CountWidth width, long count, long length, Cell placesAt, Type old) {
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_INDEXED_BLOCK)
                .counts(count, length)
                .counts(places)
                .makes(old, item -> item.indexed(length, places));
    }

    static Type typeCreateHindexedBlock(CountWidth width, long count, long length, Cell placesAt, Type old) {
        long[] places = placesAt.longs(count);
        return new TypeContents(width, Abi.COMBINER_HINDEXED_BLOCK)
                .counts(count, length)
                .distances(places)
                .makes(old, item -> item.indexedInBytes(length, places));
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
                        types,
                        IntStream.range(0, lengths.length)
                                .filter(i -> lengths[i] > 0)
                                .mapToObj(types::get)
                                .toList(),
                        layouts -> BoundMarkers.struct(lengths, places, types, layouts));
    }

    static Type typeCreateResized(CountWidth width, Type old, long lowerBound, long extent) {
        return new TypeContents(width, Abi.COMBINER_RESIZED)
                .distances(lowerBound, extent)
                .makes(old, item -> item.resized(lowerBound, extent));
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
                .makes(old, item -> item.subarray(sizes, box, starts, order(order)));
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
        Distribution[] shares =
                IntStream.range(0, dimensions).mapToObj(sharing::of).toArray(Distribution[]::new);
        return new TypeContents(width, Abi.COMBINER_DARRAY)
                .integers(size, rank, dimensions)
                .counts(sharing.sizes.longs(dimensions))
                .integers(sharing.kinds.longs(dimensions))
                .integers(sharing.blocks.longs(dimensions))
                .integers(sharing.ranks.longs(dimensions))
                .integers(order)
                .makes(old, item -> item.distributed(rank, order(order), shares));
    }

    static Type typeCreateF90Integer(int range) {
        int bytes = range <= 2 ? 1 : range <= 4 ? 2 : range <= 9 ? 4 : range <= 18 ? 8 : range <= 38 ? 16 : 0;
        return fortran(sized(Abi.TYPECLASS_INTEGER, bytes), Abi.COMBINER_F90_INTEGER, range);
    }

    static Type typeCreateF90Real(int digits, int range) {
        return fortran(real(digits, range), Abi.COMBINER_F90_REAL, digits, range);
    }

    static Type typeCreateF90Complex(int digits, int range) {
        NamedType part = real(digits, range);
        NamedType complex = part == NamedType.LONG_DOUBLE
                ? NamedType.C_LONG_DOUBLE_COMPLEX
                : sized(Abi.TYPECLASS_COMPLEX, 2 * (int) part.datatype.byteSize());
        return fortran(complex, Abi.COMBINER_F90_COMPLEX, digits, range);
    }

    static long typeMatchSize(int typeClass, int bytes) {
        return sized(typeClass, bytes).handle;
    }

    static long typeGetValueIndex(Type value, Type index) {
        if (!value.isPredefined() || !index.isPredefined()) {
            return Abi.DATATYPE_NULL;
        }
        return Arrays.stream(NamedType.values())
                .filter(type -> type.members().equals(Arrays.asList(value.base, index.base)))
                .mapToLong(type -> type.handle)
                .findFirst()
                .orElse(Abi.DATATYPE_NULL);
    }

    /** Chooses as gfortran's {@code selected_real_kind} does. */
    private static NamedType real(int digits, int range) {
        if (digits > 33 || range > 4931) {
            throw new Failure(Abi.ERR_ARG, "no real has " + digits + " digits and a range of " + range);
        } else if (digits > 15 || range > 307) {
            return digits > 18 ? NamedType.REAL16 : NamedType.LONG_DOUBLE;
        }
        return digits > 6 || range > 37 ? NamedType.REAL8 : NamedType.REAL4;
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
                                .integers(Arrays.stream(numbers).asLongStream().toArray()),
                        BoundMarkers.NONE));
    }

    private static Datatype.Order order(int order) {
        if (order != Abi.ORDER_C && order != Abi.ORDER_FORTRAN) {
            throw new Failure(Abi.ERR_ARG, order + " is no order of an array");
        }
        return order == Abi.ORDER_C ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
    }
}
