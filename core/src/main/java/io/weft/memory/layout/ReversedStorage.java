package io.weft.memory.layout;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Copies to and from storage whose elements are not in native byte order, such as the {@code DoubleBuffer} view of a
 * new {@code ByteBuffer}. The first element lies at {@code offset}, and {@code position} counts from there.
 */
public final class ReversedStorage {
    private static final int BATCH_BYTES = 4096;
    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    private ReversedStorage() {}

    public static void read(Object storage, long offset, int size, long position, MemorySegment target) {
        copy(storage, offset, size, position, target, false);
    }

    public static void write(Object storage, long offset, int size, long position, MemorySegment source) {
        copy(storage, offset, size, position, source, true);
    }

    /** Works on batches of whole elements, so that a range may begin and end inside one. */
    static void copy(Object storage, long offset, int size, long position, MemorySegment other, boolean write) {
        long end = position + other.byteSize();
        long first = position - position % size;
        long last = Math.ceilDiv(end, size) * size;
        MemorySegment room = MemorySegment.ofArray(new byte[(int) Math.min(BATCH_BYTES, last - first)]);
        for (long start = first; start < last; start += BATCH_BYTES) {
            long length = Math.min(BATCH_BYTES, last - start);
            long from = Math.max(start, position);
            long shared = Math.min(start + length, end) - from;
            Storage.read(storage, offset + start, room, 0, length);
            reverse(room, size);
            if (write) {
                MemorySegment.copy(other, from - position, room, from - start, shared);
                reverse(room, size);
                Storage.write(storage, offset + start, room, 0, length);
            } else {
                MemorySegment.copy(room, from - start, other, from - position, shared);
            }
        }
    }

    private static void reverse(MemorySegment elements, int size) {
        ValueLayout layout = switch (size) {
            case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
        MemorySegment.copy(elements, layout.withOrder(FOREIGN), 0, elements, layout, 0, elements.byteSize() / size);
    }
}
