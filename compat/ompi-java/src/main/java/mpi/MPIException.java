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
            case ABORTED -> MPI.ERR_PROC_ABORTED;
            case PEER_FAILED -> MPI.ERR_PROC_FAILED;
            case PEER_FAILED_PENDING -> MPI.ERR_PROC_FAILED_PENDING;
            case REVOKED -> MPI.ERR_REVOKED;
            case REQUEST -> MPI.ERR_REQUEST;
            case GROUP -> MPI.ERR_GROUP;
            case TOPOLOGY -> MPI.ERR_TOPOLOGY;
            case DIMENSIONS -> MPI.ERR_DIMS;
            case NO_MEMORY -> MPI.ERR_NO_MEM;
            case SPAWN -> MPI.ERR_SPAWN;
            case PORT -> MPI.ERR_PORT;
            case NAME -> MPI.ERR_NAME;
            case WINDOW -> MPI.ERR_WIN;
            case WINDOW_RANGE -> MPI.ERR_RMA_RANGE;
            case WINDOW_SYNC -> MPI.ERR_RMA_SYNC;
            case FILE -> MPI.ERR_FILE;
            case FILE_MODE -> MPI.ERR_AMODE;
            case BAD_FILE -> MPI.ERR_BAD_FILE;
            case NO_SUCH_FILE -> MPI.ERR_NO_SUCH_FILE;
            case FILE_EXISTS -> MPI.ERR_FILE_EXISTS;
            case ACCESS -> MPI.ERR_ACCESS;
            case READ_ONLY -> MPI.ERR_READ_ONLY;
            case NO_SPACE -> MPI.ERR_NO_SPACE;
            case IO -> MPI.ERR_IO;
            case UNSUPPORTED -> MPI.ERR_UNSUPPORTED_OPERATION;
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
