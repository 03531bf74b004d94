package mpjbuf;

/** A write beyond the end of a {@link Buffer}. */
public class BufferOverflowException extends BufferException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public BufferOverflowException() {}

    /** Makes one with a message. */
    public BufferOverflowException(String message) {
        super(message);
    }
}
