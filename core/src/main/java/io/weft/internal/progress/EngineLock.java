package io.weft.internal.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that takes no atomic instruction and no fence for as long as one thread uses it: a biased lock.
 *
 * <pre>
 *  the thread that has the bias        any other thread, holding the mutex
 *    depth++                             revoked = true
 *    if (revoked) depth--, and           handshake, until depth is 0
 *      take the mutex instead            handshake
 * </pre>
 *
 * The store and the load on the left would need a fence between them. A handshake, in which the JVM stops that thread at
 * a safepoint, supplies it from the right: afterwards either the store can be seen, or the load is still to come. A thread
 * that then takes the mutex often enough in a row gets a new bias.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class EngineLock {
    private static final int SPINS = 256;
    private static final long REVOCATION_NAP_NANOS = 20_000;

    /** A revocation costs about as much as so many uses of the mutex. Each one doubles the run that earns a bias. */
    private static final long FIRST_RUN_FOR_BIAS = 4096;

    private final ReentrantLock mutex = new ReentrantLock();
    private final AtomicInteger contenders = new AtomicInteger();
    private volatile @Nullable Bias bias = new Bias();

    private volatile boolean shortPathForbidden;

    // The mutex guards these three.
    private long lastHolder;
    private long run;
    private long runForBias = FIRST_RUN_FOR_BIAS;

    private static final class Bias {
        final Thread thread = Thread.currentThread();
        int depth;
        volatile boolean revoked;
    }

    @SuppressWarnings("ReferenceEquality")
    void lock() {
        Bias own = bias;
        if (own != null && own.thread == Thread.currentThread()) {
            if (own.depth++ > 0 || !own.revoked) {
                return;
            }
            own.depth = 0;
        }
        lockMutex();
    }

    /** Takes the lock if this thread has the bias and is in no other call, and the short path is allowed. It never waits. */
    @SuppressWarnings("ReferenceEquality")
    public boolean tryLockForShortPath() {
        Bias own = bias;
        if (own == null || own.thread != Thread.currentThread() || own.depth > 0) {
            return false;
        }
        own.depth = 1;
        if (own.revoked || shortPathForbidden) {
            own.depth = 0;
            return false;
        }
        return true;
    }

    /** Sends all calls down the general path from now on, which checks what the short one does not. Any thread may call it. */
    public void forbidShortPath() {
        shortPathForbidden = true;
    }

    public void unlock() {
        Bias own = bias;
        // While there is a bias, only its thread can hold the lock.
        if (own != null) {
            own.depth--;
        } else {
            unlockMutex();
        }
    }

    /** Tells the holder whether another thread is waiting for the lock. */
    boolean isWanted() {
        Bias own = bias;
        return own != null ? own.revoked : contenders.get() > 0;
    }

    /** Lets go of the lock however often it was taken, and returns that number for {@link #reacquire}. */
    int release() {
        Bias own = bias;
        int holds = own != null ? own.depth : mutex.getHoldCount();
        for (int i = 0; i < holds; i++) {
            unlock();
        }
        return holds;
    }

    void reacquire(int holds) {
        for (int i = 0; i < holds; i++) {
            lock();
        }
    }

    /** Lets the threads that want the lock have it first. */
    void giveWay() {
        int holds = release();
        for (int spin = 0; spin < SPINS && contenders.get() > 0; spin++) {
            Thread.onSpinWait();
        }
        if (contenders.get() > 0) {
            Thread.yield();
        }
        reacquire(holds);
    }

    private void lockMutex() {
        if (!mutex.tryLock()) {
            contend();
        }
        Bias other = bias;
        if (other != null) {
            revoke(other);
        }
    }

    /** The holder is mostly a thread that polls, and gives way at once. Parking would take far longer. */
    @SuppressWarnings("LockNotBeforeTry")
    private void contend() {
        contenders.incrementAndGet();
        boolean taken = false;
        for (int spin = 0; spin < SPINS && !taken; spin++) {
            Thread.onSpinWait();
            taken = !mutex.isLocked() && mutex.tryLock();
        }
        if (!taken) {
            mutex.lock();
        }
        contenders.decrementAndGet();
    }

    private void revoke(Bias other) {
        other.revoked = true;
        handshake(other.thread);
        boolean interrupted = false;
        while (other.depth > 0) {
            // With its flag set, a virtual thread would not park, and might keep the holder from their only carrier.
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, REVOCATION_NAP_NANOS);
            handshake(other.thread);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        // What it wrote under the lock may still trail the store that let go of it.
        handshake(other.thread);
        bias = null;
        run = 0;
        runForBias *= 2;
    }

    /** The JVM has to stop a thread to read its stack, and that is the one handshake which Java offers. */
    private static void handshake(Thread thread) {
        StackTraceElement[] _ = thread.getStackTrace();
    }

    private void unlockMutex() {
        if (mutex.getHoldCount() == 1) {
            long holder = Thread.currentThread().threadId();
            run = holder == lastHolder ? run + 1 : 0;
            lastHolder = holder;
            if (run > runForBias) {
                bias = new Bias();
            }
        }
        mutex.unlock();
    }
}
