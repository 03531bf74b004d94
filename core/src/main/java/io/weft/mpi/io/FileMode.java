package io.weft.mpi.io;

/** How a {@link ParallelFile} is opened. At least one of {@link #READ} and {@link #WRITE} is needed. */
public enum FileMode {
    /** It may be read. */
    READ,
    /** It may be written. */
    WRITE,
    /** It is made if it does not exist. This needs {@link #WRITE}. */
    CREATE,
    /** With {@link #CREATE}: it is an error if it exists. */
    EXCLUSIVE,
    /** The file pointers start at its end. */
    APPEND,
    /** It is deleted when it is closed. */
    DELETE_ON_CLOSE,
    /** Only the shared pointer is used, and never moved but by an access. It is read or written, not both. */
    SEQUENTIAL,
    /** It is emptied as it is opened, before any rank can use it. This needs {@link #WRITE}. */
    TRUNCATE
}
