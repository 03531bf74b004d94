package io.weft.mpi;

/** When a send ends. */
public enum SendMode {
    /** When its buffer may be used again, which for a long message is not before the receive has begun. */
    STANDARD,

    /** Not before the receive has begun. */
    SYNCHRONOUS,

    /**
     * At once. The message is copied to the heap, and delivered during later calls or when the rank closes. The send throws if the
     * copies would pass the setting {@code buffered_budget}.
     */
    BUFFERED,

    /** As a standard one. The program promises that the receive is posted, and nothing is lost if it is not. */
    READY
}
