package io.weft.mpi;

/** Who this rank's neighbors are in a communicator. Their order is that of the blocks in a neighbor collective. */
public sealed interface Topology permits Cartesian, Graph, DistributedGraph {
    /** Returns the ranks that this one receives from. {@link Mpi#PROC_NULL} stands for one beyond an edge of a grid. */
    int[] sources();

    /** Returns the ranks that this one sends to. */
    int[] destinations();
}
