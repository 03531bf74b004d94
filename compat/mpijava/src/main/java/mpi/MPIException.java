package mpi;

/** An error in an MPI call. */
public class MPIException extends mpjdev.MPJDevException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public MPIException() {}

    /** Makes one with a message. */
    public MPIException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public MPIException(Throwable cause) {
        super(cause);
    }
}
