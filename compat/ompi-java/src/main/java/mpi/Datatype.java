package mpi;

import io.weft.ErrorClass;
import io.weft.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** The type of a buffer's elements: one of the constants of {@link MPI}. Sizes and extents count elements. */
public final class Datatype {
    final @Nullable ElementType element;
    private final String name;

    Datatype(String name, @Nullable ElementType element) {
        this.name = name;
        this.element = element;
    }

    /** Returns the lower bound. */
    public int getLb() throws MPIException {
        return 0;
    }

    /** Returns the distance from one item to the next. */
    public int getExtent() throws MPIException {
        return 1;
    }

    /** Returns the number of elements in one item. */
    public int getSize() throws MPIException {
        return 1;
    }

    /** Returns the name that the type has in C, such as {@code MPI_INT32_T}. */
    public String getName() throws MPIException {
        return name;
    }

    /** Tells whether this is {@link MPI#DATATYPE_NULL}. */
    public boolean isNull() {
        return element == null;
    }

    static ElementType elementOf(@Nullable Datatype type) {
        if (type == null || type.element == null) {
            throw Session.error(ErrorClass.TYPE, "the datatype is null");
        }
        return type.element;
    }
}
