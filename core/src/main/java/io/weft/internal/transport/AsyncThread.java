package io.weft.internal.transport;

import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.ExitDelay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** The thread that keeps a transport going while its rank computes, and that waits for the network while the rank sleeps. */
public final class AsyncThread {
    private static final long STANDBY_NANOS = 1_000_000;

    private final Object lock;
    private final Watch watch;
    private final LongSupplier turn;
    private final Thread thread;

    /** Set while the rank polls for itself. The thread then stops watching, or every arrival would wake it. */
    private volatile boolean rankReads;

    /** What the thread sleeps on. */
    public interface Watch {
        /** Returns when something has arrived, after the given time, or sooner. */
        void await(long nanos) throws IOException;

        /** Ends the present or the next wait. Any thread may call it. */
        void wake();

        void close() throws IOException;
    }

    /** The turn runs under the lock, and returns the nanoseconds until the next is due, or -1 at the end. */
    public AsyncThread(String name, Object lock, Watch watch, LongSupplier turn) {
        this.lock = lock;
        this.watch = watch;
        this.turn = turn;
        this.thread = new DaemonThread(name, this::serve);
    }

    public void start() {
        thread.start();
    }

    private void serve() {
        try {
            for (long delay = takeTurn(); delay >= 0; delay = takeTurn()) {
                if (rankReads) {
                    rankReads = false;
                    LockSupport.parkNanos(STANDBY_NANOS);
                } else if (delay > 0) {
                    watch.await(delay);
                }
            }
            synchronized (lock) {
                watch.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long takeTurn() {
        synchronized (lock) {
            return turn.getAsLong();
        }
    }

    /** Learns that the rank has found something by polling. */
    public void standBy() {
        if (!rankReads) {
            rankReads = true;
        }
    }

    /** Learns that the rank is about to sleep. */
    public void takeOver() {
        rankReads = false;
        LockSupport.unpark(thread);
    }

    /** Has the JVM wait for the last turn before it exits. */
    public void linger() {
        ExitDelay.untilEnded(thread);
    }
}
