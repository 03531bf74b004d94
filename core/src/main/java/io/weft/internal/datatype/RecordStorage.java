package io.weft.internal.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An array of records. One that is null is read as zeros. A record is stored once all its bytes have come.
 *
 * <p>The bytes pass through a small array. Access to a segment is several times slower once the JIT has seen several kinds of them.
 */
public final class RecordStorage implements CompositeStorage {
    private static final int TILE_BYTES = 1024;

    private final @Nullable Object[] array;
    private final RecordCodec codec;
    private final Map<Integer, Partial> partials = new HashMap<>();

    /** A record of which only some bytes have come. The others are those of the record that it will replace. */
    private static final class Partial {
        final byte[] bytes;
        final BitSet written = new BitSet();

        Partial(byte[] bytes) {
            this.bytes = bytes;
        }
    }

    public RecordStorage(@Nullable Object[] array, RecordCodec codec) {
        this.array = array;
        this.codec = codec;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        int size = codec.size();
        for (long done = 0; done < length; ) {
            int index = (int) ((position + done) / size);
            int within = (int) ((position + done) % size);
            int whole = within == 0 ? (int) ((length - done) / size) : 0;
            if (whole > 0) {
                copyWhole(index, whole, other, at + done, writing);
                done += (long) whole * size;
            } else {
                int part = (int) Math.min(size - within, length - done);
                copyPart(index, within, other, at + done, part, writing);
                done += part;
            }
        }
    }

    /** Several threads may send one buffer at once, so each call has its own tile. */
    private void copyWhole(int first, int count, MemorySegment other, long at, boolean writing) {
        int size = codec.size();
        int perTile = Math.clamp(TILE_BYTES / size, 1, count);
        byte[] tile = new byte[perTile * size];
        if (writing && !partials.isEmpty()) {
            partials.keySet().removeIf(index -> index >= first && index - first < count);
        }
        for (long done = 0; done < count; done += perTile) {
            int records = (int) Math.min(perTile, count - done);
            if (writing) {
                MemorySegment.copy(other, JAVA_BYTE, at + done * size, tile, 0, records * size);
                codec.decode(tile, array, first + (int) done, records);
            } else {
                codec.encode(array, first + (int) done, records, tile);
                MemorySegment.copy(tile, 0, other, JAVA_BYTE, at + done * size, records * size);
            }
        }
    }

    private void copyPart(int index, int within, MemorySegment other, long at, int length, boolean writing) {
        if (writing) {
            writePart(index, within, other, at, length);
        } else {
            // A collective may pass on a part of a record before the rest has come.
            Partial partial = partials.get(index);
            MemorySegment.copy(partial != null ? partial.bytes : encoded(index), within, other, JAVA_BYTE, at, length);
        }
    }

    private void writePart(int index, int within, MemorySegment source, long at, int length) {
        Partial partial = partials.computeIfAbsent(index, _ -> new Partial(encoded(index)));
        int end = within + length;
        // Bytes that come a second time begin a new value, and what else has come belongs to the old one.
        if (!partial.written.get(within, end).isEmpty()) {
            partial.written.clear();
        }
        MemorySegment.copy(source, JAVA_BYTE, at, partial.bytes, within, length);
        partial.written.set(within, end);
        if (partial.written.cardinality() == codec.size()) {
            partials.remove(index);
            codec.decode(partial.bytes, array, index, 1);
        }
    }

    private byte[] encoded(int index) {
        byte[] bytes = new byte[codec.size()];
        codec.encode(array, index, 1, bytes);
        return bytes;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean sharesArrayWith(RecordStorage other) {
        return array == other.array;
    }

    @Override
    public Stream<Bounds> bounds() {
        return Stream.of(new Bounds(array, 0, array.length));
    }
}
