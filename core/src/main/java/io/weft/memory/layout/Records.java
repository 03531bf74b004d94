package io.weft.memory.layout;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array of records of primitives. One that is null is read as zeros. A record is stored once all its bytes have come. */
public final class Records implements Composite {
    private final @Nullable Object[] array;
    private final RecordCodec codec;
    private final Map<Integer, Partial> partials = new HashMap<>();

    /** A record that a piece of a message has ended in. */
    private static final class Partial {
        final MemorySegment bytes;
        long filled;

        Partial(int size) {
            this.bytes = MemorySegment.ofArray(new byte[size]);
        }
    }

    public Records(@Nullable Object[] array, RecordCodec codec) {
        this.array = array;
        this.codec = codec;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        int size = codec.size();
        for (long done = 0; done < length; ) {
            int index = (int) ((position + done) / size);
            long within = (position + done) % size;
            long part = Math.min(size - within, length - done);
            if (writing) {
                write(index, within, other, at + done, part);
            } else {
                read(index, within, other, at + done, part);
            }
            done += part;
        }
    }

    private void read(int index, long within, MemorySegment target, long at, long length) {
        Object value = array[index];
        if (value == null) {
            target.asSlice(at, length).fill((byte) 0);
        } else if (length == codec.size()) {
            codec.encode(value, target, at);
        } else {
            MemorySegment whole = new Partial(codec.size()).bytes;
            codec.encode(value, whole, 0);
            MemorySegment.copy(whole, within, target, at, length);
        }
    }

    private void write(int index, long within, MemorySegment source, long at, long length) {
        if (length == codec.size()) {
            array[index] = codec.decode(source, at);
            return;
        }
        Partial partial = partials.computeIfAbsent(index, _ -> new Partial(codec.size()));
        MemorySegment.copy(source, at, partial.bytes, within, length);
        partial.filled += length;
        if (partial.filled >= codec.size()) {
            partials.remove(index);
            array[index] = codec.decode(partial.bytes, 0);
        }
    }

    @Override
    public Stream<Piece> anchors() {
        return Stream.of(new Piece(array, 0, array.length, 0));
    }
}
