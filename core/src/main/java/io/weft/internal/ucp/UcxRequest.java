package io.weft.internal.ucp;

import io.weft.WeftException;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An operation as UCP reports it. The binding ends it in one of three ways: {@link #tryEndingAtOnce}, {@link #whenDone} or {@link #await}.
 * Until then its status is {@code INPROGRESS}, whatever the progress thread has done.
 */
public final class UcxRequest {
    /** The last has the result. */
    private final List<? extends Operation<?>> parts;

    private boolean immediate = true;
    private @Nullable Consumer<UcxRequest> finisher;
    private volatile UcsStatus status = UcsStatus.INPROGRESS;
    private UcsStatus outcome = UcsStatus.OK;
    private long value;
    private long tag;

    UcxRequest(Operation<?> operation) {
        this(List.of(operation));
    }

    UcxRequest(List<? extends Operation<?>> parts) {
        this.parts = parts;
    }

    /** Has it end only after the callbacks that are due already. */
    UcxRequest deferred() {
        immediate = false;
        return this;
    }

    /** Keeps it from ending ahead of an earlier request of those that a counter counts. */
    UcxRequest inOrderOf(AtomicInteger unreported) {
        immediate = unreported.getAndIncrement() == 0;
        return then(_ -> unreported.decrementAndGet());
    }

    UcxRequest withValue(long result) {
        value = result;
        return this;
    }

    /** Adds a step that runs as it ends, before the program can see that. The step may change the {@link #outcome}. */
    public UcxRequest then(Consumer<UcxRequest> step) {
        finisher = finisher == null ? step : finisher.andThen(step);
        return this;
    }

    /** Returns the status that it is about to end with. */
    public UcsStatus outcome() {
        return outcome;
    }

    public void setOutcome(UcsStatus newOutcome) {
        outcome = newOutcome;
    }

    public UcsStatus status() {
        return status;
    }

    /** Returns the bytes that were received, or the old value of an atomic's word. */
    public long value() {
        return value;
    }

    /** Returns the sender's tag. */
    public long tag() {
        return tag;
    }

    /** Ends it if its operation has succeeded already. An error of the operation always comes by way of the callback. */
    public boolean tryEndingAtOnce() {
        if (immediate && parts.getLast().isDone()) {
            collect(parts.getLast());
            if (outcome == UcsStatus.OK) {
                end();
                return true;
            }
        }
        return false;
    }

    /** Has the worker's progress end it, and then run a callback. */
    public void whenDone(Runnable callback) {
        whenDone(0, callback);
    }

    private void whenDone(int part, Runnable callback) {
        parts.get(part).whenDone((result, error) -> {
            collect(result, error);
            if (part + 1 < parts.size()) {
                whenDone(part + 1, callback);
            } else {
                end();
                callback.run();
            }
        });
    }

    /** Ends it without running any callback. An interrupt does not end the wait. */
    public UcsStatus await() {
        awaitParts();
        parts.forEach(this::collect);
        end();
        return status;
    }

    void awaitParts() {
        boolean interrupted = false;
        for (Operation<?> part : parts) {
            while (!part.isDone()) {
                try {
                    var _ = part.await();
                } catch (WeftException collectedLater) {
                    interrupted |= Thread.interrupted();
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Makes it end as cancelled, unless it has begun to move data. */
    public void cancel() {
        boolean _ = parts.getLast().cancel();
    }

    private void collect(Operation<?> ended) {
        try {
            collect(ended.await(), null);
        } catch (WeftException e) {
            collect(null, e);
        }
    }

    private void collect(@Nullable Object result, @Nullable WeftException error) {
        if (error != null && outcome == UcsStatus.OK) {
            outcome = UcsStatus.of(error);
        } else if (result instanceof Received received) {
            value = received.byteSize();
            tag = received.tag();
        } else if (result instanceof Number number) {
            value = number.longValue();
        }
    }

    private void end() {
        if (finisher != null) {
            finisher.accept(this);
        }
        status = outcome;
    }
}
