package mpi;

import io.weft.WeftException;
import io.weft.mpi.Mpi;
import org.jspecify.annotations.Nullable;

/** What a receive got, or what a probe found. */
public final class Status {
    private static final int RECENT_MASK = 63;

    /** A program gets the same few statuses again and again. They are immutable, and so safe to race on. */
    private static final @Nullable Status[] RECENT = new Status[RECENT_MASK + 1];

    private final int source;
    private final int tag;
    private final long bytes;
    private final int index;

    private Status(int source, int tag, long bytes, int index) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
        this.index = index;
    }

    static Status of(io.weft.mpi.Status status) {
        int source = status.source() == Mpi.PROC_NULL ? MPI.PROC_NULL : status.source();
        int tag = status.tag() == Mpi.ANY_TAG ? MPI.ANY_TAG : status.tag();
        int slot = (source * 7 + tag) & RECENT_MASK;
        Status known = RECENT[slot];
        if (known == null || known.source != source || known.tag != tag || known.bytes != status.byteSize()) {
            known = new Status(source, tag, status.byteSize(), 0);
            RECENT[slot] = known;
        }
        return known;
    }

    /** Returns the status of a request that is null. */
    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0, 0);
    }

    Status withIndex(int position) {
        return new Status(source, tag, bytes, position);
    }

    /** Returns how many items of a type the message holds, or {@link MPI#UNDEFINED} if that is no whole int. */
    public int getCount(Datatype datatype) throws MPIException {
        try {
            int size = Datatype.elementOf(datatype).size();
            return bytes % size == 0 && bytes / size <= Integer.MAX_VALUE ? (int) (bytes / size) : MPI.UNDEFINED;
        } catch (WeftException e) {
            throw new MPIException(e);
        }
    }

    /** Returns how many basic elements the message holds. */
    public int getElements(Datatype datatype) throws MPIException {
        return getCount(datatype);
    }

    /** Returns the sender's rank. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@link MPI#SUCCESS}, since a call that fails throws and returns no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Returns the position of the request in the array that was waited for or tested. */
    public int getIndex() {
        return index;
    }
}
