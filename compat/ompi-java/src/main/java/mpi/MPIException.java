package mpi;

import io.weft.WeftException;

/** An error in an MPI call. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1L;

    /** One of the {@code ERR_} constants. */
    private final int errorClass;

    /** Makes an exception with no error class. */
    public MPIException(String message) {
        super(message);
        this.errorClass = MPI.SUCCESS;
    }

    /** Makes an exception with no error class. */
    public MPIException(Throwable cause) {
        super(cause);
        this.errorClass = MPI.SUCCESS;
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    MPIException(WeftException cause) {
        super(cause.getMessage(), cause);
        this.errorClass = switch (cause.errorClass()) {
            case BUFFER -> MPI.ERR_BUFFER;
            case COUNT -> MPI.ERR_COUNT;
            case TYPE -> MPI.ERR_TYPE;
            case TAG -> MPI.ERR_TAG;
            case COMMUNICATOR -> MPI.ERR_COMM;
            case RANK -> MPI.ERR_RANK;
            case ROOT -> MPI.ERR_ROOT;
            case OPERATION -> MPI.ERR_OP;
            case ARGUMENT, SETTING -> MPI.ERR_ARG;
            case TRUNCATED -> MPI.ERR_TRUNCATE;
            case MISMATCH -> MPI.ERR_NOT_SAME;
            case PEER_FAILED, ABORTED -> MPI.ERR_PROC_ABORTED;
            default -> MPI.ERR_OTHER;
        };
    }

    /** Returns the error's code, which is the same as its class. */
    public int getErrorCode() {
        return errorClass;
    }

    /** Returns one of the {@code ERR_} constants of {@link MPI}. */
    public int getErrorClass() {
        return errorClass;
    }
}
