package io.weft.internal.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Copies bytes between a segment and storage, which is a primitive array, another segment, or a {@link CompositeStorage}.
 *
 * <p>Whole elements of an array are copied without a segment view, since making one allocates. Each type has a call of
 * its own because the JDK's copy is fast only where the compiler knows the array's type and the layout.
 */
public final class Storage {
    public static final String CONFINED = "its arena is confined to another thread";

    private static final VarHandle BYTES_AS_WORD =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Storage() {}

    // One number is the commonest short message, and for it the JDK's copy costs more than all the matching.
    public static void read(Object storage, long at, MemorySegment target, long to, long length) {
        boolean word = length == Long.BYTES && (at & 7) == 0 && Words.isOffHeap(target);
        if (word && storage instanceof double[] array) {
            Words.set(target, to, Double.doubleToRawLongBits(array[(int) (at >> 3)]));
        } else if (word && storage instanceof long[] array) {
            Words.set(target, to, array[(int) (at >> 3)]);
        } else if (word && storage instanceof byte[] array) {
            Words.set(target, to, (long) BYTES_AS_WORD.get(array, (int) at));
        } else if (word && storage instanceof MemorySegment segment && Words.isOffHeap(segment)) {
            Words.set(target, to, Words.get(segment, at));
        } else {
            readMany(storage, at, target, to, length);
        }
    }

    public static void write(Object storage, long at, MemorySegment source, long from, long length) {
        boolean word = length == Long.BYTES && (at & 7) == 0 && Words.isOffHeap(source);
        if (word && storage instanceof double[] array) {
            array[(int) (at >> 3)] = Double.longBitsToDouble(Words.get(source, from));
        } else if (word && storage instanceof long[] array) {
            array[(int) (at >> 3)] = Words.get(source, from);
        } else if (word && storage instanceof byte[] array) {
            BYTES_AS_WORD.set(array, (int) at, Words.get(source, from));
        } else if (word && storage instanceof MemorySegment segment && Words.isOffHeap(segment)) {
            Words.set(segment, at, Words.get(source, from));
        } else {
            writeMany(storage, at, source, from, length);
        }
    }

    private static void readMany(Object storage, long at, MemorySegment target, long to, long length) {
        long bits = at | length;
        if (storage instanceof byte[] array) {
            copyOut(array, (int) at, target, JAVA_BYTE, to, (int) length);
        } else if (storage instanceof double[] array && (bits & 7) == 0) {
            copyOut(array, (int) (at >> 3), target, JAVA_DOUBLE_UNALIGNED, to, (int) (length >> 3));
        } else if (storage instanceof long[] array && (bits & 7) == 0) {
            copyOut(array, (int) (at >> 3), target, JAVA_LONG_UNALIGNED, to, (int) (length >> 3));
        } else if (storage instanceof int[] array && (bits & 3) == 0) {
            copyOut(array, (int) (at >> 2), target, JAVA_INT_UNALIGNED, to, (int) (length >> 2));
        } else if (storage instanceof float[] array && (bits & 3) == 0) {
            copyOut(array, (int) (at >> 2), target, JAVA_FLOAT_UNALIGNED, to, (int) (length >> 2));
        } else if (storage instanceof short[] array && (bits & 1) == 0) {
            copyOut(array, (int) (at >> 1), target, JAVA_SHORT_UNALIGNED, to, (int) (length >> 1));
        } else if (storage instanceof char[] array && (bits & 1) == 0) {
            copyOut(array, (int) (at >> 1), target, JAVA_CHAR_UNALIGNED, to, (int) (length >> 1));
        } else if (storage instanceof boolean[] array) {
            for (int i = 0; i < length; i++) {
                target.set(JAVA_BYTE, to + i, (byte) (array[(int) at + i] ? 1 : 0));
            }
        } else if (storage instanceof CompositeStorage composite) {
            composite.copy(at, target, to, length, false);
        } else {
            MemorySegment.copy(view(storage), at, target, to, length);
        }
    }

    /** C1 would inline the JDK's copy in every branch, used or not, which takes it 40 ms. It inlines neither of these. */
    private static void copyOut(Object array, int index, MemorySegment target, ValueLayout layout, long to, int count) {
        MemorySegment.copy(array, index, target, layout, to, count);
    }

    private static void copyIn(
            MemorySegment source, ValueLayout layout, long from, Object array, int index, int count) {
        MemorySegment.copy(source, layout, from, array, index, count);
    }

    private static void writeMany(Object storage, long at, MemorySegment source, long from, long length) {
        long bits = at | length;
        if (storage instanceof byte[] array) {
            copyIn(source, JAVA_BYTE, from, array, (int) at, (int) length);
        } else if (storage instanceof double[] array && (bits & 7) == 0) {
            copyIn(source, JAVA_DOUBLE_UNALIGNED, from, array, (int) (at >> 3), (int) (length >> 3));
        } else if (storage instanceof long[] array && (bits & 7) == 0) {
            copyIn(source, JAVA_LONG_UNALIGNED, from, array, (int) (at >> 3), (int) (length >> 3));
        } else if (storage instanceof int[] array && (bits & 3) == 0) {
            copyIn(source, JAVA_INT_UNALIGNED, from, array, (int) (at >> 2), (int) (length >> 2));
        } else if (storage instanceof float[] array && (bits & 3) == 0) {
            copyIn(source, JAVA_FLOAT_UNALIGNED, from, array, (int) (at >> 2), (int) (length >> 2));
        } else if (storage instanceof short[] array && (bits & 1) == 0) {
            copyIn(source, JAVA_SHORT_UNALIGNED, from, array, (int) (at >> 1), (int) (length >> 1));
        } else if (storage instanceof char[] array && (bits & 1) == 0) {
            copyIn(source, JAVA_CHAR_UNALIGNED, from, array, (int) (at >> 1), (int) (length >> 1));
        } else if (storage instanceof boolean[] array) {
            for (int i = 0; i < length; i++) {
                array[(int) at + i] = source.get(JAVA_BYTE, from + i) != 0;
            }
        } else if (storage instanceof CompositeStorage composite) {
            composite.copy(at, source, from, length, true);
        } else {
            MemorySegment.copy(source, from, view(storage), at, length);
        }
    }

    /** Copies whole elements between two arrays of one type. Returns false, having done nothing, in any other case. */
    public static boolean copyAlike(Object source, long from, Object target, long to, long length) {
        int shift = elementShift(source);
        if (source.getClass() != target.getClass()
                || source instanceof CompositeStorage
                || ((from | to | length) & ((1L << shift) - 1)) != 0) {
            return false;
        }
        System.arraycopy(source, (int) (from >> shift), target, (int) (to >> shift), (int) (length >> shift));
        return true;
    }

    public static boolean isOnDevice(Object storage) {
        return storage instanceof CompositeStorage composite && composite.isOnDevice();
    }

    /** Returns why a thread cannot use storage, or null if it can. */
    public static @Nullable String obstacle(Object storage, boolean writing, Thread user) {
        if (!(storage instanceof MemorySegment segment)) {
            return storage instanceof CompositeStorage composite ? composite.obstacle(writing, user) : null;
        }
        if (!segment.scope().isAlive()) {
            return "its arena is closed";
        }
        if (!segment.isAccessibleBy(user)) {
            return CONFINED;
        }
        return writing && segment.isReadOnly() ? "it is read-only" : null;
    }

    private static int elementShift(Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return 3;
        }
        if (array instanceof int[] || array instanceof float[]) {
            return 2;
        }
        return array instanceof short[] || array instanceof char[] ? 1 : 0;
    }

    private static MemorySegment view(Object storage) {
        if (storage instanceof MemorySegment segment) {
            return segment;
        }
        return switch (storage) {
            case char[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            default -> throw new IllegalArgumentException("not storage: " + storage.getClass());
        };
    }
}
