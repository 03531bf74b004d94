package io.weft.internal.util;

/**
 * Paces a thread that looks at one word of shared memory again and again. It spins for some microseconds, then yields between its looks,
 * and soon gives up. It goes by the clock, since a look takes a hundred times as long before it is compiled. One thread at a time uses it.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class BriefWait {
    private static final long SPIN_NANOS = 30_000;
    private static final long LIMIT_NANOS = 200_000;
    private static final int LOOKS_PER_CLOCK = 512;

    /** The caller asks {@link #goesOn} at each look whose number has none of these bits. Looks count from 1. */
    public final int mask;

    private final long spinNanos;
    private long start;

    public BriefWait(IdleStrategy strategy) {
        this.mask = strategy.spins() == 0 ? 0 : LOOKS_PER_CLOCK - 1;
        this.spinNanos = strategy.spins() == 0 ? 0 : SPIN_NANOS;
    }

    /** Yields if that is due, and returns false once the time is up. */
    public boolean goesOn(int look) {
        long now = System.nanoTime();
        if (look == mask + 1) {
            start = now;
        } else if (now - start > LIMIT_NANOS) {
            return false;
        }
        if (now - start >= spinNanos) {
            Thread.yield();
        }
        return true;
    }
}
