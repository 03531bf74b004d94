package io.weft.internal.transport.tcp;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Links that hold back the later frames of a burst, so that those share one system call. They are written when the rank
 * next polls, and otherwise by the async thread, which checks every millisecond for as long as bursts keep coming.
 */
final class WriteCoalescer {
    static final long PACE_MILLIS = 1;
    private static final int QUIET_ROUNDS = 100;

    private final Reactor reactor;
    private final Queue<TcpLink> holding = new ConcurrentLinkedQueue<>();
    private volatile boolean pacing;
    private volatile boolean heldRecently;
    private int quietRounds = QUIET_ROUNDS;

    /** Spares an idle poll the queue. If a poll misses another thread's write to it, the async thread releases that link. */
    private boolean heldSincePoll;

    /** A poll ends a burst. Only the rank writes it. */
    private int polls;

    WriteCoalescer(Reactor reactor) {
        this.reactor = reactor;
    }

    int polls() {
        return polls;
    }

    void hold(TcpLink link) {
        holding.add(link);
        heldSincePoll = true;
        heldRecently = true;
        if (!pacing) {
            reactor.wake();
        }
    }

    void onPoll() {
        polls++;
        if (heldSincePoll) {
            heldSincePoll = false;
            release();
        }
    }

    /** The async thread calls it before it sleeps. Returns true if the sleep must be short. */
    boolean beforeSelect() {
        // Lowered first: a link that is held from here on either is seen below, or wakes the async thread.
        pacing = false;
        quietRounds = heldRecently ? 0 : Math.min(quietRounds + 1, QUIET_ROUNDS);
        heldRecently = false;
        release();
        pacing = quietRounds < QUIET_ROUNDS;
        return pacing;
    }

    private void release() {
        for (TcpLink link = holding.poll(); link != null; link = holding.poll()) {
            link.flush();
        }
    }
}
