package io.weft.internal.util;

import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a sleeping thread, its owner. The owner arms it, checks once more for work, sleeps, and disarms it. <p>A thread
 * that rings publishes its work and then reads whether the doorbell is armed, with no fence in between: a fence would
 * stall every message until the receiver's cache gave up the line. So a ring can miss an owner that arms at the same
 * moment. Every sleep therefore has a time limit, and {@link IdleStrategy} makes the first ones short.
 */
public final class Doorbell {
    private static final long EARLY_NAP_NANOS = 250_000;

    private volatile @Nullable Thread sleeper;
    private volatile @Nullable SharedDoorbell shared;

    /** Whether it has rung since it was armed. The permit of an unpark is not enough, since any park on the way uses it up. */
    private volatile boolean rung;

    /** How much longer the owner naps without letting other processes ring. */
    private long nappingNanos;

    /** Makes one that other processes can ring from its first sleep on. */
    public Doorbell() {
        this(0);
    }

    /**
     * Makes one whose owner first spends some time in short naps. Linking the futex call takes about 0.1 s in the sleeper and as much in the
     * process that wakes it, which a rank that seldom sleeps is spared.
     */
    public Doorbell(long nappingNanos) {
        this.nappingNanos = nappingNanos;
    }

    /** Lets other processes ring too, or stops that when given null. Only the owner calls this. */
    public synchronized void shareAs(@Nullable SharedDoorbell bell) {
        shared = bell;
    }

    /** Wakes the owner if it is armed. Any thread may call this. */
    public void ring() {
        Thread thread = sleeper;
        if (thread != null) {
            wake(thread);
        }
    }

    // Synchronized so that the shared bell's memory stays mapped during the call.
    private synchronized void wake(Thread thread) {
        SharedDoorbell bell = shared;
        if (bell != null) {
            bell.ring();
        }
        rung = true;
        LockSupport.unpark(thread);
    }

    public void arm() {
        arm(Thread.currentThread());
    }

    /** Arms it for another thread, which takes no early naps since it would have to report each. */
    public void lendTo(Thread other) {
        nappingNanos = 0;
        arm(other);
    }

    private void arm(Thread owner) {
        rung = false;
        SharedDoorbell bell = shared;
        if (bell != null && nappingNanos <= 0) {
            bell.arm();
        }
        sleeper = owner;
        VarHandle.fullFence();
    }

    /** Sleeps until a ring, for at most the given time. An interrupt does not end a wait, and stays set. */
    public void sleep(long nanos) {
        if (rung) {
            return;
        }
        SharedDoorbell bell = shared;
        // A virtual thread in a futex would hold on to its carrier.
        if (bell != null
                && nappingNanos <= 0
                && bell.isAudible()
                && !Thread.currentThread().isVirtual()) {
            bell.sleep(nanos);
            return;
        }
        boolean interrupted = Thread.interrupted();
        long nap = bell == null
                ? nanos
                : Math.min(nanos, nappingNanos > 0 ? EARLY_NAP_NANOS : IdleStrategy.POLLING_NAP_NANOS);
        nappingNanos -= bell == null ? 0 : nap;
        LockSupport.parkNanos(this, nap);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public void disarm() {
        sleeper = null;
        SharedDoorbell bell = shared;
        if (bell != null) {
            bell.disarm();
        }
    }
}
