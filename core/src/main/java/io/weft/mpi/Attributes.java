package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The values that are kept on a communicator or a window. Any thread may use it. If a disposer throws, its value stays. */
public final class Attributes {
    private final Map<AttributeKey<?>, Entry<?>> entries = Collections.synchronizedMap(new LinkedHashMap<>());

    private record Entry<T>(AttributeKey<T> key, T value) {
        void dispose() {
            key.disposer.accept(value);
        }

        void copyTo(Attributes other) {
            key.copier.apply(value).ifPresent(copy -> other.put(key, copy));
        }
    }

    /** Makes an empty set. */
    public Attributes() {}

    /** Returns the value of a key. */
    @SuppressWarnings("unchecked") // An entry is filed under its own key.
    public <T> Optional<T> get(AttributeKey<T> key) {
        return Optional.ofNullable((Entry<T>) entries.get(key)).map(Entry::value);
    }

    /** Sets the value of a key, after disposing of the one that it had. */
    public <T> void put(AttributeKey<T> key, T value) {
        requireNonNull(value);
        remove(key);
        entries.put(key, new Entry<>(key, value));
    }

    /** Disposes of the value of a key, if it has one. */
    public void remove(AttributeKey<?> key) {
        Entry<?> entry = entries.get(key);
        if (entry != null) {
            entry.dispose();
            entries.remove(key);
        }
    }

    /** Disposes of all the values, the newest first. */
    public void clear() {
        new ArrayList<>(entries.keySet()).reversed().forEach(this::remove);
    }

    /** Returns what a duplicate gets: the values that the keys' copiers give. */
    public Attributes copy() {
        Attributes copy = new Attributes();
        new ArrayList<>(entries.values()).forEach(entry -> entry.copyTo(copy));
        return copy;
    }
}
