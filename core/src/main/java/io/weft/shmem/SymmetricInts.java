package io.weft.shmem;

import io.weft.internal.rma.Atomic;
import io.weft.messaging.AtomicOp;
import java.util.concurrent.CompletableFuture;

/** A symmetric array of ints. Its atomics are atomic among each other, and one that returns a value returns the old one. */
public final class SymmetricInts extends SymmetricIntegers<SymmetricInts> {
    SymmetricInts(Place place) {
        super(place);
    }

    @Override
    SymmetricInts at(Place other) {
        return new SymmetricInts(other);
    }

    /** Returns an element of this PE's copy. */
    public int get(long index) {
        return (int) Elements.getOwn(place, index, Integer.BYTES);
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, int value) {
        Elements.setOwn(place, index, Integer.BYTES, value);
    }

    /** Returns an element of a PE's copy. */
    public int get(long index, int pe) {
        return (int) Elements.get(place, index, Integer.BYTES, pe);
    }

    /** Sets an element of a PE's copy, atomically. */
    public void put(long index, int value, int pe) {
        Elements.put(place, index, Integer.BYTES, value, pe);
    }

    /** Reads an element atomically. */
    public int getAtomic(long index, int pe) {
        return (int) Elements.apply(place, index, Integer.BYTES, Atomic.OR, 0, 0, pe, true);
    }

    /** The non-blocking form of {@link #getAtomic}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Integer> getAtomicAsync(long index, int pe) {
        return Elements.applyAsync(place, index, Integer.BYTES, Atomic.OR, 0, 0, pe, bits -> (int) bits);
    }

    /** Changes an element atomically, by the next quiet. */
    public void update(long index, AtomicOp op, int operand, int pe) {
        long _ = Elements.apply(place, index, Integer.BYTES, Elements.atomicOf(op), operand, 0, pe, false);
    }

    /** Changes an element atomically. */
    public int getAndUpdate(long index, AtomicOp op, int operand, int pe) {
        return (int) Elements.apply(place, index, Integer.BYTES, Elements.atomicOf(op), operand, 0, pe, true);
    }

    /** The non-blocking form of {@link #getAndUpdate}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Integer> getAndUpdateAsync(long index, AtomicOp op, int operand, int pe) {
        return Elements.applyAsync(
                place, index, Integer.BYTES, Elements.atomicOf(op), operand, 0, pe, bits -> (int) bits);
    }

    /** Replaces an element atomically if it has the expected value. */
    public int compareAndSwap(long index, int expected, int value, int pe) {
        return (int) Elements.apply(place, index, Integer.BYTES, Atomic.COMPARE_AND_SWAP, value, expected, pe, true);
    }

    /** The non-blocking form of {@link #compareAndSwap}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Integer> compareAndSwapAsync(long index, int expected, int value, int pe) {
        return Elements.applyAsync(
                place, index, Integer.BYTES, Atomic.COMPARE_AND_SWAP, value, expected, pe, bits -> (int) bits);
    }

    /** Like {@link #update} with {@link AtomicOp#ADD}. */
    public void add(long index, int amount, int pe) {
        update(index, AtomicOp.ADD, amount, pe);
    }

    /** Like {@link #getAndUpdate} with {@link AtomicOp#ADD}. */
    public int getAndAdd(long index, int amount, int pe) {
        return getAndUpdate(index, AtomicOp.ADD, amount, pe);
    }
}
