package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happens, and that threads wait for. It changes under the worker's lock, and anyone may read it. */
class Signal {
    private static final VarHandle RAISED = raisedHandle();

    @SuppressWarnings("UnusedVariable") // It is used through the handle.
    private boolean raised;

    private @Nullable List<Thread> waiters;

    private static VarHandle raisedHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Signal.class, "raised", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    final boolean isRaised() {
        return (boolean) RAISED.getAcquire(this);
    }

    /** A volatile store would make the thread wait until its last frame has reached the other core. */
    final void raise(Driver driver) {
        RAISED.setRelease(this, true);
        if (waiters != null && !waiters.isEmpty()) {
            driver.wake(waiters);
        }
    }

    final void lower() {
        RAISED.setRelease(this, false);
    }

    final boolean hasWaiters() {
        return waiters != null && !waiters.isEmpty();
    }

    void addWaiter(Thread thread) {
        if (waiters == null) {
            waiters = new ArrayList<>(1);
        }
        waiters.add(thread);
    }

    final void removeWaiter(Thread thread) {
        requireNonNull(waiters).remove(thread);
    }
}
