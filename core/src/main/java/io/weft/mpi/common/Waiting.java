package io.weft.mpi.common;

import io.weft.base.Backoff;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits in a way that keeps the rank's messages moving, and that ends if the job does. */
public record Waiting(Communicator ranks) {
    private static final Backoff BACKOFF = new Backoff(0, 1_000_000);
    private static final long LONGEST_NAP_NANOS = 500_000;

    public <T> T await(CompletableFuture<T> future) {
        if (!future.isDone() || future.isCompletedExceptionally()) {
            ranks.requestOf(future).await();
        }
        return future.resultNow();
    }

    /** Returns the outcome of a poll by the program, and after a failed one keeps the rank's messages moving. */
    public boolean test(boolean met) {
        if (!met) {
            boolean _ = ranks.requestOf(new CompletableFuture<>()).test();
        }
        return met;
    }

    /** Polls for something of which nobody will tell this rank. */
    public void until(BooleanSupplier condition) {
        if (condition.getAsBoolean()) {
            return;
        }
        Request never = ranks.requestOf(new CompletableFuture<>());
        for (long start = System.nanoTime(); !never.test() && !condition.getAsBoolean(); ) {
            LockSupport.parkNanos(Math.min(BACKOFF.napNanos(System.nanoTime() - start), LONGEST_NAP_NANOS));
        }
    }
}
