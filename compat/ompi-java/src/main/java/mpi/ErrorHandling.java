package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.WeftException;
import org.jspecify.annotations.Nullable;

/** Applies the error handler of one communicator, window or file to its calls. */
final class ErrorHandling {
    private Errhandler errhandler = Errhandler.INITIAL;

    void setHandler(Errhandler errhandler) {
        this.errhandler = requireNonNull(errhandler);
    }

    Errhandler handler() {
        return errhandler;
    }

    /** Ends the job, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    void callHandler(int errorCode) {
        if (!errhandler.equals(MPI.ERRORS_RETURN)) {
            endJob(new MPIException(errorCode, Session.describe("the program reported error " + errorCode)));
        }
    }

    <T extends @Nullable Object> T get(Session.Call<T> call) throws MPIException {
        Session.require();
        try {
            return call.make();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    void run(Session.Action action) throws MPIException {
        get(() -> {
            action.take();
            return this;
        });
    }

    MPIException failure(WeftException cause) {
        return handled(new MPIException(cause));
    }

    MPIException handled(MPIException failure) {
        if (errhandler.endsJob) {
            endJob(failure);
        }
        return failure;
    }

    private static void endJob(MPIException failure) {
        failure.printStackTrace(System.err);
        Session.abort(failure.getErrorClass());
    }
}
