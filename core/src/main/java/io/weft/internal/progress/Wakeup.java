package io.weft.internal.progress;

import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a thread that sleeps outside the engine, as in an event loop. A thread of its own sleeps on the doorbell in that one's place. It
 * never polls, since buffers and callbacks may belong to one thread of the program. Every method needs the engine's lock.
 */
public final class Wakeup {
    private final ProgressEngine engine;
    private final EngineLock lock;
    private final Doorbell doorbell;
    private final Log log;
    private final Thread thread = new DaemonThread("wakeup", this::serve);
    private @Nullable Runnable action;
    private boolean onDoorbell;
    private boolean due;

    /** Whether the thread is parked until it is armed. An unpark at any other time would cut its next sleep short. */
    private boolean idle;

    private long idleSince = System.nanoTime();

    /** Starts the thread. It ends at the first {@link #signal} after the engine has closed. */
    public Wakeup(ProgressEngine engine, Doorbell doorbell, Log log) {
        this.engine = engine;
        this.lock = engine.engineLock();
        this.doorbell = doorbell;
        this.log = log;
        thread.start();
    }

    /** Runs an action once, when something arrives or it is time to poll anyway. The caller has to poll once more before it sleeps. */
    public void arm(Runnable newAction) {
        action = newAction;
        onDoorbell = onDoorbell || engine.tryLendingDoorbell(thread);
        if (idle) {
            idle = false;
            LockSupport.unpark(thread);
        }
    }

    /** Forgets the action, since there is work. */
    public void disarm() {
        action = null;
        idleSince = System.nanoTime();
        signal();
    }

    /** Has the action run now. */
    public void signal() {
        if (!due && (action != null || onDoorbell || engine.isClosed())) {
            due = true;
            if (onDoorbell) {
                doorbell.ring();
            }
            LockSupport.unpark(thread);
        }
    }

    private void serve() {
        lock.lock();
        try {
            while (!engine.isClosed() || action != null || onDoorbell) {
                idle = action == null && !onDoorbell;
                long nanos = idle ? ProgressEngine.FOREVER : engine.longestSleepNanos(System.nanoTime() - idleSince);
                if (!due) {
                    sleep(nanos);
                }
                idle = false;
                if (due || nanos != ProgressEngine.FOREVER) {
                    fire();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void sleep(long nanos) {
        boolean listens = onDoorbell;
        int holds = lock.release();
        if (listens) {
            doorbell.sleep(nanos);
        } else {
            LockSupport.parkNanos(this, nanos);
        }
        lock.reacquire(holds);
    }

    private void fire() {
        if (onDoorbell) {
            engine.takeDoorbellBack();
        }
        Runnable taken = action;
        action = null;
        onDoorbell = false;
        due = false;
        if (taken != null) {
            int holds = lock.release();
            try {
                taken.run();
            } catch (Throwable e) {
                log.warn("the action of arm threw", e);
            }
            lock.reacquire(holds);
        }
    }
}
