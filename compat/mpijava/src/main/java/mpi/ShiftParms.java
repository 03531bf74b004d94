package mpi;

/** The two ranks of a shift, either of which may be {@link MPI#PROC_NULL}. */
public class ShiftParms {
    /** The rank to receive from. */
    public int rank_source;

    /** The rank to send to. */
    public int rank_dest;

    /** Makes an empty one. */
    public ShiftParms() {}
}
