package io.weft.internal.tag;

import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.local.LocalRegistry;

/** How much of the heap one engine may fill with messages. The ranks or workers of a JVM share it equally. */
public final class HeapShare {
    private static final long MOST_UNEXPECTED_BYTES = 64L << 20;

    /** Far more than sockets and rings hold, and enough for a million RTS frames. */
    private static final long MOST_EXCESS_BYTES = 256L << 20;

    private final long heap = Runtime.getRuntime().maxMemory();
    private final LocalRegistry registry;
    private final long unexpected;
    private final long buffered;

    HeapShare(Settings settings, LocalRegistry registry) {
        this.registry = registry;
        this.unexpected = settings.get(Setting.UNEXPECTED_BUDGET).orElse(-1);
        this.buffered = settings.get(Setting.BUFFERED_BUDGET).orElse(-1);
    }

    private long bytes() {
        return heap / registry.engineCount();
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
