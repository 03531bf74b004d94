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

    /** A yield that returns sooner found the core unwanted. One that returns later gave it to a thread that does not yield. */
    private static final long SHORTEST_TURN_NANOS = 2_500;

    private static final long LONGEST_TURN_NANOS = 200_000;

    /** At a job's start a compiler often keeps a rank off its core for many milliseconds, and the wait lasts longer. */
    private static final long WARM_UP_NANOS = 2_000_000_000;

    private static final int WARM_UP_FACTOR = 10;

    private final long made = System.nanoTime();
    private final BooleanSupplier otherWork;
    private final int looksPerClock;
    private final long spinNanos;
    private final long limitNanos;
    private int looksLeft;

    /** Whether the last yield let another rank take a turn on this core. Spinning would then hold up that rank. */
    private boolean sharesCore;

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
        looksLeft = sharesCore ? 1 : looksPerClock;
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
        if (sharesCore || waited >= spinNanos) {
            looksLeft = 1;
            Thread.yield();
            long away = System.nanoTime() - now;
            sharesCore = away > SHORTEST_TURN_NANOS && away < LONGEST_TURN_NANOS;
        }
        if (waited < nextPoll) {
            return true;
        }
        nextPoll = waited + POLL_PERIOD_NANOS + waited / 8;
        long limit = now - made < WARM_UP_NANOS ? WARM_UP_FACTOR * limitNanos : limitNanos;
        return waited < limit && !otherWork.getAsBoolean();
    }
}
