package io.weft.messaging.protocol;

import io.weft.base.Doorbell;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Lets any number of threads use one engine. A thread holds the turn while it uses the engine, and gives it up while it
 * waits. One waiting thread leads: it polls, and sleeps on the doorbell. The others sleep until something has happened.
 */
public final class Turns implements Waiter.Work {
    private static final long FIRST_NAP_NANOS = 100_000;
    private static final long LONGEST_NAP_NANOS = 100_000_000;

    private final Engine engine;
    private final Doorbell doorbell;

    /** Fair, or the leader's spinning would keep everyone else out. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final java.util.concurrent.locks.Condition changed = lock.newCondition();
    private boolean led;

    Turns(Engine engine, Doorbell doorbell) {
        this.engine = engine;
        this.doorbell = doorbell;
    }

    public void take() {
        lock.lock();
    }

    /** Whatever the thread did may have ended another's wait. */
    public void pass() {
        announce();
        lock.unlock();
    }

    private void announce() {
        changed.signalAll();
        if (led) {
            doorbell.ring();
        }
    }

    /** The condition is asked only with the turn, and still holds on return if the caller had the turn. */
    void await(Condition condition, Waiter waiter) {
        Vigil.Stall stall = null;
        lock.lock();
        try {
            long nap = FIRST_NAP_NANOS;
            long since = 0;
            if (!condition.isMet() && led) {
                doorbell.ring();
            }
            while (!condition.isMet()) {
                if (led) {
                    since = since == 0 ? System.nanoTime() : since;
                    stall = waiter.vigil == null
                            ? null
                            : waiter.vigil.watch(stall, condition, since, System.nanoTime());
                    follow(condition, nap);
                    nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
                } else {
                    Vigil.end(stall);
                    stall = null;
                    lead(condition, waiter);
                }
            }
        } finally {
            try {
                Vigil.end(stall);
            } finally {
                lock.unlock();
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    private void follow(Condition condition, long nap) {
        boolean interrupted = Thread.interrupted();
        condition.setSleeping(true);
        try {
            // Asking a condition may have queued sends, which the leader has to see to.
            if (engine.hasBacklog()) {
                doorbell.ring();
            }
            long _ = changed.awaitNanos(nap);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            condition.setSleeping(false);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @SuppressWarnings("LockNotBeforeTry")
    private void lead(Condition condition, Waiter waiter) {
        int holds = lock.getHoldCount();
        led = true;
        changed.signalAll();
        for (int i = 0; i < holds; i++) {
            lock.unlock();
        }
        try {
            waiter.await(new Condition() {
                @Override
                public boolean isMet() {
                    return inTurn(condition::isMet);
                }

                @Override
                public void setSleeping(boolean sleeping) {
                    condition.setSleeping(sleeping);
                }

                @Override
                public boolean explain(List<Wait> waits) {
                    return condition.explain(waits);
                }
            });
        } finally {
            for (int i = 0; i < holds; i++) {
                lock.lock();
            }
            led = false;
            changed.signalAll();
        }
    }

    private boolean inTurn(BooleanSupplier action) {
        lock.lock();
        try {
            return action.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public int progress() {
        lock.lock();
        try {
            int work = engine.progress();
            if (work > 0) {
                changed.signalAll();
            }
            return work;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void arm() {
        run(engine::arm);
    }

    @Override
    public void audit() {
        run(() -> {
            engine.audit();
            changed.signalAll();
        });
    }

    void run(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean hasBacklog() {
        return inTurn(engine::hasBacklog);
    }
}
