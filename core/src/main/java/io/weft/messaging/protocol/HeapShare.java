package io.weft.messaging.protocol;

import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.transport.local.Switchboard;

/** How much of the heap one engine may fill with messages. The ranks or workers of a JVM share it equally. */
public final class HeapShare {
    private static final long MOST_UNEXPECTED_BYTES = 64L << 20;

    /** Far more than sockets and rings hold, and enough for a million announcements. */
    private static final long MOST_EXCESS_BYTES = 256L << 20;

    private final long heap = Runtime.getRuntime().maxMemory();
    private final Switchboard switchboard;
    private final long unexpected;
    private final long buffered;

    HeapShare(Settings settings, Switchboard switchboard) {
        this.switchboard = switchboard;
        this.unexpected = settings.get(Setting.UNEXPECTED_BUDGET).orElse(-1);
        this.buffered = settings.get(Setting.BUFFERED_BUDGET).orElse(-1);
    }

    private long bytes() {
        return heap / switchboard.parties();
    }

    /** Returns the budget for messages that have no receive yet. */
    long forUnexpected() {
        return unexpected >= 0 ? unexpected : Math.min(bytes() / 8, MOST_UNEXPECTED_BYTES);
    }

    /** Returns how far past that budget a peer may go before it is cut off. */
    long forExcess() {
        return Math.min(heap / 4, MOST_EXCESS_BYTES);
    }

    /** Returns the budget for the copies of buffered sends. */
    public long forBufferedSends() {
        return buffered >= 0 ? buffered : bytes() / 2;
    }
}
