package io.weft.internal.transport;

import io.weft.internal.util.DaemonThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Progresses a transport while its rank computes, and waits for the network while the rank sleeps. */
public final class AsyncThread {
    private static final long STANDBY_NANOS = 1_000_000;

    private final Object lock;
    private final EventSource events;
    private final LongSupplier progress;
    private final DaemonThread thread;

    /** Set while the rank polls for itself. The thread then stops waiting for events, or every arrival would wake it. */
    private volatile boolean rankPolls;

    /** What the thread sleeps on. */
    public interface EventSource {
        /** Returns when something has arrived, after the given time, or sooner. */
        void await(long nanos) throws IOException;

        /** Ends the present or the next wait. Any thread may call it. */
        void wake();

        void close() throws IOException;
    }

    /** Starts the thread. The progress function runs under the lock. It returns the nanoseconds until it is due again, or -1 to end the thread. */
    public AsyncThread(String name, Object lock, EventSource events, LongSupplier progress) {
        this.lock = lock;
        this.events = events;
        this.progress = progress;
        this.thread = DaemonThread.start(name, this::serve);
    }

    public Thread thread() {
        return thread;
    }

    private void serve() {
        try {
            for (long delay = progressOnce(); delay >= 0; delay = progressOnce()) {
                if (rankPolls) {
                    rankPolls = false;
                    LockSupport.parkNanos(STANDBY_NANOS);
                } else if (delay > 0) {
                    events.await(delay);
                }
            }
            synchronized (lock) {
                events.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long progressOnce() {
        synchronized (lock) {
            return progress.getAsLong();
        }
    }

    /** Call it when the rank has found something by polling. */
    public void standBy() {
        if (!rankPolls) {
            rankPolls = true;
        }
    }

    /** Call it when the rank is about to sleep. */
    public void takeOver() {
        rankPolls = false;
        LockSupport.unpark(thread);
    }

    /** Keeps the JVM from exiting until the thread has ended. */
    public void delayExit() {
        thread.delayExit();
    }
}
