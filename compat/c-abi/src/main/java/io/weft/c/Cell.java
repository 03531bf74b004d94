package io.weft.c;

import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** A pointer to one or more numbers or handles, which are as wide as the function's signature says. */
public record Cell(long address, boolean wide) {
    public static Cell ofInts(long address) {
        return new Cell(address, false);
    }

    public static Cell ofLongs(long address) {
        return new Cell(address, true);
    }

    static int counted(long count) {
        if (count < 0 || count > Integer.MAX_VALUE) {
            throw new Failure(Abi.ERR_COUNT, "an array of " + count + " elements");
        }
        return (int) count;
    }

    public boolean isNull() {
        return address == 0;
    }

    public long get() {
        return get(0);
    }

    public long get(long index) {
        return wide
                ? C.MEMORY.get(ValueLayout.JAVA_LONG_UNALIGNED, C.checked(address) + index * Long.BYTES)
                : C.MEMORY.get(ValueLayout.JAVA_INT_UNALIGNED, C.checked(address) + index * Integer.BYTES);
    }

    public long[] longs(long count) {
        long[] values = new long[counted(count)];
        Arrays.setAll(values, this::get);
        return values;
    }

    public int[] ints(long count) {
        int[] values = new int[counted(count)];
        Arrays.setAll(values, index -> (int) get(index));
        return values;
    }

    public boolean[] flags(int count) {
        boolean[] values = new boolean[counted(count)];
        for (int i = 0; i < count; i++) {
            values[i] = get(i) != 0;
        }
        return values;
    }

    public void set(boolean flag) {
        set(flag ? 1 : 0);
    }

    public void set(long value) {
        set(0, value);
    }

    /** A value that does not fit becomes {@code MPI_UNDEFINED}, as the standard asks of counts and sizes. */
    public void set(long index, long value) {
        if (wide) {
            C.MEMORY.set(ValueLayout.JAVA_LONG_UNALIGNED, C.checked(address) + index * Long.BYTES, value);
        } else {
            C.MEMORY.set(
                    ValueLayout.JAVA_INT_UNALIGNED,
                    C.checked(address) + index * Integer.BYTES,
                    value == (int) value ? (int) value : Abi.UNDEFINED);
        }
    }

    public void setAll(int[] values, long room) {
        for (int i = 0; i < Math.min(values.length, room); i++) {
            set(i, values[i]);
        }
    }
}
