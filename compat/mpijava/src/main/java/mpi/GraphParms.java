package mpi;

/** A graph as one list of edges. */
public class GraphParms {
    /** Where each node's edges end. */
    public int[] index = {};

    /** The node that each edge leads to. */
    public int[] edges = {};

    /** Makes an empty one. */
    public GraphParms() {}
}
