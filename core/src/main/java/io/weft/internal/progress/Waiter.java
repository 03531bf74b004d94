package io.weft.internal.progress;

import static java.util.Objects.requireNonNull;

import io.weft.internal.util.Doorbell;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that has begun to idle in {@link ProgressEngine#await}. It is used under the engine's lock, and used again. */
public final class Waiter {
    private final Doorbell doorbell;
    private @Nullable Thread thread;
    private @Nullable Condition condition;
    private long since;

    /** Its place among the engine's waiters, and among those that poll their condition, or -1. */
    int index;

    int pollingIndex = -1;

    /** Whether it does the engine's work, and so sleeps on the doorbell. */
    boolean leading;

    boolean asleep;
    boolean checked;

    /** Whether its condition was met when it was last asked. */
    boolean met;

    Waiter(Doorbell doorbell) {
        this.doorbell = doorbell;
    }

    void begin(Condition awaited, long now) {
        thread = Thread.currentThread();
        condition = awaited;
        since = now;
        checked = false;
        met = false;
    }

    void end() {
        thread = null;
        condition = null;
        leading = false;
    }

    boolean isWaiting() {
        return thread != null;
    }

    /** Has the thread look at its condition again. */
    public void wake() {
        checked = false;
        if (asleep) {
            asleep = false;
            if (leading) {
                doorbell.ring();
            }
            LockSupport.unpark(thread);
        }
    }

    public Thread thread() {
        return requireNonNull(thread);
    }

    public Condition condition() {
        return requireNonNull(condition);
    }

    /** Returns the {@link System#nanoTime} at which it began. */
    public long since() {
        return since;
    }

    /** Tells whether it has found its condition unmet since it was last woken. */
    public boolean hasChecked() {
        return checked;
    }
}
