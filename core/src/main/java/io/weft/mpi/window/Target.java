package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Datatype;
import org.jspecify.annotations.Nullable;

/**
 * A place in a window: a rank, a displacement in that rank's unit, and how the elements lie from there on. Without
 * {@link #as} they follow each other, and are as many as the origin's buffer has.
 */
public final class Target {
    final int rank;
    final long displacement;
    final @Nullable Datatype type;
    final long count;

    private Target(int rank, long displacement, @Nullable Datatype type, long count) {
        this.rank = rank;
        this.displacement = displacement;
        this.type = type;
        this.count = count;
    }

    /** Names a place. The rank may be {@link io.weft.mpi.Mpi#PROC_NULL}, and then an access does nothing. */
    public static Target at(int rank, long displacement) {
        return new Target(rank, displacement, null, 0);
    }

    /** Names {@code count} items of a datatype, of which the first has its origin at this place. */
    public Target as(Datatype datatype, long count) {
        if (count < 0) {
            throw new WeftException(ErrorClass.COUNT, "a count of " + count + " items");
        }
        return new Target(rank, displacement, requireNonNull(datatype), count);
    }

    @Override
    public String toString() {
        return "displacement " + displacement + " of rank " + rank;
    }
}
