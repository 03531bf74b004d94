package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An asynchronous operation of a worker. It completes exactly once, with a result or an error, and its buffer belongs to Weft until
 * then. A program can check for completion with {@link #test}, {@link #await()}, {@link #whenDone} or {@link #future}.
 *
 * <p>A call with a bad argument throws at once, and sends nothing. Every other error, such as a failed endpoint, is reported
 * through the operation.
 *
 * @param <T> the result
 */
public class Operation<T> {
    static final Completion.Failure CANCELLED = new Completion.Failure(ErrorClass.CANCELLED, "it was cancelled");

    final WorkerCore core;
    private final ProgressEngine progress;
    private final String name;
    private final Completion completion = new Completion();
    private @Nullable T result;
    private @Nullable List<Runnable> callbacks;
    private int waiters;

    Operation(WorkerCore core, String name) {
        this.core = core;
        this.progress = core.progress;
        this.name = name;
    }

    /** Tells whether it has completed. This makes no progress, and any thread may call it. */
    public final boolean isDone() {
        if (!completion.isDone() && needsAttention()) {
            progress.run(this::resume);
        }
        return completion.isDone();
    }

    /** Makes progress without blocking, and tells whether the operation has completed. */
    public final boolean test() {
        if (!completion.isDone()) {
            progress.lock();
            try {
                boolean _ = progress.test(completion);
            } finally {
                progress.unlock();
            }
        }
        return isDone();
    }

    /**
     * Waits for completion, and returns the result. A virtual thread releases its carrier while it waits.
     *
     * <p>A wait can throw before the operation has completed. A send then continues. A receive, a claim or a read is suspended,
     * unless a callback or another thread waits for it. It leaves incoming data to other operations, except while the program
     * awaits or tests it again.
     *
     * @throws WeftException with the operation's error; or of class {@link ErrorClass#INTERRUPTED}; or of class {@link
     *     ErrorClass#STATE} if a callback would have to wait
     */
    public final T await() {
        if (!hasEnded()) {
            awaitEnd(ProgressEngine.FOREVER);
        }
        return outcome();
    }

    /**
     * Like {@link #await()}, with a time limit.
     *
     * @throws WeftException of class {@link ErrorClass#TIMED_OUT}, whose message says whether the operation is suspended
     */
    public final T await(Duration limit) {
        if (!hasEnded()) {
            awaitEnd(Math.max(0, TimeUnit.NANOSECONDS.convert(limit)));
        }
        return outcome();
    }

    private void awaitEnd(long nanos) {
        progress.lock();
        try {
            WeftException interruption = waitOrFail(nanos);
            if (interruption != null) {
                String fate =
                        trySettingAside() ? "it takes nothing until it is awaited again" : "the operation goes on";
                throw new WeftException(interruption.errorClass(), interruption.getMessage() + "; " + fate);
            }
        } finally {
            progress.unlock();
        }
    }

    private @Nullable WeftException waitOrFail(long nanos) {
        waiters++;
        try {
            resume();
            return progress.awaitInterruptibly(completion, nanos)
                    ? null
                    : new WeftException(
                            ErrorClass.TIMED_OUT,
                            name + ": it has not ended within " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms");
        } catch (WeftException e) {
            return e;
        } finally {
            waiters--;
        }
    }

    /** Tells whether {@link #resume} has something to do. Any thread may call it. */
    boolean needsAttention() {
        return false;
    }

    /** Called when the program awaits or tests the operation. Needs the lock. */
    void resume() {}

    /** Called when a wait has thrown. Tells whether the operation is now suspended. Needs the lock. */
    boolean trySettingAside() {
        return false;
    }

    final boolean isAwaited() {
        return callbacks != null || waiters > 0;
    }

    final boolean hasEnded() {
        return completion.isDone();
    }

    /**
     * Calls back once, with the result or the error. The callback runs on a thread that makes progress for the worker, even if the
     * operation has already completed. Only after the worker has closed does it run immediately. It must not wait.
     */
    public final void whenDone(BiConsumer<? super @Nullable T, @Nullable WeftException> callback) {
        requireNonNull(callback);
        Runnable report = () -> callback.accept(result, error());
        if (!progress.call(() -> tryQueueing(report))) {
            report.run();
        }
    }

    /**
     * Returns a future that completes when a callback would be called. Cancelling it calls {@link #cancel}. Waiting for the future
     * makes no progress, so a progress thread or another thread must do that.
     */
    public final CompletableFuture<T> future() {
        CompletableFuture<T> future = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                return Operation.this.cancel() ? super.cancel(false) || isCancelled() : isCancelled();
            }
        };
        if (hasEnded()) {
            settle(future);
        } else {
            whenDone((_, _) -> settle(future));
        }
        return future;
    }

    /**
     * Ends the operation with an error of class {@link ErrorClass#CANCELLED} if it has not begun to move data, and tells
     * whether it did. Otherwise the operation goes on to its own end. What can be cancelled is a tagged send or receive,
     * a claim, and a read of a stream.
     */
    public final boolean cancel() {
        return progress.call(() -> !hasEnded() && tryCancelling());
    }

    static Completion.Failure lostBuffer(RuntimeException cause) {
        return new Completion.Failure(
                ErrorClass.BUFFER, "the buffer was lost while it was in use: " + cause.getMessage());
    }

    boolean tryCancelling() {
        return false;
    }

    private boolean tryQueueing(Runnable report) {
        waiters++;
        resume();
        waiters--;
        if (progress.isClosed()) {
            return false;
        }
        if (hasEnded()) {
            core.callBack(report);
        } else {
            callbacks = callbacks == null ? new ArrayList<>(1) : callbacks;
            callbacks.add(report);
        }
        return true;
    }

    private void settle(CompletableFuture<T> future) {
        WeftException error = error();
        if (error == null) {
            future.complete(outcome());
        } else if (error.errorClass() == ErrorClass.CANCELLED) {
            future.completeExceptionally(new CancellationException(error.getMessage()).initCause(error));
        } else {
            future.completeExceptionally(error);
        }
    }

    /** The result is null only where its type is {@link Void}. */
    @SuppressWarnings("NullAway")
    private T outcome() {
        WeftException error = error();
        if (error != null) {
            throw error;
        }
        return result;
    }

    private @Nullable WeftException error() {
        Completion.Failure failure = completion.failure();
        return failure == null ? null : new WeftException(failure.errorClass(), name + ": " + failure.message());
    }

    /** Ends it unless it has ended. Needs the lock. */
    final Operation<T> end(@Nullable T value, Completion.@Nullable Failure cause) {
        if (!hasEnded()) {
            result = cause == null ? value : null;
            completion.recordFailure(cause);
            completion.signal();
            core.noteActivity();
            if (callbacks != null) {
                callbacks.forEach(core::callBack);
                callbacks = null;
            }
        }
        return this;
    }
}
