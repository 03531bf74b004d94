package io.weft.internal.transport.tcp;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Links that hold back the later frames of a burst, so that those share one system call. They are written when the rank
 * next polls, and otherwise by the watcher, which looks every millisecond for as long as bursts keep coming.
 */
final class WriteCoalescer {
    static final long PACE_MILLIS = 1;
    private static final int QUIET_TURNS = 100;

    private final Reactor reactor;
    private final Queue<TcpLink> holding = new ConcurrentLinkedQueue<>();
    private volatile boolean pacing;
    private volatile boolean lately;
    private int quietTurns = QUIET_TURNS;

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
        lately = true;
        if (!pacing) {
            reactor.wake();
        }
    }

    void onPoll() {
        polls++;
        release();
    }

    /** Is called by the watcher before it sleeps, and tells whether that must be brief. */
    boolean onTurn() {
        // Lowered first: a link that is held from here on either is seen below, or wakes the watcher.
        pacing = false;
        quietTurns = lately ? 0 : Math.min(quietTurns + 1, QUIET_TURNS);
        lately = false;
        release();
        pacing = quietTurns < QUIET_TURNS;
        return pacing;
    }

    private void release() {
        for (TcpLink link = holding.poll(); link != null; link = holding.poll()) {
            link.flush();
        }
    }
}
