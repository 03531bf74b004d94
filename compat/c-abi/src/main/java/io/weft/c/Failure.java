package io.weft.c;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An error on its way to a handler, and then to the C program as a code. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int code;

    /** Whose handler gets it, if the function's arguments do not say. */
    private transient @Nullable Holder subject;

    private String function = "";

    Failure(int code, String message) {
        this(code, message, null);
    }

    Failure(int code, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.code = code;
    }

    static Failure unsupported(String what) {
        return new Failure(Abi.ERR_UNSUPPORTED_OPERATION, "Weft has no " + what);
    }

    static Failure of(Throwable thrown) {
        return switch (thrown) {
            case Failure failure -> failure;
            case WeftException error ->
                new Failure(codeOf(error.errorClass()), String.valueOf(error.getMessage()), error);
            case OutOfMemoryError error -> new Failure(Abi.ERR_NO_MEM, error.toString(), error);
            default ->
                new Failure(
                        Abi.ERR_INTERN,
                        thrown + " at "
                                + Arrays.stream(thrown.getStackTrace()).limit(1).toList(),
                        thrown);
        };
    }

    Failure in(Holder holder) {
        subject = holder;
        return this;
    }

    /** Returns the error of a call for several requests, of which this is the first failure. */
    Failure inStatus() {
        Failure all = new Failure(Abi.ERR_IN_STATUS, ErrorCodes.nameOf(code) + ": " + getMessage(), this);
        all.subject = subject;
        return all;
    }

    /** Gives the error to its handler, and returns the code if that returns. */
    int raise(String failedFunction, @Nullable Handle argument) {
        if (failedFunction.startsWith("MPI_T_")) {
            return code;
        }
        function = failedFunction;
        Holder holder = subject != null ? subject : holderOf(argument);
        ErrorCodes.remember(code, function + ": " + getMessage());
        if (holder.handler.isFatal()) {
            World.fail(this);
        }
        holder.handler.call(holder, code);
        return code;
    }

    private Holder holderOf(@Nullable Handle argument) {
        if (function.startsWith("MPI_File_") && !(argument instanceof FileHandle)) {
            return FileHandle.NONE;
        }
        return argument instanceof Holder holder ? holder : World.defaultErrorHolder();
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The launcher repeats this, and the message has been printed.
    public String toString() {
        return ErrorCodes.nameOf(code) + " in " + function;
    }

    private static int codeOf(ErrorClass errorClass) {
        return switch (errorClass) {
            case BUFFER -> Abi.ERR_BUFFER;
            case COUNT -> Abi.ERR_COUNT;
            case TYPE -> Abi.ERR_TYPE;
            case TAG -> Abi.ERR_TAG;
            case COMMUNICATOR -> Abi.ERR_COMM;
            case RANK -> Abi.ERR_RANK;
            case ROOT -> Abi.ERR_ROOT;
            case OPERATION -> Abi.ERR_OP;
            case ARGUMENT, SETTING -> Abi.ERR_ARG;
            case TRUNCATED -> Abi.ERR_TRUNCATE;
            case MISMATCH -> Abi.ERR_NOT_SAME;
            case PEER_FAILED -> Comm.survivesFailures() ? Abi.ERR_PROC_FAILED : Abi.ERR_PROC_ABORTED;
            case PEER_FAILED_PENDING -> Abi.ERR_PROC_FAILED_PENDING;
            case REVOKED -> Abi.ERR_REVOKED;
            case ABORTED -> Abi.ERR_PROC_ABORTED;
            case REQUEST -> Abi.ERR_REQUEST;
            case GROUP -> Abi.ERR_GROUP;
            case TOPOLOGY -> Abi.ERR_TOPOLOGY;
            case DIMENSIONS -> Abi.ERR_DIMS;
            case NO_MEMORY -> Abi.ERR_NO_MEM;
            case SPAWN -> Abi.ERR_SPAWN;
            case PORT -> Abi.ERR_PORT;
            case NAME -> Abi.ERR_NAME;
            case WINDOW -> Abi.ERR_WIN;
            case WINDOW_RANGE -> Abi.ERR_RMA_RANGE;
            case WINDOW_SYNC -> Abi.ERR_RMA_SYNC;
            case FILE -> Abi.ERR_FILE;
            case FILE_MODE -> Abi.ERR_AMODE;
            case BAD_FILE -> Abi.ERR_BAD_FILE;
            case NO_SUCH_FILE -> Abi.ERR_NO_SUCH_FILE;
            case FILE_EXISTS -> Abi.ERR_FILE_EXISTS;
            case ACCESS -> Abi.ERR_ACCESS;
            case READ_ONLY -> Abi.ERR_READ_ONLY;
            case NO_SPACE -> Abi.ERR_NO_SPACE;
            case IO -> Abi.ERR_IO;
            case UNSUPPORTED -> Abi.ERR_UNSUPPORTED_OPERATION;
            default -> Abi.ERR_OTHER;
        };
    }
}
