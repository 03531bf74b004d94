package io.weft.cli.launch;

import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/**
 * Ends the barrier of {@code MPI_Finalize} in a job where some ranks call {@code Mpi.close}, which is no barrier. Once every
 * rank has done the one or the other, the launcher releases those that wait.
 */
final class FinalizeBarrier {
    private final int size;
    private final IntConsumer release;
    private final BitSet entered = new BitSet();
    private final CountDownLatch skipped = new CountDownLatch(1);
    private int arrivals;

    FinalizeBarrier(int size, IntConsumer release) {
        this.size = size;
        this.release = release;
    }

    synchronized void enter(int rank) {
        if (!entered.get(rank)) {
            entered.set(rank);
            arrive();
        }
    }

    synchronized void leave(int rank) {
        if (!entered.get(rank)) {
            skipped.countDown();
            arrive();
        }
    }

    private void arrive() {
        if (++arrivals == size && skipped.getCount() == 0) {
            entered.stream().forEach(release);
        }
    }

    /** Tells whether a rank has left without entering, or does so within a time. */
    boolean awaitSkip(Duration limit) throws InterruptedException {
        return skipped.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }
}
