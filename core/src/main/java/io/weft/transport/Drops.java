package io.weft.transport;

import io.weft.base.Log;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what arrived and was thrown away for being malformed, late or foreign. Any thread may use it. */
public final class Drops {
    private final AtomicLong count = new AtomicLong();
    private final Log log;

    public Drops(Log log) {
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
