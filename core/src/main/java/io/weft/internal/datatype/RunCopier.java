package io.weft.internal.datatype;

import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Copies the runs of a walk to or from consecutive bytes of a segment. Runs of one number, as in a column of a grid, have
 * loops of their own, since a call for each would cost many times the copy.
 */
final class RunCopier implements Shape.Visitor {
    private final StorageRange base;
    private final MemorySegment packed;
    private final boolean writing;
    private long at;

    RunCopier(StorageRange base, MemorySegment packed, long at, boolean writing) {
        this.base = base;
        this.packed = packed;
        this.at = at;
        this.writing = writing;
    }

    @Override
    public void visit(long offset, long length, long count, long stride) {
        if (count == 1 || !Words.isOffHeap(packed) || !tryNumbers(base.offset() + offset, length, count, stride)) {
            for (long i = 0; i < count; i++) {
                base.copy(offset + i * stride, packed, at + i * length, length, writing);
            }
        }
        at += count * length;
    }

    private boolean tryNumbers(long first, long length, long count, long stride) {
        boolean aligned = (first | stride) % length == 0;
        if (length == Double.BYTES && aligned && base.storage() instanceof double[] array) {
            moveDoubles(array, (int) (first / length), (int) count, (int) (stride / length));
        } else if (length == Float.BYTES && aligned && base.storage() instanceof float[] array) {
            moveFloats(array, (int) (first / length), (int) count, (int) (stride / length));
        } else if (length == Integer.BYTES && aligned && base.storage() instanceof int[] array) {
            moveInts(array, (int) (first / length), (int) count, (int) (stride / length));
        } else if (length == Long.BYTES
                && base.storage() instanceof MemorySegment segment
                && Words.isOffHeap(segment)) {
            moveWords(segment, first, count, stride);
        } else {
            return false;
        }
        return true;
    }

    private void moveDoubles(double[] array, int first, int count, int stride) {
        MemorySegment words = Words.offHeap(packed);
        long start = at;
        if (writing) {
            for (int i = 0; i < count; i++) {
                array[first + i * stride] =
                        words.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, start + (long) i * Double.BYTES);
            }
        } else {
            for (int i = 0; i < count; i++) {
                words.set(
                        ValueLayout.JAVA_DOUBLE_UNALIGNED, start + (long) i * Double.BYTES, array[first + i * stride]);
            }
        }
    }

    private void moveFloats(float[] array, int first, int count, int stride) {
        MemorySegment words = Words.offHeap(packed);
        for (int i = 0; i < count; i++) {
            if (writing) {
                array[first + i * stride] = words.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at + (long) i * Float.BYTES);
            } else {
                words.set(ValueLayout.JAVA_FLOAT_UNALIGNED, at + (long) i * Float.BYTES, array[first + i * stride]);
            }
        }
    }

    private void moveInts(int[] array, int first, int count, int stride) {
        MemorySegment words = Words.offHeap(packed);
        for (int i = 0; i < count; i++) {
            if (writing) {
                array[first + i * stride] = words.get(ValueLayout.JAVA_INT_UNALIGNED, at + (long) i * Integer.BYTES);
            } else {
                words.set(ValueLayout.JAVA_INT_UNALIGNED, at + (long) i * Integer.BYTES, array[first + i * stride]);
            }
        }
    }

    private void moveWords(MemorySegment segment, long first, long count, long stride) {
        for (long i = 0; i < count; i++) {
            if (writing) {
                Words.set(segment, first + i * stride, Words.get(packed, at + i * Long.BYTES));
            } else {
                Words.set(packed, at + i * Long.BYTES, Words.get(segment, first + i * stride));
            }
        }
    }
}
