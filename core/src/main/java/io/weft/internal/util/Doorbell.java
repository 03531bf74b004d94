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
    private volatile @Nullable Thread sleeper;
    private volatile @Nullable SharedDoorbell shared;

    /** Whether it has rung since it was armed. The permit of an unpark is not enough, since any park on the way uses it up. */
    private volatile boolean rung;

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
        rung = false;
        SharedDoorbell bell = shared;
        if (bell != null) {
            bell.arm();
        }
        sleeper = Thread.currentThread();
        VarHandle.fullFence();
    }

    /** Sleeps until a ring, for at most the given time. An interrupt does not end a wait, and stays set. */
    public void sleep(long nanos) {
        if (rung) {
            return;
        }
        SharedDoorbell bell = shared;
        // A virtual thread in a futex would hold on to its carrier.
        if (bell != null && bell.isAudible() && !Thread.currentThread().isVirtual()) {
            bell.sleep(nanos);
            return;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(this, bell == null ? nanos : Math.min(nanos, IdleStrategy.POLLING_NAP_NANOS));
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
