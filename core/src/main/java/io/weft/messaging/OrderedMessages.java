package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One peer's messages of one kind, which are consumed in order without matching. They remain unexpected messages until then, so
 * they count against the worker's budget.
 */
final class OrderedMessages {
    private final TagEngine engine;
    private final Connection connection;
    private final int largest;
    private final Queue<UnexpectedMessage> arrivals = new ArrayDeque<>(1);
    private final Span span = new Span();
    private @Nullable Receive fetch;
    private byte @Nullable [] fetched;
    private long tag;

    /** The size limit applies to the messages that {@link #next} returns. */
    OrderedMessages(TagEngine engine, Connection connection, int largest) {
        this.engine = engine;
        this.connection = connection;
        this.largest = largest;
    }

    void add(UnexpectedMessage arrival) {
        arrivals.add(arrival);
    }

    /** The other one must be empty. */
    void moveTo(OrderedMessages other) {
        other.arrivals.addAll(arrivals);
        other.fetch = fetch;
        other.fetched = fetched;
        arrivals.clear();
        fetch = null;
        fetched = null;
    }

    boolean isEmpty() {
        return fetch == null && arrivals.isEmpty();
    }

    /** Returns the next message's bytes once all have arrived. If they never will, the connection fails. */
    byte @Nullable [] next() {
        if (fetch == null && !tryFetching()) {
            return null;
        }
        Receive receive = requireNonNull(fetch);
        if (!receive.isMet()) {
            return null;
        }
        Completion.Failure failure = receive.failure();
        if (failure != null) {
            connection.failSoon(failure);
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
        UnexpectedMessage first = arrivals.peek();
        if (first == null) {
            return false;
        }
        if (first.size() > largest) {
            connection.failSoon("sent a piece of " + first.size() + " bytes, and the limit is " + largest);
            return false;
        }
        fetched = new byte[(int) first.size()];
        fetch = engine.receive(arrivals.remove(), span.wrap(fetched, 0, fetched.length));
        span.forget();
        return true;
    }

    /** Returns the tag of the message that {@link #next} has returned. */
    long tag() {
        return tag;
    }

    /** Copies the next message straight to a buffer if it is whole and fits. Returns its size, or else -1. */
    long tryMoving(Span buffer) {
        UnexpectedMessage first = arrivals.peek();
        if (fetch != null || first == null || !first.isWhole() || first.size() > buffer.bytes()) {
            return -1;
        }
        long size = first.size();
        first.copyTo(buffer);
        engine.discard(arrivals.remove());
        return size;
    }

    /** Removes the next message without reading it, for the caller to receive. */
    @Nullable
    UnexpectedMessage claim() {
        return arrivals.poll();
    }

    void discardRest() {
        arrivals.forEach(engine::discard);
        arrivals.clear();
    }
}
