package io.weft.internal.ucp;

import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/**
 * The form of a worker's address and of a remote key. UCP passes them by a pointer alone, so they begin with their size.
 *
 * <pre>
 *  magic:32 | bytes that follow:32 | content
 * </pre>
 */
public enum PackedBytes {
    ADDRESS(0x57554144, UcsStatus.INVALID_ADDR, "worker's address"),
    KEY(0x5755524B, UcsStatus.INVALID_PARAM, "remote key");

    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int MOST_BYTES = 1 << 20;

    private final int magic;
    private final UcsStatus refusal;
    private final String noun;

    PackedBytes(int magic, UcsStatus refusal, String noun) {
        this.magic = magic;
        this.refusal = refusal;
        this.noun = noun;
    }

    byte[] pack(Encoding.Content content) {
        byte[] bytes = Encoding.of(content);
        return ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .putInt(magic)
                .putInt(bytes.length)
                .put(bytes)
                .array();
    }

    /** Returns the memory that one takes at an address. */
    public MemorySegment at(long address) {
        return NativeMemory.at(address, HEADER_BYTES + sizeOf(NativeMemory.at(address, HEADER_BYTES)));
    }

    /** Returns the content. The memory may be longer. */
    DataInputStream unpack(MemorySegment packed) {
        long size = sizeOf(packed);
        if (size > packed.byteSize() - HEADER_BYTES) {
            throw malformed();
        }
        return Encoding.reader(packed.asSlice(HEADER_BYTES, size).toArray(ValueLayout.JAVA_BYTE));
    }

    private long sizeOf(MemorySegment packed) {
        if (packed.byteSize() < HEADER_BYTES) {
            throw malformed();
        }
        ByteBuffer header = packed.asSlice(0, HEADER_BYTES).asByteBuffer();
        int size = header.getInt() == magic ? header.getInt() : -1;
        if (size < 0 || size > MOST_BYTES) {
            throw malformed();
        }
        return size;
    }

    StatusException malformed() {
        return new StatusException(refusal, "the bytes are no " + noun + " of Weft; both ends must run on Weft");
    }
}
