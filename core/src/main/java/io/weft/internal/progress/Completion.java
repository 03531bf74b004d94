package io.weft.internal.progress;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The end of a request: whether it has come, how it went, and who waits for it. It changes under the engine's lock. */
public class Completion implements Condition {
    /** Why a request did not succeed. */
    public record Failure(ErrorClass errorClass, String message) {
        public WeftException toException() {
            return new WeftException(errorClass, message);
        }
    }

    private boolean done;
    private @Nullable Failure failure;
    private @Nullable Waiter waiter;

    @Override
    public final boolean isMet() {
        return done;
    }

    /** Is {@link #isMet} for a thread without the lock, which then sees all that the request has written. */
    public final boolean isDone() {
        boolean seen = done;
        VarHandle.acquireFence();
        return seen;
    }

    public final @Nullable Failure failure() {
        return failure;
    }

    /** It has room for one waiter. Any other has to poll. */
    @Override
    public boolean subscribe(Waiter newWaiter) {
        if (waiter == null || waiter.equals(newWaiter) || !waiter.isWaiting()) {
            waiter = newWaiter;
            return true;
        }
        return false;
    }

    /** Records a failure unless there is one already. The request may still have work to do. */
    public final void recordFailure(@Nullable Failure cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Ends the request, and wakes its waiter. */
    public final void signal() {
        // A volatile store would make the thread wait until its last frame has reached the other core.
        VarHandle.releaseFence();
        done = true;
        Waiter woken = waiter;
        if (woken != null) {
            waiter = null;
            woken.wake();
        }
    }

    /** Makes it ready for another request. */
    public final void reopen() {
        failure = null;
        done = false;
    }
}
