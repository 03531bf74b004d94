package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;

/** A graph of ranks that every rank knows as a whole. For a neighbour collective, each edge must have its reverse. */
public final class Graph implements Topology {
    private final int[][] neighbours;
    private final int rank;

    Graph(int[][] neighbours, int rank, int mostRanks) {
        if (neighbours.length > mostRanks) {
            throw new WeftException(
                    ErrorClass.TOPOLOGY, "a graph of " + neighbours.length + " nodes among " + mostRanks + " ranks");
        }
        this.neighbours = Arrays.stream(neighbours).map(int[]::clone).toArray(int[][]::new);
        this.rank = rank;
        Arrays.stream(neighbours).flatMapToInt(Arrays::stream).forEach(this::requireNode);
    }

    /** Returns the number of nodes. */
    public int size() {
        return neighbours.length;
    }

    /** Returns the neighbours of any rank. */
    public int[] neighboursOf(int member) {
        requireNode(member);
        return neighbours[member].clone();
    }

    @Override
    public int[] sources() {
        return neighboursOf(rank);
    }

    @Override
    public int[] destinations() {
        return sources();
    }

    private void requireNode(int node) {
        if (node < 0 || node >= neighbours.length) {
            throw new WeftException(
                    ErrorClass.RANK, "there is no rank " + node + " in a graph of " + neighbours.length);
        }
    }
}
