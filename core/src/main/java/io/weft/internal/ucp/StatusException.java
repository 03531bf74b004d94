package io.weft.internal.ucp;

/** A call has failed with a status that no error class of Weft stands for. */
public final class StatusException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final UcsStatus status;

    public StatusException(UcsStatus status, String reason) {
        super(reason);
        this.status = status;
    }

    public StatusException(UcsStatus status, Throwable cause) {
        super(cause.getMessage(), cause);
        this.status = status;
    }

    public UcsStatus status() {
        return status;
    }
}
