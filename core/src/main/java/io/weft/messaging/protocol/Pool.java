package io.weft.messaging.protocol;

import java.util.function.Supplier;

/** Keeps used envelopes for the next message, up to a number that covers any window of requests in real use. */
final class Pool<T extends Envelope> {
    private final Chain<T> free = new Chain<>();
    private final Supplier<T> maker;
    private int room;

    Pool(int capacity, Supplier<T> maker) {
        this.room = capacity;
        this.maker = maker;
    }

    T take() {
        T member = free.poll();
        if (member == null) {
            return maker.get();
        }
        room++;
        return member;
    }

    void give(T member) {
        if (room > 0) {
            room--;
            free.push(member);
        }
    }
}
