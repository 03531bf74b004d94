package mpjdev;

/** Has no members. Programs look for this class to learn whether {@code MPI.Init} expects the three arguments of {@code mpjrun}. */
public abstract class Comm {
    /** Is for subclasses. */
    protected Comm() {}
}
