package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pieces that follow each other. */
public final class JoinedStorage implements CompositeStorage {
    private final List<StorageRange> pieces;
    private final long[] starts;
    private final int depth;

    public JoinedStorage(List<StorageRange> pieces) {
        this.pieces = pieces;
        this.starts = new long[pieces.size() + 1];
        int below = 0;
        for (int i = 0; i < pieces.size(); i++) {
            starts[i + 1] = starts[i] + pieces.get(i).bytes();
            below = pieces.get(i).storage() instanceof JoinedStorage inner ? Math.max(below, inner.depth) : below;
        }
        this.depth = below + 1;
    }

    public long bytes() {
        return starts[pieces.size()];
    }

    /** Returns how many joins lie within each other here. */
    public int depth() {
        return depth;
    }

    /** Returns the index of a part that holds a position, or that is empty and lies just before it. */
    static int indexAt(long[] starts, long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        long done = 0;
        for (int index = indexAt(starts, position); done < length; index++) {
            long part = Math.min(starts[index + 1] - position - done, length - done);
            pieces.get(index).copy(position + done - starts[index], other, at + done, part, writing);
            done += part;
        }
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return pieces.stream()
                .map(piece -> piece.obstacle(writing, user))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable StorageRange partOnDevice(long position, long length) {
        int index = indexAt(starts, position);
        while (index < pieces.size() && starts[index + 1] <= position) {
            index++;
        }
        if (index == pieces.size() || position + length > starts[index + 1]) {
            return null;
        }
        StorageRange piece = pieces.get(index);
        return Storage.isOnDevice(piece.storage())
                ? new StorageRange(piece.storage(), piece.offset() + position - starts[index], length)
                : null;
    }

    @Override
    public Stream<Bounds> bounds() {
        return pieces.stream().flatMap(StorageRange::bounds);
    }

    @Override
    public void cover(long position, long length, Consumer<StorageRange> runs) {
        for (int index = 0; index < pieces.size(); index++) {
            long from = Math.max(position, starts[index]);
            pieces.get(index).cover(from - starts[index], Math.min(position + length, starts[index + 1]) - from, runs);
        }
    }
}
