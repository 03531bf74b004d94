package io.weft.mpi.window;

/** Who else may hold the lock on a rank's part of a window. */
public enum LockMode {
    /** Nobody. */
    EXCLUSIVE,
    /** Any rank that also asks for it shared. */
    SHARED
}
