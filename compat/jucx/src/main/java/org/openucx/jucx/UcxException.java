package org.openucx.jucx;

/** A call has failed. Where the message is the text of a status, the cause says more. */
public class UcxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The code of the status. */
    private final int status;

    /** Makes one with no message and the status 0. */
    public UcxException() {
        this.status = 0;
    }

    /** Makes one with the status 0. */
    public UcxException(String message) {
        this(message, 0);
    }

    /** Makes one with a status. */
    public UcxException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** Returns one of {@code UcsConstants.STATUS}. */
    public int getStatus() {
        return status;
    }
}
