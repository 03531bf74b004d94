package mpjbuf;

/** An error in the use of a {@link Buffer}. It is unchecked, so a program may catch or declare it anywhere. */
public class BufferException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public BufferException() {}

    /** Makes one with a message. */
    public BufferException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public BufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
