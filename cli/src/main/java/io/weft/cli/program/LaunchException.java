package io.weft.cli.program;

/** A job cannot start. The message is for the user, and the status for the launcher's exit. */
public final class LaunchException extends RuntimeException {
    public static final int COMPILATION = 1;
    public static final int USAGE = 2;
    public static final int NOT_FOUND = 127;
    private static final long serialVersionUID = 1L;

    private final int status;

    public LaunchException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** Returns the error of a command line or a file that the user has to correct. */
    public static LaunchException usage(String message) {
        return new LaunchException(USAGE, message);
    }

    public int status() {
        return status;
    }
}
