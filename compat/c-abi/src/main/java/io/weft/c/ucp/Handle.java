package io.weft.c.ucp;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object that C names by a number. Any thread may look one up, and the serial number tells a stale handle from its successor.
 *
 * <pre>
 *  0:1 | serial number:31 | index:29 | 0:3
 * </pre>
 */
abstract class Handle {
    private static final int INDEX_SHIFT = 3;
    private static final Deque<Integer> VACANT = new ArrayDeque<>();
    private static volatile @Nullable Handle[] table = new Handle[64];
    private static int used;
    private static int serial;

    final long number = add(this);

    private static synchronized long add(Handle handle) {
        int index = VACANT.isEmpty() ? used++ : VACANT.pop();
        @Nullable Handle[] slots = index < table.length ? table : Arrays.copyOf(table, 2 * index);
        slots[index] = handle;
        table = slots;
        serial = serial % Integer.MAX_VALUE + 1;
        return (long) serial << Integer.SIZE | (long) index << INDEX_SHIFT;
    }

    static <T extends Handle> T get(long number, Class<T> type) {
        Handle handle = find(number);
        if (!type.isInstance(handle)) {
            throw Errors.invalid(
                    "the handle 0x" + Long.toHexString(number) + " is of another kind, or has been released");
        }
        return type.cast(handle);
    }

    private static @Nullable Handle find(long number) {
        @Nullable Handle[] slots = table;
        int index = (int) number >>> INDEX_SHIFT;
        Handle handle = index < slots.length ? slots[index] : null;
        return handle != null && handle.number == number ? handle : null;
    }

    static synchronized <T extends Handle> List<T> all(Class<T> type) {
        return Arrays.stream(table).filter(type::isInstance).map(type::cast).toList();
    }

    /** Makes its number invalid. */
    final void release() {
        synchronized (Handle.class) {
            if (find(number) != null) {
                int index = (int) number >>> INDEX_SHIFT;
                table[index] = null;
                VACANT.push(index);
            }
        }
    }
}
