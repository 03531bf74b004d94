package io.weft.shmem;

import io.weft.internal.rma.Atomic;
import java.util.concurrent.CompletableFuture;

/** A symmetric array of floats. Its atomics are atomic among each other, and one that returns a value returns the old one. */
public final class SymmetricFloats extends SymmetricArray<SymmetricFloats> {
    SymmetricFloats(Place place) {
        super(place);
    }

    @Override
    SymmetricFloats at(Place other) {
        return new SymmetricFloats(other);
    }

    /** Returns an element of this PE's copy. */
    public float get(long index) {
        return Float.intBitsToFloat((int) Elements.getOwn(place, index, Float.BYTES));
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, float value) {
        Elements.setOwn(place, index, Float.BYTES, Float.floatToRawIntBits(value));
    }

    /** Returns an element of a PE's copy. */
    public float get(long index, int pe) {
        return Float.intBitsToFloat((int) Elements.get(place, index, Float.BYTES, pe));
    }

    /** Sets an element of a PE's copy, atomically. */
    public void put(long index, float value, int pe) {
        Elements.put(place, index, Float.BYTES, Float.floatToRawIntBits(value), pe);
    }

    /** Reads an element atomically. */
    public float getAtomic(long index, int pe) {
        return Float.intBitsToFloat((int) Elements.apply(place, index, Float.BYTES, Atomic.OR, 0, 0, pe, true));
    }

    /** The non-blocking form of {@link #getAtomic}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Float> getAtomicAsync(long index, int pe) {
        return Elements.applyAsync(
                place, index, Float.BYTES, Atomic.OR, 0, 0, pe, bits -> Float.intBitsToFloat((int) bits));
    }

    /** Replaces an element atomically. */
    public float swap(long index, float value, int pe) {
        return Float.intBitsToFloat((int)
                Elements.apply(place, index, Float.BYTES, Atomic.SWAP, Float.floatToRawIntBits(value), 0, pe, true));
    }

    /** The non-blocking form of {@link #swap}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Float> swapAsync(long index, float value, int pe) {
        return Elements.applyAsync(
                place,
                index,
                Float.BYTES,
                Atomic.SWAP,
                Float.floatToRawIntBits(value),
                0,
                pe,
                bits -> Float.intBitsToFloat((int) bits));
    }
}
