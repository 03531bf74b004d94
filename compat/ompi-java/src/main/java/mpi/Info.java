package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints: strings by key, in the order in which they were first set. */
@SuppressWarnings("AvoidCommonTypeNames")
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries;
    private @Nullable Environment unread;

    /** Makes an empty set. */
    public Info() throws MPIException {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : new LinkedHashMap<>(entries);
    }

    /** Sets the value of a key. */
    public void set(String key, String value) throws MPIException {
        if (value.length() > MPI.MAX_INFO_VAL) {
            throw new MPIException(
                    MPI.ERR_INFO_VALUE,
                    "a value has at most " + MPI.MAX_INFO_VAL + " characters, not " + value.length());
        }
        entries().put(checked(key), value);
    }

    /** Returns the value of a key, or null. */
    public @Nullable String get(String key) throws MPIException {
        return entries().get(checked(key));
    }

    /** Removes a key, which it must have. */
    public void delete(String key) throws MPIException {
        if (entries().remove(checked(key)) == null) {
            throw new MPIException(MPI.ERR_INFO_NOKEY, "there is no key " + key);
        }
    }

    /** Returns the number of keys. */
    public int size() throws MPIException {
        return entries().size();
    }

    /** Returns the key at an index. */
    public String getKey(int i) throws MPIException {
        if (i < 0 || i >= size()) {
            throw new MPIException(MPI.ERR_ARG, "there is no key " + i + " among " + size());
        }
        return List.copyOf(entries().keySet()).get(i);
    }

    /** Makes a copy. */
    public Info dup() throws MPIException {
        return new Info(entries());
    }

    /** Does {@link #dup}, with an unchecked exception. */
    @Override
    public Info clone() {
        return Session.unchecked(this::dup);
    }

    @Override
    public void free() throws MPIException {
        var _ = entries();
        entries = null;
    }

    /** Tells whether it is {@link MPI#INFO_NULL} or has been freed. */
    public boolean isNull() {
        return entries == null;
    }

    /** Few programs read the environment, so it is not described while a job starts. */
    synchronized void addOnFirstUse(Environment environment) {
        unread = environment;
    }

    static Map<String, String> hints(@Nullable Info info) {
        Map<String, String> hints = info == null ? null : info.entriesOrNull();
        return hints == null ? Map.of() : hints;
    }

    private synchronized @Nullable Map<String, String> entriesOrNull() {
        if (unread != null && entries != null) {
            entries.putAll(unread.entries());
            unread = null;
        }
        return entries;
    }

    private Map<String, String> entries() throws MPIException {
        Map<String, String> entries = entriesOrNull();
        if (entries == null) {
            throw new MPIException(MPI.ERR_INFO, "the info is null or has been freed");
        }
        return entries;
    }

    private static String checked(String key) throws MPIException {
        if (key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
            throw new MPIException(
                    MPI.ERR_INFO_KEY, "a key has 1 to " + MPI.MAX_INFO_KEY + " characters, not " + key.length());
        }
        return key;
    }
}
