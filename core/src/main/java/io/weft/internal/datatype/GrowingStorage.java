package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.Stream;

/** Takes a message of any length that fits in an array. Its bytes are written once, in order. */
public final class GrowingStorage implements CompositeStorage {
    /** The longest array that every JVM can make. */
    public static final int CAPACITY = Integer.MAX_VALUE - 8;

    private byte[] bytes = {};

    /** Returns an array that begins with the bytes. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (position + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) (position + length), CAPACITY));
        }
        new StorageRange(bytes, 0, bytes.length).copy(position, other, at, length, writing);
    }

    @Override
    public Stream<Bounds> bounds() {
        return Stream.empty();
    }
}
