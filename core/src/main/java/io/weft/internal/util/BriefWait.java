package io.weft.internal.util;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;

/**
 * Waits for one word of shared memory to change, without the progress engine. It spins for some microseconds, then yields between its
 * looks, and gives up when the rank has other work or the time is over. One thread at a time uses it.
 *
 * <p>The JIT compiles a loop that spins before anything else, with all that is around it, and more than once. So the short path has this
 * loop alone, and stays in it while a peer is held up by its own compiler.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class BriefWait {
    private static final long SPIN_NANOS = 30_000;
    private static final long POLL_PERIOD_NANOS = 50_000;
    private static final int LOOKS_PER_CLOCK = 64;

    private final BooleanSupplier otherWork;
    private final int looksPerClock;
    private final long spinNanos;
    private final long limitNanos;
    private int looksLeft;
    private long start;
    private long nextPoll;

    /** The supplier polls for the rank's other work, and tells whether there was any. */
    public BriefWait(IdleStrategy strategy, BooleanSupplier otherWork) {
        this.otherWork = otherWork;
        this.looksPerClock = strategy.spins() == 0 ? 1 : LOOKS_PER_CLOCK;
        this.spinNanos = strategy.spins() == 0 ? 0 : SPIN_NANOS;
        this.limitNanos = strategy.yieldNanos();
    }

    /** Returns the new word, or the old one if it gives up. After that the poll may have changed anything. */
    public long awaitChange(ByteBuffer memory, int at, long old) {
        looksLeft = looksPerClock;
        start = 0;
        long word;
        do {
            word = memory.getLong(at);
            VarHandle.acquireFence();
            if (word != old) {
                break;
            }
            Thread.onSpinWait();
        } while (--looksLeft > 0 || goesOn());
        return word;
    }

    private boolean goesOn() {
        long now = System.nanoTime();
        if (start == 0) {
            start = now;
            nextPoll = POLL_PERIOD_NANOS;
        }
        long waited = now - start;
        looksLeft = looksPerClock;
        if (waited >= spinNanos) {
            looksLeft = 1;
            Thread.yield();
        }
        if (waited < nextPoll) {
            return true;
        }
        nextPoll = waited + POLL_PERIOD_NANOS + waited / 8;
        return waited < limitNanos && !otherWork.getAsBoolean();
    }
}
