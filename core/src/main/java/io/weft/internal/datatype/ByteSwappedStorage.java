package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows elements that are not in native byte order, such as those of a new {@code ByteBuffer}, as if they were. A copy may
 * begin and end inside an element, and touches only the bytes that it names, so the pieces of a transfer may come in any order.
 *
 * @param stored the elements one after another, as their bytes are stored
 */
public record ByteSwappedStorage(StorageRange stored, TypeSignature elements) implements CompositeStorage {
    private static final int BATCH_BYTES = 4096;
    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        MemorySegment batch = MemorySegment.ofArray(new byte[(int) Math.min(BATCH_BYTES, length)]);
        elements.walk(0, position, position + length, (first, size, from, end) -> {
            while (from < end) {
                long within = (from - first) % size;
                boolean whole = within == 0 && end - from >= size;
                long bytes =
                        whole ? Math.min(BATCH_BYTES, (end - from) / size * size) : Math.min(size - within, end - from);
                // A part of an element lies as far from the stored element's end as it does from the native one's
                // start.
                long storedAt = whole ? from : from - within + size - within - bytes;
                long otherAt = at + from - position;
                if (writing) {
                    reverse(other, otherAt, batch, 0, bytes, whole ? size : bytes);
                    stored.copy(storedAt, batch, 0, bytes, true);
                } else {
                    stored.copy(storedAt, batch, 0, bytes, false);
                    reverse(batch, 0, other, otherAt, bytes, whole ? size : bytes);
                }
                from += bytes;
            }
        });
    }

    /** Copies bytes, and reverses each group of them. */
    private static void reverse(
            MemorySegment source, long from, MemorySegment target, long to, long bytes, long group) {
        ValueLayout word = switch ((int) group) {
            case Byte.BYTES -> ValueLayout.JAVA_BYTE;
            case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
            case Long.BYTES -> ValueLayout.JAVA_LONG_UNALIGNED;
            default -> null;
        };
        if (word != null) {
            MemorySegment.copy(source, word.withOrder(FOREIGN), from, target, word, to, bytes / group);
            return;
        }
        for (long i = 0; i < bytes; i++) {
            target.set(ValueLayout.JAVA_BYTE, to + i, source.get(ValueLayout.JAVA_BYTE, from + bytes - 1 - i));
        }
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return stored.obstacle(writing, user);
    }

    @Override
    public Stream<Bounds> bounds() {
        return stored.bounds();
    }

    @Override
    public void cover(long position, long length, Consumer<StorageRange> runs) {
        stored.cover(position, length, runs);
    }
}
