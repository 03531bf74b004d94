package mpjdev;

/** An error in the layer below MPI. */
public class MPJDevException extends xdev.XDevException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public MPJDevException() {}

    /** Makes one with a message. */
    public MPJDevException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
