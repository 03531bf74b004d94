package io.weft.internal.tag;

import io.weft.internal.config.SingleCopy;

/**
 * Chooses between one copy by the kernel and two pipelined copies through a ring, for one peer, by timing both.
 *
 * <p>Two copies win where the cores share a cache and lose where they do not, and a virtual machine's cores move. So
 * the slower way is tried again now and then.
 */
final class CopyChoice {
    /** Below this, the system call costs more than the copy that it saves. */
    private static final long SMALLEST_BYTES = 32 * 1024;

    private static final int FIRST_TRIALS = 8;
    private static final int TRIAL_PERIOD = 32;

    /** One slow sample may be a pause of the collector, so an estimate rises by at most this factor at a time. */
    private static final double FASTEST_RISE = 1.25;

    private final SingleCopy setting;
    private double singleNanosPerByte = Double.MAX_VALUE;
    private double doubleNanosPerByte = Double.MAX_VALUE;
    private long choices;
    private long lastEnd;

    CopyChoice(SingleCopy setting) {
        this.setting = setting;
    }

    boolean prefersSingleCopy(long bytes) {
        if (setting != SingleCopy.AUTO) {
            return setting == SingleCopy.ALWAYS;
        }
        if (bytes < SMALLEST_BYTES) {
            return false;
        }
        choices++;
        if (choices <= FIRST_TRIALS) {
            return choices % 2 == 0;
        }
        boolean trial = choices % TRIAL_PERIOD == 0;
        return (singleNanosPerByte < doubleNanosPerByte) != trial;
    }

    void record(boolean singleCopy, long bytes, long start, long end) {
        if (bytes < SMALLEST_BYTES) {
            return;
        }
        // A message that queued behind another is charged only from the end of that one.
        long nanos = lastEnd == 0 ? end - start : Math.min(end - start, end - lastEnd);
        lastEnd = end;
        double sample = (double) nanos / bytes;
        if (singleCopy) {
            singleNanosPerByte = Math.min(sample, singleNanosPerByte * FASTEST_RISE);
        } else {
            doubleNanosPerByte = Math.min(sample, doubleNanosPerByte * FASTEST_RISE);
        }
    }
}
