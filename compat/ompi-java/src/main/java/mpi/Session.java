package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Mpi;
import org.jspecify.annotations.Nullable;

/** The one rank of this class loader, and what all its communicators share. */
final class Session {
    private static volatile @Nullable Mpi mpi;
    private static volatile @Nullable Thread mainThread;
    private static volatile boolean finalized;
    private static volatile int threadLevel;

    private Session() {}

    static synchronized void start(int level) throws MPIException {
        if (mpi != null) {
            throw new MPIException(MPI.ERR_OTHER, "MPI is already initialized");
        }
        try {
            Mpi started = Mpi.init();
            MPI.COMM_WORLD.attach(started.world());
            MPI.COMM_SELF.attach(started.self());
            mainThread = Thread.currentThread();
            threadLevel = level;
            mpi = started;
        } catch (WeftException e) {
            throw new MPIException(e);
        }
    }

    /** Programs count on Finalize being a barrier, as it is in Open MPI. */
    static synchronized void stop() throws MPIException {
        require();
        try {
            requireNonNull(mpi).world().barrier();
            finalized = true;
            mpi.close();
        } catch (WeftException e) {
            throw new MPIException(e);
        }
    }

    static void require() throws MPIException {
        if (mpi == null || finalized) {
            throw new MPIException(MPI.ERR_OTHER, finalized ? "MPI is finalized" : "MPI is not initialized");
        }
    }

    static boolean isStarted() {
        return mpi != null;
    }

    static boolean isFinalized() {
        return finalized;
    }

    static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    static int threadLevel() {
        return threadLevel;
    }

    static WeftException error(ErrorClass errorClass, String message) {
        Mpi started = mpi;
        return new WeftException(
                errorClass,
                started == null ? message : "rank " + started.world().rank() + ": " + message);
    }

    static void abort(int status) {
        try {
            requireNonNull(mpi).world().abort(status);
        } catch (WeftException e) {
            // No launcher started this process, so it has to end itself.
            System.err.println(e.getMessage());
            System.exit(status);
        }
    }
}
