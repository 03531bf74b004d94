package mpjbuf;

/** A read beyond the end of a {@link Buffer}. */
public class BufferUnderflowException extends BufferException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public BufferUnderflowException() {}

    /** Makes one with a message. */
    public BufferUnderflowException(String message) {
        super(message);
    }
}
