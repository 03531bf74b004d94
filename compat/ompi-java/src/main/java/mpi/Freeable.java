package mpi;

/** A handle that a program can give back. */
public interface Freeable {
    /** Frees the handle, which must not be used afterwards. */
    void free() throws MPIException;
}
