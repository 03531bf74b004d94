package io.weft.internal.util;

import io.weft.internal.os.Errno;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** Describes an I/O error for the user, and adds the usual remedy if there is one. */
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
