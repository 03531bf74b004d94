package io.weft.shmem;

import io.weft.ErrorClass;

/**
 * A symmetric array of integers. A PE can wait for its elements to change.
 *
 * @param <A> the kind of array
 */
public abstract sealed class SymmetricIntegers<A extends SymmetricIntegers<A>> extends SymmetricArray<A>
        permits SymmetricBytes, SymmetricShorts, SymmetricInts, SymmetricLongs {
    SymmetricIntegers(Place place) {
        super(place);
    }

    /** Tells whether an element of this PE's copy compares with a value as given. */
    public final boolean test(long index, Comparison comparison, long value) {
        return place.peers().rma.test(holds(index, comparison, value));
    }

    /** Waits until an element of this PE's copy compares with a value as given, and returns what it was then. */
    public final long await(long index, Comparison comparison, long value) {
        int width = elementType().byteSize();
        long[] seen = new long[1];
        place.peers().rma.awaitMemory(() -> {
            seen[0] = Elements.getOwn(place, index, width);
            return comparison.holds(seen[0], value, width);
        });
        return seen[0];
    }

    /** Returns the conditions that each element of this PE's copy compares with one value as given. */
    public final Conditions each(Comparison comparison, long value) {
        return new Conditions(place, index -> holds(index, comparison, value));
    }

    /** Returns the conditions that each element of this PE's copy compares with its own value as given. */
    public final Conditions each(Comparison comparison, long[] values) {
        if (values.length != length()) {
            throw place.peers().error(ErrorClass.COUNT, values.length + " values to compare with " + this);
        }
        return new Conditions(place, index -> holds(index, comparison, values[index]));
    }

    private boolean holds(long index, Comparison comparison, long value) {
        return comparison.holds(
                Elements.getOwn(place, index, elementType().byteSize()),
                value,
                elementType().byteSize());
    }
}
