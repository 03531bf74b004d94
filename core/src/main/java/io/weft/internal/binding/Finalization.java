package io.weft.internal.binding;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.mpi.CollectiveClose;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.time.Duration;

/** What {@code MPI_Finalize} and {@code MPI_Abort} do beyond the native API. */
public final class Finalization {
    private static final Duration WAIT_FOR_LAUNCHER = Duration.ofSeconds(1);

    private Finalization() {}

    /** Waits for all the job's ranks in a barrier, which a death or a revocation ends without an error. */
    public static void awaitOthers(Mpi mpi) {
        Communicator world = mpi.world();
        try {
            CollectiveClose.barrierUnlessUnwinding(world);
        } catch (WeftException e) {
            if (!world.isRevoked() && world.failedRanks().size() == 0) {
                throw e;
            }
        }
    }

    /**
     * Does {@link #awaitOthers} for a rank that makes no further call but {@link Mpi#close}. A rank that has closed without
     * this barrier counts as arrived.
     */
    public static void awaitOthersBeforeClose(Mpi mpi) {
        Job job = jobOf(mpi);
        job.enterFinalize();
        try {
            awaitOthers(mpi);
        } catch (WeftException e) {
            // The launcher's release arrives as a deadlock. A peer's closed connection may come before the launcher's
            // notice.
            Duration limit = e.errorClass() == ErrorClass.DEADLOCK ? Duration.ZERO : WAIT_FOR_LAUNCHER;
            if (e.errorClass() == ErrorClass.MISMATCH || !job.hasRankSkippedFinalize(limit)) {
                throw e;
            }
            // The check at the job's end would otherwise blame the ranks that skipped the barrier.
            var _ = mpi.world().unwrap(Team.class).breakDown(e.errorClass(), "a rank has closed without MPI_Finalize");
        }
    }

    /** Closes a rank whose process will end without the JVM's shutdown hooks, as that of a C program does. */
    public static void closeAndDisconnect(Mpi mpi) {
        Job job = jobOf(mpi);
        mpi.close();
        job.disconnect();
    }

    /** Ends the job, or this process if no launcher has started it. */
    public static void abort(Mpi mpi, int status) {
        try {
            mpi.world().abort(status);
        } catch (WeftException e) {
            System.err.println(e.getMessage());
            System.exit(status);
        }
    }

    private static Job jobOf(Mpi mpi) {
        return mpi.world().unwrap(Team.class).self().job();
    }
}
