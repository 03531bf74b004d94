package io.weft.mpi.io;

/** Where in a view an access begins. Offsets and pointers count the view's elementary items. */
public sealed interface Place {
    /** At this rank's own pointer, which moves on. */
    Pointer OWN = Pointer.OWN;

    /** At the pointer that the ranks share, which moves on. In a collective access they follow each other in rank order. */
    Pointer SHARED = Pointer.SHARED;

    /** At an offset. No pointer moves. */
    static Place at(long offset) {
        return new Offset(offset);
    }

    /** A file pointer; see the constants of {@link Place}. */
    enum Pointer implements Place {
        /** {@link Place#OWN}. */
        OWN,
        /** {@link Place#SHARED}. */
        SHARED
    }

    /** What {@link #at} makes. */
    record Offset(long items) implements Place {}

    /** What a {@linkplain ParallelFile#seek seek} counts from. */
    enum Origin {
        /** The first item of the view. */
        START,
        /** Where the pointer is. */
        CURRENT,
        /** The first item of the view beyond the end of the file. */
        END
    }
}
