package io.weft.shmem;

import io.weft.internal.rma.Atomic;
import java.util.concurrent.CompletableFuture;

/** A symmetric array of doubles. Its atomics are atomic among each other, and one that returns a value returns the old one. */
public final class SymmetricDoubles extends SymmetricArray<SymmetricDoubles> {
    SymmetricDoubles(Place place) {
        super(place);
    }

    @Override
    SymmetricDoubles at(Place other) {
        return new SymmetricDoubles(other);
    }

    /** Returns an element of this PE's copy. */
    public double get(long index) {
        return Double.longBitsToDouble(Elements.getOwn(place, index, Double.BYTES));
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, double value) {
        Elements.setOwn(place, index, Double.BYTES, Double.doubleToRawLongBits(value));
    }

    /** Returns an element of a PE's copy. */
    public double get(long index, int pe) {
        return Double.longBitsToDouble(Elements.get(place, index, Double.BYTES, pe));
    }

    /** Sets an element of a PE's copy, atomically. */
    public void put(long index, double value, int pe) {
        Elements.put(place, index, Double.BYTES, Double.doubleToRawLongBits(value), pe);
    }

    /** Reads an element atomically. */
    public double getAtomic(long index, int pe) {
        return Double.longBitsToDouble(Elements.apply(place, index, Double.BYTES, Atomic.OR, 0, 0, pe, true));
    }

    /** The non-blocking form of {@link #getAtomic}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Double> getAtomicAsync(long index, int pe) {
        return Elements.applyAsync(place, index, Double.BYTES, Atomic.OR, 0, 0, pe, Double::longBitsToDouble);
    }

    /** Replaces an element atomically. */
    public double swap(long index, double value, int pe) {
        return Double.longBitsToDouble(Elements.apply(
                place, index, Double.BYTES, Atomic.SWAP, Double.doubleToRawLongBits(value), 0, pe, true));
    }

    /** The non-blocking form of {@link #swap}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Double> swapAsync(long index, double value, int pe) {
        return Elements.applyAsync(
                place,
                index,
                Double.BYTES,
                Atomic.SWAP,
                Double.doubleToRawLongBits(value),
                0,
                pe,
                Double::longBitsToDouble);
    }
}
