package io.weft.internal.tag;

import java.util.Arrays;
import java.util.function.Supplier;

/** Keeps used envelopes for the next message, up to a number that covers any window of requests in real use. */
final class Pool<T extends Envelope> {
    private final int capacity;
    private final Supplier<T> maker;

    /** The free ones lie below {@code size}. Above it lie stale references, which saves clearing them. */
    private Object[] free = {};

    private int size;

    Pool(int capacity, Supplier<T> maker) {
        this.capacity = capacity;
        this.maker = maker;
    }

    @SuppressWarnings("unchecked")
    T take() {
        return size == 0 ? maker.get() : (T) free[--size];
    }

    @SuppressWarnings("ReferenceEquality")
    void give(T member) {
        if (size == free.length && !grow()) {
            return;
        }
        // A blocking call gives back what it took, and a store of a reference is dear.
        if (free[size] != member) {
            free[size] = member;
        }
        size++;
    }

    private boolean grow() {
        if (size < capacity) {
            free = Arrays.copyOf(free, Math.min(2 * size + 1, capacity));
        }
        return size < capacity;
    }
}
