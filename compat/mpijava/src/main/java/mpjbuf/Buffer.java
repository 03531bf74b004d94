package mpjbuf;

import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What {@code Comm.Pack} fills, and what is sent as {@code MPI.PACKED}. A program can also write sections of primitives
 * to it, each of which is its type (8 bits), its number of elements (32) and those.
 */
public final class Buffer {
    private static final List<Type> TYPES = List.of(Type.values());

    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private final RawBuffer memory;
    private final ByteBuffer bytes;
    private int sectionSizeAt;

    /** Makes a buffer of the memory from an offset up to a capacity. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        this.memory = memory;
        this.bytes = ByteBuffer.wrap(memory.bytes, offset, capacity - offset).slice();
    }

    /** Returns its memory. */
    public RawBuffer getStaticBuffer() {
        return memory;
    }

    /** Views all its bytes. */
    public Buf contents() {
        return Buf.of(bytes.duplicate().clear());
    }

    /** Begins to write a section. */
    public void putSectionHeader(Type type) {
        requireRoom(HEADER_BYTES);
        sectionSizeAt = bytes.put((byte) TYPES.indexOf(type)).position();
        bytes.putInt(0);
    }

    /** Adds elements of a primitive array to the section. */
    public void write(Object source, int offset, int count) {
        Buf elements = Buf.ofArray(source).slice(offset, count);
        requireRoom(elements.byteSize());
        advance(Packing.pack(elements, Buf.of(bytes)));
        bytes.putInt(sectionSizeAt, getSectionSize() + count);
    }

    /** Ends the writing, and goes back to the start to read. */
    public void commit() {
        bytes.rewind();
    }

    /** Begins to read the next section, and returns its type. */
    public Type getSectionHeader() {
        requireLeft(HEADER_BYTES);
        Type type = TYPES.get(bytes.get());
        sectionSizeAt = bytes.position();
        advance(Integer.BYTES);
        return type;
    }

    /** Returns the number of elements in the section. */
    public int getSectionSize() {
        return bytes.getInt(sectionSizeAt);
    }

    /** Reads the next elements into a primitive array. */
    public void read(Object destination, int offset, int count) {
        Buf elements = Buf.ofArray(destination).slice(offset, count);
        requireLeft(elements.byteSize());
        advance(Packing.unpack(Buf.of(bytes), elements));
    }

    /** Goes back to the start to write. */
    public void clear() {
        bytes.clear();
    }

    private void requireRoom(long length) {
        if (length > bytes.remaining()) {
            throw new BufferOverflowException(
                    "a write of " + length + " bytes to a buffer with room for " + bytes.remaining());
        }
    }

    private void requireLeft(long length) {
        if (length > bytes.remaining()) {
            throw new BufferUnderflowException(
                    "a read of " + length + " bytes from a buffer with " + bytes.remaining() + " left");
        }
    }

    private void advance(long length) {
        bytes.position(bytes.position() + (int) length);
    }
}
