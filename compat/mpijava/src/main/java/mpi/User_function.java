package mpi;

/** A reduction that the program defines. A long buffer of primitives comes in pieces of whole items. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /** Sets each of {@code count} items of {@code inoutvec} to that of {@code invec} combined with itself. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
