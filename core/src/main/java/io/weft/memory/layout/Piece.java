package io.weft.memory.layout;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A range of bytes in any storage.
 *
 * @param reversed the size of the elements whose bytes are stored in reverse, or 0
 */
public record Piece(Object storage, long offset, long bytes, int reversed) {
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (reversed != 0) {
            ReversedStorage.copy(storage, offset, reversed, position, other.asSlice(at, length), writing);
        } else if (writing) {
            Storage.write(storage, offset + position, other, at, length);
        } else {
            Storage.read(storage, offset + position, other, at, length);
        }
    }

    public @Nullable String obstacle(boolean writing, Thread user) {
        return bytes == 0 ? null : Storage.obstacle(storage, writing, user);
    }

    public Stream<Piece> anchors() {
        if (bytes == 0) {
            return Stream.empty();
        }
        return storage instanceof Composite composite ? composite.anchors() : Stream.of(this);
    }

    /** Returns what tells the first byte of plain storage from every other. */
    public Object place() {
        if (storage instanceof MemorySegment segment) {
            return segment.isNative()
                    ? (Object) (segment.address() + offset)
                    : List.of(segment.heapBase().orElse(""), segment.address() + offset);
        }
        return List.of(storage, offset);
    }

    /** Is {@link Composite#cover} for any storage. */
    void cover(long position, long length, Consumer<Piece> runs) {
        if (length > 0 && storage instanceof Composite composite) {
            composite.cover(offset + position, length, runs);
        } else if (length > 0) {
            runs.accept(new Piece(storage, offset + position, length, reversed));
        }
    }
}
