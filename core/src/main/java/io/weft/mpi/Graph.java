package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;

/** A graph of ranks that every rank knows as a whole. For a neighbor collective, each edge must have its reverse. */
public final class Graph implements Topology {
    private final int[][] neighbors;
    private final int rank;

    Graph(int[][] neighbors, int rank, int mostRanks) {
        if (neighbors.length > mostRanks) {
            throw new WeftException(
                    ErrorClass.TOPOLOGY, "a graph of " + neighbors.length + " nodes among " + mostRanks + " ranks");
        }
        this.neighbors = Arrays.stream(neighbors).map(int[]::clone).toArray(int[][]::new);
        this.rank = rank;
        Arrays.stream(neighbors).flatMapToInt(Arrays::stream).forEach(this::requireNode);
    }

    /** Returns the number of nodes. */
    public int size() {
        return neighbors.length;
    }

    /** Returns the neighbors of any rank. */
    public int[] neighborsOf(int member) {
        requireNode(member);
        return neighbors[member].clone();
    }

    @Override
    public int[] sources() {
        return neighborsOf(rank);
    }

    @Override
    public int[] destinations() {
        return sources();
    }

    private void requireNode(int node) {
        if (node < 0 || node >= neighbors.length) {
            throw new WeftException(ErrorClass.RANK, "there is no rank " + node + " in a graph of " + neighbors.length);
        }
    }
}
