package mpi;

import io.weft.mpi.AttributeKey;
import io.weft.mpi.Attributes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The attribute keys of one kind of handle. A value passes to a duplicate. */
final class Keyvals {
    /** Lies above the predefined keys. */
    private static final AtomicInteger NEXT = new AtomicInteger(100);

    private final Map<Integer, AttributeKey<Object>> keys = new ConcurrentHashMap<>();

    int create() throws MPIException {
        Session.require();
        int keyval = NEXT.getAndIncrement();
        keys.put(keyval, new AttributeKey<>(Optional::of, _ -> {}));
        return keyval;
    }

    void free(int keyval) throws MPIException {
        key(keyval);
        keys.remove(keyval);
    }

    void set(Attributes holder, int keyval, @Nullable Object value) throws MPIException {
        if (value == null) {
            delete(holder, keyval);
        } else {
            holder.put(key(keyval), value);
        }
    }

    @Nullable
    Object get(Attributes holder, int keyval) throws MPIException {
        return holder.get(key(keyval)).orElse(null);
    }

    void delete(Attributes holder, int keyval) throws MPIException {
        holder.remove(key(keyval));
    }

    private AttributeKey<Object> key(int keyval) throws MPIException {
        AttributeKey<Object> key = keys.get(keyval);
        if (key == null) {
            // Programs expect the class that Open MPI gives, which for a freed key is not ERR_KEYVAL.
            throw new MPIException(
                    keyval == MPI.KEYVAL_INVALID ? MPI.ERR_KEYVAL : MPI.ERR_OTHER,
                    keyval + " is no attribute key that the program has made for this kind of handle");
        }
        return key;
    }
}
