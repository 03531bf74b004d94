package mpjbuf;

import static java.util.Objects.requireNonNull;

/** Makes the memory of buffers. */
public final class BufferFactory {
    private BufferFactory() {}

    /** Returns so many bytes. */
    public static RawBuffer create(int size) {
        return new RawBuffer(size);
    }

    /** Ends the program's use of memory, which the collector then frees. */
    public static void destroy(RawBuffer buffer) {
        requireNonNull(buffer);
    }
}
