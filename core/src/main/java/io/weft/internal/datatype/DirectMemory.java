package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Off-heap memory that is on the short path, seen both as a segment and as a direct buffer. The buffer's accessors are plain methods,
 * which are quick in the interpreter and cheap to compile, whereas those of a segment go through method handles. An aligned word is
 * read and written in one piece, and a fence beside the access orders it.
 */
public final class DirectMemory {
    /** Up to this size, a loop over the elements beats the checks of a bulk copy. */
    private static final int LONGEST_LOOP_BYTES = 64;

    public final MemorySegment segment;

    /** In native byte order, for absolute accesses only. */
    public final ByteBuffer buffer;

    public DirectMemory(MemorySegment segment) {
        this.segment = segment;
        this.buffer = segment.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** Copies bytes of {@link Storage} to this memory. */
    public void copyFrom(Object storage, long at, int to, int length) {
        boolean words = length <= LONGEST_LOOP_BYTES && ((at | length) & (Long.BYTES - 1)) == 0;
        if (words && storage instanceof double[] array) {
            for (int done = 0; done < length; done += Double.BYTES) {
                buffer.putDouble(to + done, array[(int) ((at + done) >> 3)]);
            }
        } else if (words && storage instanceof long[] array) {
            for (int done = 0; done < length; done += Long.BYTES) {
                buffer.putLong(to + done, array[(int) ((at + done) >> 3)]);
            }
        } else if (length <= LONGEST_LOOP_BYTES
                && ((at | length) & (Integer.BYTES - 1)) == 0
                && storage instanceof int[] array) {
            for (int done = 0; done < length; done += Integer.BYTES) {
                buffer.putInt(to + done, array[(int) ((at + done) >> 2)]);
            }
        } else if (length > 0) {
            Storage.read(storage, at, segment, to, length);
        }
    }

    /** Copies bytes of this memory to {@link Storage}. */
    public void copyTo(Object storage, long at, int from, int length) {
        boolean words = length <= LONGEST_LOOP_BYTES && ((at | length) & (Long.BYTES - 1)) == 0;
        if (words && storage instanceof double[] array) {
            for (int done = 0; done < length; done += Double.BYTES) {
                array[(int) ((at + done) >> 3)] = buffer.getDouble(from + done);
            }
        } else if (words && storage instanceof long[] array) {
            for (int done = 0; done < length; done += Long.BYTES) {
                array[(int) ((at + done) >> 3)] = buffer.getLong(from + done);
            }
        } else if (length <= LONGEST_LOOP_BYTES
                && ((at | length) & (Integer.BYTES - 1)) == 0
                && storage instanceof int[] array) {
            for (int done = 0; done < length; done += Integer.BYTES) {
                array[(int) ((at + done) >> 2)] = buffer.getInt(from + done);
            }
        } else if (length > 0) {
            Storage.write(storage, at, segment, from, length);
        }
    }
}
