package io.weft.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * A reduction: how two values become one. It must be associative. It need not commute, because Weft always combines
 * values in rank order, with those of lower ranks on the left.
 *
 * <p>A segment or a {@code ByteBuffer} has no element type until {@link Buf#as(ElementType)} gives it one. Until then only the
 * bitwise reductions take it, and those of your own that name bytes or a datatype.
 *
 * <p>A value that has nothing to be combined with, as on a single rank, stays as it is. Integers wrap as in Java. {@code MIN} and {@code MAX} treat NaN as {@link Math#min(double, double)} does.
 */
public sealed interface Op {
    /** The sum of numbers. */
    Op SUM = Builtin.SUM;
    /** The product of numbers. */
    Op PRODUCT = Builtin.PRODUCT;
    /** The smallest number. */
    Op MIN = Builtin.MIN;
    /** The largest number. */
    Op MAX = Builtin.MAX;
    /** Whether all are true. An integer is true unless it is 0, and the result is 1 or 0. */
    Op AND = Builtin.AND;
    /** Whether any is true. An integer is true unless it is 0, and the result is 1 or 0. */
    Op OR = Builtin.OR;
    /** Whether an odd number are true. An integer is true unless it is 0, and the result is 1 or 0. */
    Op XOR = Builtin.XOR;
    /** Java's {@code &} on integers or booleans. */
    Op BIT_AND = Builtin.BIT_AND;
    /** Java's {@code |} on integers or booleans. */
    Op BIT_OR = Builtin.BIT_OR;
    /** Java's {@code ^} on integers or booleans. */
    Op BIT_XOR = Builtin.BIT_XOR;

    /**
     * Of pairs such as {@link Datatype#DOUBLE_INT}, the one with the smallest value, and then the smallest location. Of
     * {@linkplain Buf#ofRecords records}, the first component is the value, and the others in their order are the location.
     */
    Op MIN_LOCATION = Located.MIN_LOCATION;

    /** Is {@link #MIN_LOCATION} for the largest value, and then the smallest location. */
    Op MAX_LOCATION = Located.MAX_LOCATION;

    /** Makes a reduction of the items of a datatype. It gets a buffer in pieces of whole items. */
    static Op ofItems(Datatype type, ItemFunction function) {
        return new OfItems(requireNonNull(type), requireNonNull(function));
    }

    /** Makes a reduction of ints. */
    static Op ofInts(IntBinaryOperator function) {
        return new OfInts(requireNonNull(function));
    }

    /** Makes a reduction of longs. */
    static Op ofLongs(LongBinaryOperator function) {
        return new OfLongs(requireNonNull(function));
    }

    /** Makes a reduction of doubles. */
    static Op ofDoubles(DoubleBinaryOperator function) {
        return new OfDoubles(requireNonNull(function));
    }

    /** Makes a reduction of any element type. It gets a buffer in pieces that may end at any element. */
    static <A> Op ofArrays(Class<A> arrayType, ArrayFunction<A> function) {
        return new OfArrays<>(requireNonNull(arrayType), requireNonNull(function));
    }

    /**
     * Combines the elements of two primitive arrays.
     *
     * @param <A> the array type, such as {@code float[]}
     */
    @FunctionalInterface
    interface ArrayFunction<A> {
        /** Sets {@code right[i]} to the combination of {@code left[i]} and {@code right[i]} for {@code i < count}. */
        void combine(A left, A right, int count);
    }

    /** The reductions that MPI predefines; see the constants of {@link Op}. */
    enum Builtin implements Op {
        /** {@link Op#SUM}. */
        SUM,
        /** {@link Op#PRODUCT}. */
        PRODUCT,
        /** {@link Op#MIN}. */
        MIN,
        /** {@link Op#MAX}. */
        MAX,
        /** {@link Op#AND}. */
        AND,
        /** {@link Op#OR}. */
        OR,
        /** {@link Op#XOR}. */
        XOR,
        /** {@link Op#BIT_AND}. */
        BIT_AND,
        /** {@link Op#BIT_OR}. */
        BIT_OR,
        /** {@link Op#BIT_XOR}. */
        BIT_XOR
    }

    /** The reductions of pairs; see the constants of {@link Op}. */
    enum Located implements Op {
        /** {@link Op#MIN_LOCATION}. */
        MIN_LOCATION,
        /** {@link Op#MAX_LOCATION}. */
        MAX_LOCATION
    }

    /** Combines items whose elements lie one after another with no gap, in native byte order. */
    @FunctionalInterface
    interface ItemFunction {
        /** Sets each of the first {@code count} items on the right to the combination of the left one and itself. */
        void combine(MemorySegment left, MemorySegment right, long count);
    }

    /** What {@link #ofItems} makes. */
    record OfItems(Datatype type, ItemFunction function) implements Op {}

    /** What {@link #ofInts} makes. */
    record OfInts(IntBinaryOperator function) implements Op {}

    /** What {@link #ofLongs} makes. */
    record OfLongs(LongBinaryOperator function) implements Op {}

    /** What {@link #ofDoubles} makes. */
    record OfDoubles(DoubleBinaryOperator function) implements Op {}

    /** What {@link #ofArrays} makes. */
    record OfArrays<A>(Class<A> arrayType, ArrayFunction<A> function) implements Op {}
}
