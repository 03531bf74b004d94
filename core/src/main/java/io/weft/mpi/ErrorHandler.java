package io.weft.mpi;

import io.weft.WeftException;

/** Is told of an error of a communicator or one of its requests. The error is thrown when the handler returns. */
@FunctionalInterface
public interface ErrorHandler {
    /** Does nothing, and so leaves the error to the caller. This is the default. */
    ErrorHandler NONE = (_, _) -> {};

    /** Prints the error and ends the job: MPI's errors-are-fatal. */
    ErrorHandler ABORT = (communicator, error) -> {
        communicator.caller.engine.log().warn("ends the job after this error: " + error.getMessage());
        communicator.abort(1);
    };

    /** Takes an error. The call that failed has ended, so the handler may make others. */
    void handle(Communicator communicator, WeftException error);
}
