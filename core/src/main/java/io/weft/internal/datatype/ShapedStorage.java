package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a shape within a piece, which reaches from the lowest of them to the highest.
 *
 * @param origin where in the piece the shape's offsets count from
 */
public record ShapedStorage(StorageRange base, long origin, Shape shape) implements CompositeStorage {
    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (length > 0) {
            shape.walk(origin, position, length, new RunCopier(base, other, at, writing));
        }
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return base.obstacle(writing, user);
    }

    @Override
    public Stream<Bounds> bounds() {
        return base.storage() instanceof CompositeStorage
                ? base.bounds()
                : Stream.of(new Bounds(base.storage(), base.offset(), base.bytes(), shape.period(), shape.width()));
    }

    @Override
    public void cover(long position, long length, Consumer<StorageRange> runs) {
        shape.walk(origin, position, length, (offset, each, count, stride) -> {
            for (long run = 0; run < count; run++) {
                base.cover(offset + run * stride, each, runs);
            }
        });
    }
}
