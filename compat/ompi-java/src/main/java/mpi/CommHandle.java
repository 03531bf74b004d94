package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/** The first of the layers of {@link Comm}, each of which adds one family of calls: the handle and its errors. */
abstract class CommHandle implements Freeable {
    private @Nullable Communicator communicator;
    private Errhandler errhandler = MPI.ERRORS_RETURN;

    final void attach(@Nullable Communicator attached) {
        communicator = attached;
    }

    /** Returns the number of ranks. */
    public int getSize() throws MPIException {
        return communicator().size();
    }

    /** Returns this process's rank. */
    public int getRank() throws MPIException {
        return communicator().rank();
    }

    /** Tells whether this is no communicator: it has been freed, or a split left this process out. */
    public boolean isNull() {
        return communicator == null;
    }

    @Override
    public void free() throws MPIException {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
            throw failure(Session.error(ErrorClass.COMMUNICATOR, "COMM_WORLD and COMM_SELF cannot be freed"));
        }
        communicator().close();
        communicator = null;
    }

    /** Ends the whole job with a status. */
    public void abort(int errorcode) throws MPIException {
        Session.require();
        Session.abort(errorcode);
    }

    /** Sets what an error does. At first it is thrown, which ends the job unless the program catches it. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = requireNonNull(errhandler);
    }

    /** Returns what an error does. */
    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    final Communicator communicator() throws MPIException {
        Session.require();
        if (communicator == null) {
            throw failure(Session.error(ErrorClass.COMMUNICATOR, "the communicator is null or has been freed"));
        }
        return communicator;
    }

    /** Applies the error handler, and returns the exception to throw. */
    final MPIException failure(WeftException cause) {
        MPIException failure = new MPIException(cause);
        if (errhandler.endsJob) {
            failure.printStackTrace(System.err);
            Session.abort(failure.getErrorClass());
        }
        return failure;
    }
}
