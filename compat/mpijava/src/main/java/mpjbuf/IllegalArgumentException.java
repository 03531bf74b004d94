package mpjbuf;

/** A bad argument. Programs import it in place of the JDK's class of this name, and throw it themselves. */
@SuppressWarnings("JavaLangClash")
public class IllegalArgumentException extends BufferException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public IllegalArgumentException() {}

    /** Makes one with a message. */
    public IllegalArgumentException(String message) {
        super(message);
    }
}
