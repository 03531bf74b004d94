package mpi;

/** A handle that a program can give back. */
public interface Freeable {
    /** Gives it back. The collector does the rest. */
    void free();
}
