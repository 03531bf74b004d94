package io.weft.mpi.common;

import io.weft.base.Backoff;
import io.weft.collective.schedule.Team;
import io.weft.job.trace.Tracer;
import io.weft.messaging.protocol.Condition;
import io.weft.messaging.protocol.Transfer;
import io.weft.messaging.protocol.Vigil;
import io.weft.messaging.protocol.Wait;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits in a way that keeps the rank's messages moving, and that ends if the job does. */
public record Waiting(Communicator ranks) {
    private static final Backoff BACKOFF = new Backoff(0, 1_000_000);
    private static final long LONGEST_NAP_NANOS = 500_000;

    /** Explains a wait for memory. It is never asked whether it is met. */
    private static final Condition STORE = new Condition() {
        @Override
        public boolean isMet() {
            return false;
        }

        @Override
        public boolean explain(List<Wait> waits) {
            return waits.add(Wait.of(Wait.Kind.MEMORY, 0));
        }
    };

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
        Team team = Team.of(ranks);
        Vigil vigil = team.self().witness().vigil();
        Vigil.Stall stall = null;
        Tracer tracer = team.self().tracer();
        Tracer.Visit visit = tracer == null ? () -> {} : tracer.enter();
        try {
            for (long start = System.nanoTime(); !never.test() && !condition.getAsBoolean(); ) {
                LockSupport.parkNanos(Math.min(BACKOFF.napNanos(System.nanoTime() - start), LONGEST_NAP_NANOS));
                stall = vigil.watch(stall, STORE, start, System.nanoTime());
                if (team.self().isTolerant()) {
                    team.self().engine().inTurn(() -> requireWhole(team));
                }
            }
        } finally {
            Vigil.end(stall);
            visit.leave();
        }
    }

    /** Nobody knows which rank was to end the wait, so any death does. */
    private static void requireWhole(Team team) {
        Transfer.Failure fault = team.fault();
        if (fault != null) {
            throw team.self().error(fault.errorClass(), "waiting for a change of memory: " + fault.message());
        }
    }
}
