package io.weft.internal.mpi;

import io.weft.internal.collective.schedule.Team;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.Transfer;
import io.weft.mpi.Communicator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Waits in a way that keeps the rank's messages moving, and that ends if the job does. */
public record Waiting(Communicator ranks) {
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
        Team team = Team.of(ranks);
        team.self().await(new Condition() {
            @Override
            public boolean isMet() {
                if (condition.getAsBoolean()) {
                    return true;
                }
                requireWhole(team);
                return false;
            }

            @Override
            public long longestNapNanos() {
                return LONGEST_NAP_NANOS;
            }

            @Override
            public boolean explain(List<Wait> waits) {
                return waits.add(Wait.of(Wait.Kind.MEMORY, 0));
            }
        });
    }

    /** Nobody knows which rank was to end the wait, so any death does. */
    private static void requireWhole(Team team) {
        Transfer.Failure fault = team.fault();
        if (fault != null) {
            throw team.self().error(fault.errorClass(), "waiting for a change of memory: " + fault.message());
        }
    }
}
