package mpi;

import io.weft.internal.binding.TypeWarning;
import io.weft.memory.ElementType;
import io.weft.mpi.Mpi;

/** What a receive got, or what a probe found. */
public class Status extends mpjdev.Status implements Freeable {
    private static final TypeWarning WARNING = new TypeWarning();

    private long bytes;
    private int objects = MPI.UNDEFINED;
    private boolean cancelled;

    /** Makes the status of no message. */
    public Status() {
        this.source = MPI.ANY_SOURCE;
        this.tag = MPI.ANY_TAG;
        this.index = MPI.UNDEFINED;
        this.objects = 0;
    }

    Status(io.weft.mpi.Status status) {
        this.source = status.source() == Mpi.ANY_SOURCE ? MPI.ANY_SOURCE : status.source();
        this.tag = status.tag();
        this.index = MPI.UNDEFINED;
        this.bytes = status.byteSize();
        this.cancelled = status.isCancelled();
        this.countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        this.numEls = (int) (bytes / status.sentElementType().byteSize());
        this.count = numEls;
    }

    /** Describes a message of plain elements. */
    Status(int source, int tag, int bytes, ElementType type) {
        this.source = source;
        this.tag = tag;
        this.index = MPI.UNDEFINED;
        this.bytes = bytes;
        this.countInBytes = bytes;
        this.numEls = bytes / type.byteSize();
        this.count = numEls;
    }

    static Status ofElements(io.weft.mpi.Status received, Datatype type) {
        if (TypeWarning.isMismatch(received, type.base.element)) {
            WARNING.warnOnce(MPI.COMM_WORLD.Rank(), received, type.base.element);
        }
        return new Status(received).countedAs(type);
    }

    static Status ofObjects(io.weft.mpi.Status received, int objects, Datatype type) {
        Status status = new Status(received);
        status.objects = objects;
        status.numEls = objects;
        return status.countedAs(type);
    }

    /** Returns the number of items, or {@link MPI#UNDEFINED} if the message is not made of whole ones. */
    public int Get_count(Datatype datatype) {
        int size = datatype.Size();
        if (size == 0) {
            return 0;
        }
        int elements = Get_elements(datatype);
        return elements != MPI.UNDEFINED && elements % size == 0 ? elements / size : MPI.UNDEFINED;
    }

    /**
     * Returns the number of elements, or {@link MPI#UNDEFINED} if the message is not made of whole ones. The number of objects
     * is known only once they have been received.
     */
    public int Get_elements(Datatype datatype) {
        if (datatype.base != Base.OBJECT) {
            long each = datatype.bytes(1);
            return bytes % each == 0 && bytes / each <= Integer.MAX_VALUE ? (int) (bytes / each) : MPI.UNDEFINED;
        }
        if (objects == MPI.UNDEFINED && bytes > 0) {
            throw new MPIException("the objects of a message are counted by the status of its receive, not of a probe");
        }
        return Math.max(0, objects);
    }

    /** Tells whether the operation was cancelled. */
    public boolean Test_cancelled() {
        return cancelled;
    }

    @Override
    public void free() {}

    final Status at(int position) {
        index = position;
        return this;
    }

    private Status countedAs(Datatype type) {
        count = Get_count(type);
        return this;
    }
}
