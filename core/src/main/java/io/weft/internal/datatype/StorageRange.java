package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A range of bytes in any storage. */
public record StorageRange(Object storage, long offset, long bytes) {
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (writing) {
            Storage.write(storage, offset + position, other, at, length);
        } else {
            Storage.read(storage, offset + position, other, at, length);
        }
    }

    public @Nullable String obstacle(boolean writing, Thread user) {
        return bytes == 0 ? null : Storage.obstacle(storage, writing, user);
    }

    /** Is true if the two share a byte, and may be if they only interleave. */
    public boolean mayOverlap(StorageRange other) {
        if (storage instanceof RecordStorage one
                && other.storage instanceof RecordStorage two
                && !one.sharesArrayWith(two)) {
            return false;
        }
        List<Bounds> theirs = other.bounds().toList();
        return bounds().anyMatch(own -> theirs.stream().anyMatch(own::meets));
    }

    /** Is {@link CompositeStorage#bounds} for any storage. */
    Stream<Bounds> bounds() {
        if (bytes == 0) {
            return Stream.empty();
        }
        return storage instanceof CompositeStorage composite
                ? composite.bounds(offset, bytes)
                : Stream.of(new Bounds(storage, offset, bytes));
    }

    /** Is {@link CompositeStorage#cover} for any storage. */
    void cover(long position, long length, Consumer<StorageRange> runs) {
        if (length > 0 && storage instanceof CompositeStorage composite) {
            composite.cover(offset + position, length, runs);
        } else if (length > 0) {
            runs.accept(new StorageRange(storage, offset + position, length));
        }
    }
}
