package io.weft.c.ucp;

import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.util.Log;

/** Turns exceptions into status codes. */
final class Errors {
    private Errors() {}

    /** Prints the cause, as UCX does, since a code alone says little. */
    static long report(String function, Throwable error) {
        System.err.println(
                "weft: " + function + ": " + (error.getMessage() != null ? error.getMessage() : Log.traceOf(error)));
        return UcsStatus.of(error).code;
    }

    @SuppressWarnings("DoNotCallSuggester")
    static void refuse() {
        throw unsupported("this function");
    }

    static StatusException unsupported(String what) {
        return new StatusException(UcsStatus.UNSUPPORTED, "Weft does not support " + what);
    }

    static StatusException invalid(String reason) {
        return new StatusException(UcsStatus.INVALID_PARAM, reason);
    }
}
