package mpjbuf;

/** The memory of a {@link Buffer}. */
public final class RawBuffer {
    final byte[] bytes;

    RawBuffer(int size) {
        this.bytes = new byte[size];
    }

    /** Returns the size in bytes. */
    public int capacity() {
        return bytes.length;
    }
}
