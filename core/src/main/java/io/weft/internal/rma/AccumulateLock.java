package io.weft.internal.rma;

import io.weft.WeftException;
import io.weft.internal.progress.Completion;
import io.weft.internal.util.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The word that makes accumulates on one target atomic. While one is carried out, it holds the number of the rank that does that,
 * plus one. The holder only copies and combines one slice, so a wait is short unless the holder has died.
 *
 * @param deaths gives the death of a rank, or null while that is alive
 */
public record AccumulateLock(MemorySegment words, int rank, IntFunction<Completion.@Nullable Failure> deaths) {
    /** Where the word lies. The bytes before it are free for the caller. */
    static final long OFFSET = Words.CACHE_LINE;

    /** The bytes of all the words. */
    public static final long BYTES = Words.PADDING;

    private static final int SPINS = 200;

    /** Makes one that only this process takes. */
    public static AccumulateLock unshared() {
        return new AccumulateLock(Arena.ofAuto().allocate(BYTES, Long.BYTES), 0, _ -> null);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    void lock() {
        for (long tries = 0; !Words.compareAndSet(words, OFFSET, 0, rank + 1L); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                requireLiveHolder();
                Thread.yield();
            }
        }
    }

    /** The word is read again, since the holder may have let go of it before it died. */
    private void requireLiveHolder() {
        long holder = Words.getAcquire(words, OFFSET);
        Completion.Failure death = holder == 0 ? null : deaths.apply((int) holder - 1);
        if (death != null && Words.getAcquire(words, OFFSET) == holder) {
            throw new WeftException(
                    death.errorClass(), death.message() + " inside an accumulate, which may be half done");
        }
    }

    void unlock() {
        Words.setRelease(words, OFFSET, 0);
    }
}
