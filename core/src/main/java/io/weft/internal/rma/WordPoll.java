package io.weft.internal.rma;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Repeats an atomic on a peer's word until that has had a wanted value. It never waits, and needs the engine's lock. */
public final class WordPoll implements BooleanSupplier {
    /** The pause between two polls grows with the time waited, up to this. */
    private static final long LONGEST_PAUSE_NANOS = 4_000_000;

    private final RemoteRegion region;
    private final long offset;
    private final Atomic.Request atomic;
    private final long wanted;
    private final long start = System.nanoTime();
    private long nextPoll = start;
    private @Nullable RmaRequest poll;

    WordPoll(RemoteRegion region, long offset, Atomic.Request atomic, long wanted) {
        this.region = region;
        this.offset = offset;
        this.atomic = atomic;
        this.wanted = wanted;
    }

    @Override
    public boolean getAsBoolean() {
        long now = System.nanoTime();
        if (poll == null && now - nextPoll >= 0) {
            poll = new RmaRequest(region);
            region.apply(atomic, offset, true, poll);
        }
        if (poll == null || !poll.isMet()) {
            return false;
        }
        poll.throwIfFailed();
        if (poll.value() == wanted) {
            return true;
        }
        poll = null;
        nextPoll = now + Math.min((now - start) / 4, LONGEST_PAUSE_NANOS);
        return false;
    }
}
