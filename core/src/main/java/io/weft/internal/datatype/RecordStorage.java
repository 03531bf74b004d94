package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array of records. One that is null is read as zeros. A record is stored once all its bytes have come. */
public final class RecordStorage implements CompositeStorage {
    private final @Nullable Object[] array;
    private final RecordCodec codec;
    private final Map<Integer, Partial> partials = new HashMap<>();

    /** A record of which only some bytes have come. The others are those of the record that it will replace. */
    private record Partial(MemorySegment bytes, BitSet written) {}

    public RecordStorage(@Nullable Object[] array, RecordCodec codec) {
        this.array = array;
        this.codec = codec;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        int size = codec.size();
        for (long done = 0; done < length; ) {
            int index = (int) ((position + done) / size);
            long within = (position + done) % size;
            int whole = within == 0 ? (int) ((length - done) / size) : 0;
            long part = whole > 0 ? (long) whole * size : Math.min(size - within, length - done);
            if (whole > 0 && writing) {
                store(index, whole, other, at + done);
            } else if (whole > 0) {
                codec.encode(array, index, whole, other, at + done);
            } else if (writing) {
                write(index, within, other, at + done, part);
            } else {
                read(index, within, other, at + done, part);
            }
            done += part;
        }
    }

    /** A collective may pass on a part of a record before the rest has come. */
    private void read(int index, long within, MemorySegment target, long at, long length) {
        Partial partial = partials.get(index);
        MemorySegment.copy(partial != null ? partial.bytes : encoded(index), within, target, at, length);
    }

    private void write(int index, long within, MemorySegment source, long at, long length) {
        Partial partial = partials.computeIfAbsent(index, _ -> new Partial(encoded(index), new BitSet()));
        int end = (int) (within + length);
        // Bytes that come a second time begin a new value, and what else has come belongs to the old one.
        if (!partial.written.get((int) within, end).isEmpty()) {
            partial.written.clear();
        }
        MemorySegment.copy(source, at, partial.bytes, within, length);
        partial.written.set((int) within, end);
        if (partial.written.cardinality() == codec.size()) {
            store(index, 1, partial.bytes, 0);
        }
    }

    private void store(int first, int count, MemorySegment source, long at) {
        if (!partials.isEmpty()) {
            partials.keySet().removeIf(index -> index >= first && index - first < count);
        }
        codec.decode(source, at, array, first, count);
    }

    private MemorySegment encoded(int index) {
        MemorySegment bytes = MemorySegment.ofArray(new byte[codec.size()]);
        codec.encode(array, index, 1, bytes, 0);
        return bytes;
    }

    @Override
    public Stream<Bounds> bounds() {
        return Stream.of(new Bounds(array, 0, array.length));
    }
}
