package io.weft.memory.layout;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a shape within a piece, which holds them all.
 *
 * @param origin where in the piece the shape's offsets count from
 */
public record Shaped(Piece base, long origin, Shape shape) implements Composite {
    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (length > 0) {
            shape.walk(origin, position, length, new Mover(base, other, at, writing));
        }
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return base.obstacle(writing, user);
    }

    @Override
    public Stream<Piece> anchors() {
        List<Piece> first = new ArrayList<>();
        shape.walk(
                origin, 0, 1, (offset, _, _, _) -> first.add(new Piece(base.storage(), base.offset() + offset, 1, 0)));
        return first.getFirst().anchors();
    }

    @Override
    public void cover(long position, long length, Consumer<Piece> runs) {
        shape.walk(origin, position, length, (offset, each, count, stride) -> {
            for (long run = 0; run < count; run++) {
                base.cover(offset + run * stride, each, runs);
            }
        });
    }
}
