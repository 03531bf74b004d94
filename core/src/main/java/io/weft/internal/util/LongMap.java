package io.weft.internal.util;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A map from {@code long} that allocates only when it grows. Open addressing with linear probing. */
public final class LongMap<V> {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] keys = new long[8];
    private @Nullable Object[] values = new Object[8];
    private int size;

    @SuppressWarnings("unchecked")
    public @Nullable V get(long key) {
        return (V) values[find(key)];
    }

    public void put(long key, V value) {
        if (size * 2 >= keys.length) {
            grow();
        }
        store(key, value);
    }

    public void remove(long key) {
        int hole = find(key);
        if (values[hole] == null) {
            return;
        }
        size--;
        int mask = keys.length - 1;
        // Entries that probed past the hole move back, so that no search stops short of them.
        for (int next = (hole + 1) & mask; values[next] != null; next = (next + 1) & mask) {
            if (((next - home(keys[next])) & mask) >= ((next - hole) & mask)) {
                keys[hole] = keys[next];
                values[hole] = values[next];
                hole = next;
            }
        }
        values[hole] = null;
    }

    public int size() {
        return size;
    }

    /** Returns a copy of the values, in no particular order. */
    @SuppressWarnings("unchecked")
    public List<V> values() {
        List<V> copy = new ArrayList<>(size);
        for (Object value : values) {
            if (value != null) {
                copy.add((V) value);
            }
        }
        return copy;
    }

    private void store(long key, Object value) {
        int index = find(key);
        if (values[index] == null) {
            size++;
        }
        keys[index] = key;
        values[index] = value;
    }

    private int find(long key) {
        int index = home(key);
        while (values[index] != null && keys[index] != key) {
            index = (index + 1) & (keys.length - 1);
        }
        return index;
    }

    private int home(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> Integer.SIZE) & (keys.length - 1);
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[oldKeys.length * 2];
        values = new Object[keys.length];
        size = 0;
        for (int i = 0; i < oldKeys.length; i++) {
            Object value = oldValues[i];
            if (value != null) {
                store(oldKeys[i], value);
            }
        }
    }
}
