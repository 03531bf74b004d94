package io.weft.internal.progress;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** The thread that does an engine's work while no thread of the program does. It stands by while one does. */
final class BackgroundThread {
    private static final long STANDBY_NANOS = 1_000_000;

    final Thread thread;

    /** Set when a thread of the program has done the work. This thread clears it, and looks again a little later. */
    private volatile boolean relieved;

    /** Whether it is parked until a thread of the program stops leading. The engine's lock guards it. */
    private boolean dormant;

    BackgroundThread(ThreadFactory factory, Runnable work) {
        this.thread = factory.newThread(work);
    }

    void start() {
        thread.start();
    }

    boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    boolean isRelieved() {
        return relieved;
    }

    void relieve() {
        if (!relieved) {
            relieved = true;
        }
    }

    /** Has it take over now, since a thread depends on it. */
    void summon() {
        if (relieved || dormant) {
            relieved = false;
            dormant = false;
            LockSupport.unpark(thread);
        }
    }

    /** Learns that no thread of the program leads any more. */
    void onLeaderGone() {
        if (dormant) {
            dormant = false;
            LockSupport.unpark(thread);
        }
    }

    /** Lets go of the lock until the program has not done the work for a while, or its leader has gone. */
    void standBy(EngineLock lock, boolean led) {
        dormant = led && !relieved;
        boolean indefinitely = dormant;
        int holds = lock.release();
        if (indefinitely) {
            LockSupport.park(this);
        }
        while (relieved) {
            relieved = false;
            LockSupport.parkNanos(this, STANDBY_NANOS);
        }
        lock.reacquire(holds);
    }
}
