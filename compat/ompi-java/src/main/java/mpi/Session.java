package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.binding.Finalization;
import io.weft.mpi.Mpi;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one rank of this class loader, and what all its communicators share. */
final class Session {
    private static volatile @Nullable Mpi mpi;
    private static volatile @Nullable Thread mainThread;
    private static volatile boolean finalized;
    private static volatile int threadLevel;

    /** A call of Weft's own API. */
    interface Call<T extends @Nullable Object> {
        T make() throws MPIException;
    }

    /** A call that returns nothing. */
    interface Action {
        void take() throws MPIException;
    }

    private Session() {}

    /** Makes a call that has no error handler of its own. */
    static <T> T get(Call<T> call) throws MPIException {
        try {
            return call.make();
        } catch (WeftException e) {
            throw new MPIException(e);
        }
    }

    static void run(Action action) throws MPIException {
        get(() -> {
            action.take();
            return action;
        });
    }

    static <T> T unchecked(Call<T> call) {
        try {
            return call.make();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    static Mpi mpi() throws MPIException {
        require();
        return requireNonNull(mpi);
    }

    static int rank() {
        return requireNonNull(mpi).world().rank();
    }

    static synchronized void start(int level) throws MPIException {
        if (mpi != null) {
            throw new MPIException(MPI.ERR_OTHER, "MPI is already initialized");
        }
        try {
            Mpi started = Mpi.init(Map.of("interruptible", "off"));
            started.world().setName("MPI_COMM_WORLD");
            started.self().setName("MPI_COMM_SELF");
            MPI.INFO_ENV.addOnFirstUse(new Environment(started));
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
            Finalization.awaitOthersBeforeClose(requireNonNull(mpi));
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
        return new WeftException(errorClass, describe(message));
    }

    static String describe(String message) {
        Mpi started = mpi;
        return started == null ? message : "rank " + started.world().rank() + ": " + message;
    }

    static void abort(int status) {
        Finalization.abort(requireNonNull(mpi), status);
    }
}
