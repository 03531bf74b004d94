package io.weft.messaging.protocol;

import io.weft.WeftException;
import io.weft.base.Backoff;
import io.weft.base.Doorbell;
import io.weft.base.Log;
import io.weft.base.settings.Setting;
import io.weft.transport.Host;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Does work until a condition holds, and idles in between as its {@link Backoff} says. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class Waiter {
    /** The name of the thread that waits for a worker. */
    public static final String PROGRESS_THREAD = "weft-progress";

    private static final long AUDIT_PERIOD_NANOS = 100_000_000;
    private static final int TESTS_BEFORE_YIELD = 64;

    private final Work work;
    private final Log log;
    private final Doorbell doorbell;
    private final Backoff backoff;
    private long lastAudit = System.nanoTime();
    private int failedTests;
    private volatile Transfer.@Nullable Failure abortion;
    private volatile boolean auditDue;

    /** Once there has been news from outside, a program that polls slowly must not miss its effects. */
    private volatile boolean alert;

    @Nullable
    Vigil vigil;

    /** An engine, or what guards one. */
    public interface Work {
        /** Does one round of work, and returns a positive number if there was any. */
        int progress();

        /** Makes sure that whatever arrives from now on rings the doorbell. */
        void arm();

        /** Looks after what no frame announces, such as a death. Called a few times a second. */
        void audit();

        /** Tells whether something waits for room on a link. Nobody rings when there is room again. */
        boolean hasBacklog();
    }

    public Waiter(Work work, Host host) {
        long yieldNanos = TimeUnit.MICROSECONDS.toNanos(host.settings().get(Setting.YIELD_MICROSECONDS));
        this.work = work;
        this.log = host.log();
        this.doorbell = host.doorbell();
        this.backoff = host.settings().get(Setting.SPIN).equals("never")
                ? new Backoff(0, yieldNanos)
                : Backoff.forRanks(host.standalone() ? 2 : host.neighbors() + 1, yieldNanos);
    }

    /** Returns for how many idle rounds a thread spins. */
    public int spins() {
        return backoff.spins();
    }

    public void await(Condition condition) {
        int idleRounds = 0;
        do {
            if (work.progress() > 0) {
                idleRounds = 0;
            } else if (++idleRounds > backoff.spins()) {
                idle(condition);
                idleRounds = 0;
            }
        } while (!condition.isMet());
    }

    /** Learns the outcome of a poll by the program, and returns it. */
    boolean noteTest(boolean met) {
        if (met) {
            failedTests = 0;
            return true;
        }
        // A program that polls in a loop is waiting too, and must not starve the rank that it waits for.
        if (++failedTests > TESTS_BEFORE_YIELD || backoff.spins() == 0) {
            failedTests = 0;
            checkIn(System.nanoTime());
            Thread.yield();
        } else if (alert) {
            checkIn(System.nanoTime());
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
            if (work.progress() > 0 || condition.isMet()) {
                return;
            }
            now = System.nanoTime();
        }
        Vigil.Stall stall = null;
        condition.setSleeping(true);
        try {
            while (nap(condition, backoff.napNanos(now - since))) {
                now = System.nanoTime();
                stall = vigil == null ? null : vigil.watch(stall, condition, since, now);
            }
        } finally {
            condition.setSleeping(false);
            Vigil.end(stall);
        }
    }

    /** Sleeps unless there is something to do, and tells whether it slept. */
    private boolean nap(Condition condition, long nanos) {
        doorbell.arm();
        try {
            work.arm();
            checkIn(System.nanoTime());
            if (work.progress() > 0 || condition.isMet()) {
                return false;
            }
            long longest = work.hasBacklog() ? Backoff.POLLING_NAP_NANOS : Long.MAX_VALUE;
            doorbell.sleep(Math.clamp(condition.nanosLeft(), 1, Math.min(nanos, longest)));
            return true;
        } finally {
            doorbell.disarm();
        }
    }

    /** Throws if the work is aborted, and audits if that is due. */
    public void checkIn(long now) {
        Transfer.Failure cause = abortion;
        if (cause != null) {
            throw new WeftException(cause.errorClass(), log.party() + ": " + cause.message());
        }
        if (auditDue || now - lastAudit > AUDIT_PERIOD_NANOS) {
            auditDue = false;
            lastAudit = now;
            work.audit();
        }
    }

    void requestAudit() {
        alert = true;
        auditDue = true;
        doorbell.ring();
    }

    synchronized void abort(Transfer.Failure cause) {
        if (abortion == null) {
            abortion = cause;
        }
        doorbell.ring();
    }

    boolean isAborted() {
        return abortion != null;
    }
}
