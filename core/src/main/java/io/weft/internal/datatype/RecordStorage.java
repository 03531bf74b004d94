package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array of records of primitives. One that is null is read as zeros. A record is stored once all its bytes have come. */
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
            long part = Math.min(size - within, length - done);
            if (writing) {
                write(index, within, other, at + done, part);
            } else {
                read(index, within, other, at + done, part);
            }
            done += part;
        }
    }

    /** A collective may pass on a part of a record before the rest has come. */
    private void read(int index, long within, MemorySegment target, long at, long length) {
        if (length < codec.size()) {
            Partial partial = partials.get(index);
            MemorySegment.copy(partial != null ? partial.bytes : encoded(index), within, target, at, length);
        } else {
            encode(index, target, at);
        }
    }

    private void write(int index, long within, MemorySegment source, long at, long length) {
        if (length == codec.size()) {
            store(index, source, at);
            return;
        }
        Partial partial = partials.computeIfAbsent(index, _ -> new Partial(encoded(index), new BitSet()));
        int end = (int) (within + length);
        // Bytes that come a second time begin a new value, and what else has come belongs to the old one.
        if (!partial.written.get((int) within, end).isEmpty()) {
            partial.written.clear();
        }
        MemorySegment.copy(source, at, partial.bytes, within, length);
        partial.written.set((int) within, end);
        if (partial.written.cardinality() == codec.size()) {
            store(index, partial.bytes, 0);
        }
    }

    private void store(int index, MemorySegment source, long at) {
        if (!partials.isEmpty()) {
            partials.remove(index);
        }
        array[index] = codec.decode(source, at);
    }

    private MemorySegment encoded(int index) {
        MemorySegment bytes = MemorySegment.ofArray(new byte[codec.size()]);
        encode(index, bytes, 0);
        return bytes;
    }

    private void encode(int index, MemorySegment target, long at) {
        Object value = array[index];
        if (value == null) {
            target.asSlice(at, codec.size()).fill((byte) 0);
        } else {
            codec.encode(value, target, at);
        }
    }

    @Override
    public Stream<Bounds> bounds() {
        return Stream.of(new Bounds(array, 0, array.length));
    }
}
