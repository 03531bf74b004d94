package io.weft.internal.datatype;

import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * Off-heap memory that is on the short path, seen both as a segment and as direct buffers. A buffer's accessors are plain
 * methods, which are quick in the interpreter and cheap to compile, whereas those of a segment go through method handles.
 * An aligned word is read and written in one piece, and a fence beside the access orders it.
 */
public final class DirectMemory {
    public final MemorySegment segment;

    /** In native byte order, for absolute accesses only. */
    public final ByteBuffer buffer;

    private final DoubleBuffer doubles;
    private final LongBuffer longs;
    private final IntBuffer ints;
    private final FloatBuffer floats;

    public DirectMemory(MemorySegment segment) {
        this.segment = segment;
        this.buffer = segment.asByteBuffer().order(ByteOrder.nativeOrder());
        this.doubles = buffer.asDoubleBuffer();
        this.longs = buffer.asLongBuffer();
        this.ints = buffer.asIntBuffer();
        this.floats = buffer.asFloatBuffer();
    }

    /** Copies bytes of {@link Storage} to this memory. One number, the commonest short message, needs no bulk copy. */
    public void copyFrom(Object storage, long at, int to, int length) {
        boolean word = length == Long.BYTES && (at & 7) == 0;
        if (word && storage instanceof double[] array) {
            buffer.putLong(to, Double.doubleToRawLongBits(array[(int) (at >> 3)]));
        } else if (word && storage instanceof long[] array) {
            buffer.putLong(to, array[(int) (at >> 3)]);
        } else if (length == Integer.BYTES && (at & 3) == 0 && storage instanceof int[] array) {
            buffer.putInt(to, array[(int) (at >> 2)]);
        } else if (length > 0) {
            copyManyFrom(storage, at, to, length);
        }
    }

    /** Copies bytes of this memory to {@link Storage}. */
    public void copyTo(Object storage, long at, int from, int length) {
        boolean word = length == Long.BYTES && (at & 7) == 0;
        if (word && storage instanceof double[] array) {
            array[(int) (at >> 3)] = Double.longBitsToDouble(buffer.getLong(from));
        } else if (word && storage instanceof long[] array) {
            array[(int) (at >> 3)] = buffer.getLong(from);
        } else if (length == Integer.BYTES && (at & 3) == 0 && storage instanceof int[] array) {
            array[(int) (at >> 2)] = buffer.getInt(from);
        } else if (length > 0) {
            copyManyTo(storage, at, from, length);
        }
    }

    private void copyManyFrom(Object storage, long at, int to, int length) {
        long bits = at | to | length;
        if (storage instanceof double[] array && (bits & 7) == 0) {
            doubles.put(to >> 3, array, (int) (at >> 3), length >> 3);
        } else if (storage instanceof long[] array && (bits & 7) == 0) {
            longs.put(to >> 3, array, (int) (at >> 3), length >> 3);
        } else if (storage instanceof int[] array && (bits & 3) == 0) {
            ints.put(to >> 2, array, (int) (at >> 2), length >> 2);
        } else if (storage instanceof float[] array && (bits & 3) == 0) {
            floats.put(to >> 2, array, (int) (at >> 2), length >> 2);
        } else if (storage instanceof byte[] array && length != Long.BYTES) {
            buffer.put(to, array, (int) at, length);
        } else {
            Storage.read(storage, at, segment, to, length);
        }
    }

    private void copyManyTo(Object storage, long at, int from, int length) {
        long bits = at | from | length;
        if (storage instanceof double[] array && (bits & 7) == 0) {
            doubles.get(from >> 3, array, (int) (at >> 3), length >> 3);
        } else if (storage instanceof long[] array && (bits & 7) == 0) {
            longs.get(from >> 3, array, (int) (at >> 3), length >> 3);
        } else if (storage instanceof int[] array && (bits & 3) == 0) {
            ints.get(from >> 2, array, (int) (at >> 2), length >> 2);
        } else if (storage instanceof float[] array && (bits & 3) == 0) {
            floats.get(from >> 2, array, (int) (at >> 2), length >> 2);
        } else if (storage instanceof byte[] array && length != Long.BYTES) {
            buffer.get(from, array, (int) at, length);
        } else {
            Storage.write(storage, at, segment, from, length);
        }
    }

    /**
     * Writes to each line of some bytes that have been read and are of no more use, so that this core alone holds it. Their
     * writer's next store then moves the line once. A line that both cores hold must be revoked first, which takes several times as long.
     */
    public void takeLines(int from, int bytes) {
        for (int within = 0; within < bytes; within += Words.CACHE_LINE) {
            buffer.put(from + within, (byte) 0);
        }
    }
}
