package io.weft.internal.collective.schedule;

import io.weft.internal.buffer.Span;
import io.weft.internal.util.Words;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** Temporary off-heap memory that grows on demand, and is kept for the next call unless it is large. */
final class Scratch {
    private static final long MOST_KEPT_BYTES = 32 * 1024 * 1024;

    private final Span span = new Span();
    private @Nullable Arena arena;

    Span reserve(long bytes) {
        if (bytes > span.bytes()) {
            long size = Math.max(bytes, Math.min(2 * span.bytes(), MOST_KEPT_BYTES));
            free();
            arena = Arena.ofShared();
            span.wrap(arena.allocate(size, Words.CACHE_LINE), 0, size);
        }
        return span;
    }

    void trim() {
        if (span.bytes() > MOST_KEPT_BYTES) {
            free();
        }
    }

    void free() {
        span.clear();
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}
