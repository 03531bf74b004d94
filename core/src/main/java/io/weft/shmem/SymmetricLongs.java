package io.weft.shmem;

import io.weft.internal.rma.Atomic;
import io.weft.messaging.AtomicOp;
import java.util.concurrent.CompletableFuture;

/** A symmetric array of longs. Its atomics are atomic among each other, and one that returns a value returns the old one. */
public final class SymmetricLongs extends SymmetricIntegers<SymmetricLongs> {
    SymmetricLongs(Place place) {
        super(place);
    }

    @Override
    SymmetricLongs at(Place other) {
        return new SymmetricLongs(other);
    }

    /**
     * Returns a view of each element as a lock, which must be 0 on all PEs at its first use. As in C, such a lock is held by a PE, and
     * any of its threads may release it. A PE must make all calls for one lock through one view.
     */
    public SymmetricLocks asLocks() {
        return new SymmetricLocks(place, false);
    }

    /** Returns an element of this PE's copy. */
    public long get(long index) {
        return Elements.getOwn(place, index, Long.BYTES);
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, long value) {
        Elements.setOwn(place, index, Long.BYTES, value);
    }

    /** Returns an element of a PE's copy. */
    public long get(long index, int pe) {
        return Elements.get(place, index, Long.BYTES, pe);
    }

    /** Sets an element of a PE's copy, atomically. */
    public void put(long index, long value, int pe) {
        Elements.put(place, index, Long.BYTES, value, pe);
    }

    /** Reads an element atomically. */
    public long getAtomic(long index, int pe) {
        return Elements.apply(place, index, Long.BYTES, Atomic.OR, 0, 0, pe, true);
    }

    /** The non-blocking form of {@link #getAtomic}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Long> getAtomicAsync(long index, int pe) {
        return Elements.applyAsync(place, index, Long.BYTES, Atomic.OR, 0, 0, pe, Long::valueOf);
    }

    /** Changes an element atomically, by the next quiet. */
    public void update(long index, AtomicOp op, long operand, int pe) {
        long _ = Elements.apply(place, index, Long.BYTES, Elements.atomicOf(op), operand, 0, pe, false);
    }

    /** Changes an element atomically. */
    public long getAndUpdate(long index, AtomicOp op, long operand, int pe) {
        return Elements.apply(place, index, Long.BYTES, Elements.atomicOf(op), operand, 0, pe, true);
    }

    /** The non-blocking form of {@link #getAndUpdate}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Long> getAndUpdateAsync(long index, AtomicOp op, long operand, int pe) {
        return Elements.applyAsync(place, index, Long.BYTES, Elements.atomicOf(op), operand, 0, pe, Long::valueOf);
    }

    /** Replaces an element atomically if it has the expected value. */
    public long compareAndSwap(long index, long expected, long value, int pe) {
        return Elements.apply(place, index, Long.BYTES, Atomic.COMPARE_AND_SWAP, value, expected, pe, true);
    }

    /** The non-blocking form of {@link #compareAndSwap}. The future completes by the next quiet, and its callbacks must not wait. */
    public CompletableFuture<Long> compareAndSwapAsync(long index, long expected, long value, int pe) {
        return Elements.applyAsync(
                place, index, Long.BYTES, Atomic.COMPARE_AND_SWAP, value, expected, pe, Long::valueOf);
    }

    /** Like {@link #update} with {@link AtomicOp#ADD}. */
    public void add(long index, long amount, int pe) {
        update(index, AtomicOp.ADD, amount, pe);
    }

    /** Like {@link #getAndUpdate} with {@link AtomicOp#ADD}. */
    public long getAndAdd(long index, long amount, int pe) {
        return getAndUpdate(index, AtomicOp.ADD, amount, pe);
    }
}
