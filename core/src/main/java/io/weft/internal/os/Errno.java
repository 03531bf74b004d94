package io.weft.internal.os;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * The system errors that Weft tells apart, with their numbers on Linux. For most of them the JDK keeps only the text of
 * {@code strerror}, which is in the user's language, so the number is found by asking libc for the same texts.
 */
public enum Errno {
    EPERM(1, "Operation not permitted"),
    ENOENT(2, "No such file or directory"),
    EACCES(13, "Permission denied"),
    EEXIST(17, "File exists"),
    ENOTDIR(20, "Not a directory"),
    EISDIR(21, "Is a directory"),
    EMFILE(24, "Too many open files"),
    ENOSPC(28, "No space left on device"),
    EROFS(30, "Read-only file system"),
    ENAMETOOLONG(36, "File name too long"),
    EDQUOT(122, "Disk quota exceeded");

    private final int number;
    private final String english;

    Errno(int number, String english) {
        this.number = number;
        this.english = english;
    }

    public String english() {
        return english;
    }

    /** Returns the error behind a failure or its cause, or null if it is none of these. */
    public static @Nullable Errno of(IOException failure) {
        // A switch on types would be linked at run time, and every start comes here for the absent RDMA transport.
        if (failure instanceof NoSuchFileException) {
            return ENOENT;
        } else if (failure instanceof FileAlreadyExistsException) {
            return EEXIST;
        } else if (failure instanceof AccessDeniedException) {
            return EACCES;
        } else if (failure instanceof FileSystemException other) {
            return withText(other.getReason());
        } else if (failure instanceof Library.CallException call) {
            return withNumber(call.errno());
        } else if (failure.getCause() instanceof IOException cause) {
            return of(cause);
        }
        return isFromJdk(failure) ? withText(failure.getMessage()) : null;
    }

    /** Weft's own failures hold no text of the system, so they are not worth a call to libc. */
    private static boolean isFromJdk(IOException failure) {
        StackTraceElement[] stack = failure.getStackTrace();
        return stack.length > 0 && "java.base".equals(stack[0].getModuleName());
    }

    private static @Nullable Errno withNumber(int number) {
        for (Errno errno : values()) {
            if (errno.number == number) {
                return errno;
            }
        }
        return null;
    }

    private static @Nullable Errno withText(@Nullable String text) {
        // Every rank ends by closing a socket under a read, and asking libc about that would link a call.
        if (text == null || text.equals("Socket closed") || text.equals("Socket is closed")) {
            return null;
        }
        for (Errno errno : values()) {
            if (names(text, errno.english)) {
                return errno;
            }
        }
        for (Errno errno : values()) {
            if (names(text, errno.translated())) {
                return errno;
            }
        }
        return null;
    }

    /** Where the JDK adds words of its own, as when a process cannot start, it puts the system's in parentheses. */
    private static boolean names(String text, String reason) {
        return text.equals(reason) || text.contains("(" + reason + ")");
    }

    private String translated() {
        if (!Libc.isAvailable()) {
            return english;
        }
        try {
            return Library.libc().localText("strerror", number);
        } catch (IOException e) {
            return english;
        }
    }
}
