package io.weft.internal.transport.ud;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Puts segments back in order, and holds them until they are taken. Sequence numbers wrap, so they are subtracted. */
final class ReceiveWindow {
    static final int SIZE = Long.SIZE;

    private final byte[] @Nullable [] slots = new byte[SIZE][];
    private int taken;
    private int expected;
    private long selectiveAcks;
    private boolean ended;

    ReceiveWindow(int first) {
        taken = first;
        expected = first;
    }

    int expected() {
        return expected;
    }

    long selectiveAcks() {
        return selectiveAcks;
    }

    int limit() {
        return taken + SIZE;
    }

    /** Tells whether the last segment has come, and all before it. */
    boolean hasEnded() {
        return ended;
    }

    /** Returns false if the segment has come before, or there is no room for it. */
    boolean offer(int sequence, byte[] segment) {
        int ahead = sequence - expected;
        if (ahead < 0 || ahead >= limit() - expected || (selectiveAcks >>> ahead & 1) != 0) {
            return false;
        }
        slots[sequence & (SIZE - 1)] = segment;
        for (selectiveAcks |= 1L << ahead; (selectiveAcks & 1) != 0; selectiveAcks >>>= 1) {
            ended |= requireNonNull(slots[expected++ & (SIZE - 1)]).length == 0;
        }
        return true;
    }

    boolean hasNext() {
        return taken != expected;
    }

    byte[] next() {
        int slot = taken++ & (SIZE - 1);
        byte[] segment = requireNonNull(slots[slot]);
        slots[slot] = null;
        return segment;
    }
}
