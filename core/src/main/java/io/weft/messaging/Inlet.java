package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Arrival;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Transfer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One peer's messages of one kind, which are taken in order and not matched. They stay arrivals until they are taken, so
 * the worker's budget bounds them.
 */
final class Inlet {
    private final Engine engine;
    private final Session session;
    private final int largest;
    private final Queue<Arrival> arrivals = new ArrayDeque<>(1);
    private final Span span = new Span();
    private @Nullable Receive fetch;
    private byte @Nullable [] fetched;
    private long tag;

    /** The largest size holds for what {@link #next} takes. */
    Inlet(Engine engine, Session session, int largest) {
        this.engine = engine;
        this.session = session;
        this.largest = largest;
    }

    void add(Arrival arrival) {
        arrivals.add(arrival);
    }

    boolean isEmpty() {
        return fetch == null && arrivals.isEmpty();
    }

    /** Returns the next message's bytes once all are here. If they never will be, the session fails. */
    byte @Nullable [] next() {
        if (fetch == null && !tryFetching()) {
            return null;
        }
        Receive receive = requireNonNull(fetch);
        if (!receive.isMet()) {
            return null;
        }
        Transfer.Failure failure = receive.failure();
        if (failure != null) {
            session.condemn(failure);
            return null;
        }
        byte[] bytes = fetched;
        tag = receive.tag();
        fetch = null;
        fetched = null;
        receive.release();
        return bytes;
    }

    private boolean tryFetching() {
        Arrival first = arrivals.peek();
        if (first == null) {
            return false;
        }
        if (first.size() > largest) {
            session.condemn("sent a piece of " + first.size() + " bytes, and the limit is " + largest);
            return false;
        }
        fetched = new byte[(int) first.size()];
        fetch = engine.receive(arrivals.remove(), span.aim(fetched, 0, fetched.length));
        span.forget();
        return true;
    }

    /** Returns the tag of the message that {@link #next} has returned. */
    long tag() {
        return tag;
    }

    /** Copies the next message straight to a buffer if it is whole and fits. Returns its size, or else -1. */
    long tryMoving(Span buffer) {
        Arrival first = arrivals.peek();
        if (fetch != null || first == null || !first.isWhole() || first.size() > buffer.bytes()) {
            return -1;
        }
        long size = first.size();
        first.copyTo(buffer);
        engine.discard(arrivals.remove());
        return size;
    }

    /** Takes out the next message as it is, for the caller to receive. */
    @Nullable
    Arrival claim() {
        return arrivals.poll();
    }

    void discardRest() {
        arrivals.forEach(engine::discard);
        arrivals.clear();
    }
}
