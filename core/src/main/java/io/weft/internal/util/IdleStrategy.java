package io.weft.internal.util;

/**
 * How an idle thread waits: it spins briefly, then yields, then sleeps for periods that grow with the time waited.
 *
 * @param napFactor how many times as long as usual those periods are
 */
public record IdleStrategy(int spins, long yieldNanos, int napFactor) {
    /** The longest sleep of a thread that nobody will wake. */
    public static final long POLLING_NAP_NANOS = 4_000_000;

    public static final long FIRST_NAP_NANOS = 100_000;
    private static final long LONGEST_NAP_NANOS = 100_000_000;
    private static final int SPINS = 2_000;

    /** A waiting rank's wake-ups take about 0.3% of a core, so a few hundred of them would leave nothing for those that work. */
    private static final int SLEEPERS_PER_CORE = 32;

    private static final int LARGEST_NAP_FACTOR = 20;

    /** Spinning only steals time from the rank that is waited for when there are more ranks than cores. */
    public static IdleStrategy forRanks(int ranksOnHost, boolean maySpin, long yieldNanos) {
        int ranksPerCore = ranksOnHost / Runtime.getRuntime().availableProcessors();
        return new IdleStrategy(
                maySpin && !isCrowded(ranksOnHost) ? SPINS : 0,
                yieldNanos,
                Math.clamp(ranksPerCore / SLEEPERS_PER_CORE, 1, LARGEST_NAP_FACTOR));
    }

    public static boolean isCrowded(int ranksOnHost) {
        return ranksOnHost > Runtime.getRuntime().availableProcessors();
    }

    /** Returns how long to sleep after being idle for the given time, or 0 while it is better to yield. */
    public long napNanos(long idleNanos) {
        return idleNanos < yieldNanos
                ? 0
                : Math.clamp(idleNanos - yieldNanos, napFactor * FIRST_NAP_NANOS, napFactor * LONGEST_NAP_NANOS);
    }
}
