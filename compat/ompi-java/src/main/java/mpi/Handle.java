package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.WeftException;
import org.jspecify.annotations.Nullable;

/** What communicators, windows and files share: an error handler. */
abstract class Handle {
    private Errhandler errhandler = Errhandler.INITIAL;

    /** Sets what an error does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = requireNonNull(errhandler);
    }

    /** Returns what an error does. */
    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    /** Ends the job, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        if (!errhandler.equals(MPI.ERRORS_RETURN)) {
            endJob(new MPIException(errorCode, Session.describe("the program reported error " + errorCode)));
        }
    }

    final <T extends @Nullable Object> T get(Session.Call<T> call) throws MPIException {
        Session.require();
        try {
            return call.make();
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    final void run(Session.Action action) throws MPIException {
        get(() -> {
            action.take();
            return this;
        });
    }

    final MPIException failure(WeftException cause) {
        return handled(new MPIException(cause));
    }

    final MPIException handled(MPIException failure) {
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
