package io.weft.mpi.window;

import io.weft.internal.mpi.Waiting;
import java.util.concurrent.CompletableFuture;

/** One rank's part of a window, as an origin reaches it. Any thread may use it. */
sealed interface Part permits NearPart, FarPart {
    /** Starts an access that lies within the part. */
    void start(Access access);

    /** Returns what ends when the accesses that were started so far have taken effect, with the first failure since the last call. */
    CompletableFuture<?> completion();

    /** Waits for the {@link #completion}. */
    default void flush(Waiting waiting, boolean amongThreads) {
        waiting.await(completion());
    }

    /** Adds to one of the {@link ControlWords} atomically, and gives its old value. */
    CompletableFuture<Long> add(long word, long amount);
}
