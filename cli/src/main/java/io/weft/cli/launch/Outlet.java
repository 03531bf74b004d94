package io.weft.cli.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** One of the launcher's two output streams, which the ranks share a line at a time. */
final class Outlet {
    private final OutputStream stream;

    /** The writer whose last line has no end yet. */
    private @Nullable Object unfinished;

    Outlet(FileDescriptor descriptor) {
        this.stream = new FileOutputStream(descriptor);
    }

    void write(Object writer, byte[] bytes) throws IOException {
        if (unfinished != null && !unfinished.equals(writer)) {
            stream.write('\n');
        }
        stream.write(bytes);
        unfinished = bytes.length == 0 || bytes[bytes.length - 1] == '\n' ? null : writer;
    }
}
