package mpi;

/** A grid, and one rank's place on it. */
public class CartParms {
    /** The length of each dimension. */
    public int[] dims = {};

    /** Whether each dimension wraps around. */
    public boolean[] periods = {};

    /** The rank's coordinates. */
    public int[] coords = {};

    /** Makes an empty one. */
    public CartParms() {}
}
