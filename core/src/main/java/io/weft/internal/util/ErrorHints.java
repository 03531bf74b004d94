package io.weft.internal.util;

import io.weft.internal.os.Errno;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** Puts a failure of the system into words, with the remedy if there is a usual one. */
public final class ErrorHints {
    private ErrorHints() {}

    public static String on(IOException failure) {
        String text = failure instanceof FileSystemException || failure.getMessage() == null
                ? failure.toString()
                : failure.getMessage();
        return Errno.of(failure) == Errno.EMFILE && !text.contains("ulimit")
                ? text + "; raise the limit with ulimit -n"
                : text;
    }
}
