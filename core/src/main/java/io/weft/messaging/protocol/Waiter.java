package io.weft.messaging.protocol;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Backoff;
import io.weft.base.Doorbell;
import org.jspecify.annotations.Nullable;

/** Drives an engine until a condition holds, and idles in between as its {@link Backoff} says. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
final class Waiter {
    private static final long AUDIT_PERIOD_NANOS = 100_000_000;
    private static final int TESTS_BEFORE_YIELD = 64;

    private final Engine engine;
    private final Doorbell doorbell;
    private final Backoff backoff;
    private long lastAudit = System.nanoTime();
    private int failedTests;
    private volatile @Nullable String abortReason;

    Waiter(Engine engine, Doorbell doorbell, Backoff backoff) {
        this.engine = engine;
        this.doorbell = doorbell;
        this.backoff = backoff;
    }

    void await(Condition condition) {
        int idleRounds = 0;
        do {
            if (engine.progress() > 0) {
                idleRounds = 0;
            } else if (++idleRounds > backoff.spins()) {
                idle(condition);
                idleRounds = 0;
            }
        } while (!condition.isMet());
    }

    boolean test(Condition condition) {
        if (!condition.isMet()) {
            engine.drain();
        }
        if (condition.isMet()) {
            failedTests = 0;
            return true;
        }
        // A program that polls in a loop is waiting too, and must not starve the rank that it waits for.
        if (++failedTests > TESTS_BEFORE_YIELD || backoff.spins() == 0) {
            failedTests = 0;
            checkIn(System.nanoTime());
            Thread.yield();
        }
        return false;
    }

    /** Returns when there was work, or when the condition holds. */
    private void idle(Condition condition) {
        long since = System.nanoTime();
        long now = since;
        while (backoff.napNanos(now - since) == 0) {
            checkIn(now);
            Thread.yield();
            if (engine.progress() > 0 || condition.isMet()) {
                return;
            }
            now = System.nanoTime();
        }
        condition.setSleeping(true);
        try {
            while (nap(condition, backoff.napNanos(now - since))) {
                now = System.nanoTime();
            }
        } finally {
            condition.setSleeping(false);
        }
    }

    /** Sleeps unless there is something to do, and tells whether it slept. */
    private boolean nap(Condition condition, long nanos) {
        doorbell.arm();
        try {
            engine.transports.arm();
            checkIn(System.nanoTime());
            if (engine.progress() > 0 || condition.isMet()) {
                return false;
            }
            // Nobody rings when a full link has room again.
            doorbell.sleep(engine.backlog.isEmpty() ? nanos : Math.min(nanos, Backoff.POLLING_NAP_NANOS));
            return true;
        } finally {
            doorbell.disarm();
        }
    }

    private void checkIn(long now) {
        String reason = abortReason;
        if (reason != null) {
            throw new WeftException(ErrorClass.ABORTED, engine.log().party() + ": " + reason);
        }
        if (now - lastAudit > AUDIT_PERIOD_NANOS) {
            lastAudit = now;
            engine.transports.audit();
        }
    }

    void abort(String reason) {
        abortReason = reason;
        doorbell.ring();
    }

    boolean isAborted() {
        return abortReason != null;
    }
}
