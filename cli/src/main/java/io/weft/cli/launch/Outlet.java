package io.weft.cli.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** One of the launcher's two output streams, which the ranks share a line at a time. */
final class Outlet {
    private final OutputStream stream;
    private final Object lock;

    /** The writer whose last line has no end yet. */
    private @Nullable Object unfinished;

    /** Standard output and standard error share a lock, since they often lead to the same place. */
    Outlet(FileDescriptor descriptor, Object lock) {
        this.stream = new FileOutputStream(descriptor);
        this.lock = lock;
    }

    void write(Object writer, byte[] bytes, int length) throws IOException {
        if (length == 0) {
            return;
        }
        synchronized (lock) {
            if (unfinished != null && !unfinished.equals(writer)) {
                stream.write('\n');
            }
            stream.write(bytes, 0, length);
            unfinished = bytes[length - 1] == '\n' ? null : writer;
        }
    }
}
