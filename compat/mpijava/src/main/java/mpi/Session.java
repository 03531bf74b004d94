package mpi;

import io.weft.WeftException;
import io.weft.internal.binding.Finalization;
import io.weft.mpi.Mpi;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one rank of this class loader. */
final class Session {
    private static volatile @Nullable Mpi mpi;
    private static volatile @Nullable Thread mainThread;
    static volatile boolean finalized;

    private Session() {}

    /** Programs for MPJ Express may start again after they have stopped, so the rank leaves its job only as the JVM ends. */
    static synchronized Mpi start() {
        if (mpi == null) {
            try {
                mpi = Mpi.init(Map.of("interruptible", "off"));
            } catch (WeftException e) {
                throw failure(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(new CloseAtExit(), "weft-leave"));
        }
        mainThread = Thread.currentThread();
        finalized = false;
        return mpi();
    }

    static synchronized void stop() {
        Mpi started = mpi();
        try {
            started.flushSends();
            Finalization.awaitOthers(started);
        } catch (WeftException e) {
            throw failure(e);
        }
        finalized = true;
    }

    private static final class CloseAtExit implements Runnable {
        @Override
        public void run() {
            Mpi started = mpi;
            if (started != null && finalized) {
                started.close();
            }
        }
    }

    static Mpi mpi() {
        Mpi started = mpi;
        if (started == null || finalized) {
            throw new MPIException(finalized ? "MPI.Finalize has been called" : "MPI.Init has not been called");
        }
        return started;
    }

    static boolean isStarted() {
        return mpi != null;
    }

    static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    static <T extends @Nullable Object> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    static MPIException failure(WeftException cause) {
        MPIException failure = new MPIException(cause);
        if (MPI.Errorhandler_get().equals(MPI.ERRORS_ARE_FATAL)) {
            failure.printStackTrace(System.err);
            abort(1);
        }
        return failure;
    }

    static void abort(int status) {
        Finalization.abort(mpi(), status);
    }
}
