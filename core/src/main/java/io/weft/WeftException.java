package io.weft;

import org.jspecify.annotations.Nullable;

/** An error in a Weft call. Its message is written for the user and names the cause. */
public class WeftException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The kind of error. */
    private final ErrorClass errorClass;

    /** Makes an error that has no underlying exception. */
    public WeftException(ErrorClass errorClass, String message) {
        this(errorClass, message, null);
    }

    /** Makes an error that stems from {@code cause}. */
    public WeftException(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /** Returns the kind of error. */
    public final ErrorClass errorClass() {
        return errorClass;
    }
}
