package io.weft.mpi;

/** How alike two groups or two communicators are, from the most alike. */
public enum Similarity {
    /** Groups of the same ranks in the same order, or one and the same communicator. */
    IDENTICAL,

    /** Different communicators of the same ranks in the same order. */
    CONGRUENT,

    /** The same ranks in another order. */
    SIMILAR,

    /** Different ranks. */
    UNEQUAL
}
