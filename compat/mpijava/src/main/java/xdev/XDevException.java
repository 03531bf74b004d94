package xdev;

/** An error in the lowest layer of MPJ Express. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public XDevException() {}

    /** Makes one with a message. */
    public XDevException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public XDevException(Throwable cause) {
        super(cause.getMessage(), cause);
    }
}
