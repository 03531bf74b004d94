package io.weft.internal.transport;

import io.weft.internal.util.Log;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what arrived and was thrown away for being malformed, late or foreign. Any thread may use it. */
public final class DropCounter {
    private final AtomicLong count = new AtomicLong();
    private final Log log;

    public DropCounter(Log log) {
        this.log = log;
    }

    public void record(String what) {
        count.incrementAndGet();
        log.debug("dropped " + what);
    }

    public long count() {
        return count.get();
    }
}
