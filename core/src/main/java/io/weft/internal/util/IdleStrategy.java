package io.weft.internal.util;

/** How an idle thread waits: it spins briefly, then yields, then sleeps for periods that grow with the time waited. */
public record IdleStrategy(int spins, long yieldNanos) {
    /** The longest sleep of a thread that nobody will wake. */
    public static final long POLLING_NAP_NANOS = 4_000_000;

    public static final long FIRST_NAP_NANOS = 100_000;
    private static final long LONGEST_NAP_NANOS = 100_000_000;
    private static final int SPINS = 2_000;

    /** Spinning only steals time from the rank that is waited for when there are more ranks than cores. */
    public static IdleStrategy forRanks(int ranksOnHost, long yieldNanos) {
        return new IdleStrategy(isCrowded(ranksOnHost) ? 0 : SPINS, yieldNanos);
    }

    public static boolean isCrowded(int ranksOnHost) {
        return ranksOnHost > Runtime.getRuntime().availableProcessors();
    }

    /** Returns how long to sleep after being idle for the given time, or 0 while it is better to yield. */
    public long napNanos(long idleNanos) {
        return idleNanos < yieldNanos ? 0 : Math.clamp(idleNanos - yieldNanos, FIRST_NAP_NANOS, LONGEST_NAP_NANOS);
    }
}
