package mpi;

import io.weft.internal.binding.BasicElements;
import io.weft.internal.binding.TypeWarning;
import io.weft.mpi.Mpi;
import org.jspecify.annotations.Nullable;

/** What a receive got, or what a probe found. */
public final class Status {
    private static final TypeWarning WARNING = new TypeWarning();

    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    Status(int source, int tag, long bytes, boolean cancelled) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
        this.cancelled = cancelled;
    }

    static Status of(io.weft.mpi.Status status) {
        return new Status(
                rank(status.source()),
                status.tag() == Mpi.ANY_TAG ? MPI.ANY_TAG : status.tag(),
                status.byteSize(),
                status.isCancelled());
    }

    static Status received(io.weft.mpi.Status status, @Nullable Datatype type) {
        check(status, type);
        return of(status);
    }

    static void check(io.weft.mpi.Status status, @Nullable Datatype type) {
        if (type != null && TypeWarning.isMismatch(status, type.base)) {
            WARNING.warnOnce(Session.rank(), status, type.base);
        }
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0, false);
    }

    static int rank(int rank) {
        return rank == Mpi.PROC_NULL ? MPI.PROC_NULL : rank;
    }

    Status withIndex(int position) {
        index = position;
        return this;
    }

    /** Returns the number of items, or {@link MPI#UNDEFINED} if the message is not made of whole ones. */
    public int getCount(Datatype datatype) throws MPIException {
        long size = datatype.layout().byteSize();
        return size == 0 ? 0 : bytes % size == 0 ? MPI.toInt(bytes / size) : MPI.UNDEFINED;
    }

    /** Returns the number of elements, of which a complex number is one, or {@link MPI#UNDEFINED}. */
    public int getElements(Datatype datatype) throws MPIException {
        return MPI.toInt(getElementsX(datatype).getCount());
    }

    /** Does {@link #getElements} for any size. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        return new Count(BasicElements.OF_JAVA.count(datatype.layout(), bytes).orElse(MPI.UNDEFINED));
    }

    /** Sets what {@link #getElements} returns. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Sets what {@link #getElementsX} returns. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        bytes = BasicElements.OF_JAVA.bytesOf(datatype.layout(), count.getCount());
    }

    /** Tells whether the operation was cancelled. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    /** Returns the sender's rank. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@link MPI#SUCCESS}, since an error is thrown. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Returns the request's index, if the call was for several. */
    public int getIndex() {
        return index;
    }
}
