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

    /** Returns where each node's neighbours end among {@link #edges}: MPI's index. */
    public int[] ends() {
        int[] ends = Arrays.stream(neighbours).mapToInt(list -> list.length).toArray();
        Arrays.parallelPrefix(ends, Integer::sum);
        return ends;
    }

    /** Returns all the nodes' neighbours, one node after another. */
    public int[] edges() {
        return Arrays.stream(neighbours).flatMapToInt(Arrays::stream).toArray();
    }

    /** Turns {@link #ends} and {@link #edges} into the lists that {@link Communicator#withGraph} takes. */
    public static int[][] neighbours(int[] ends, int[] edges) {
        int[][] neighbours = new int[ends.length][];
        for (int node = 0, start = 0; node < ends.length; start = ends[node++]) {
            if (ends[node] < start || ends[node] > edges.length) {
                throw new WeftException(
                        ErrorClass.ARGUMENT,
                        "the edges of node " + node + " would lie from " + start + " to " + ends[node] + " of "
                                + edges.length);
            }
            neighbours[node] = Arrays.copyOfRange(edges, start, ends[node]);
        }
        return neighbours;
    }

    private void requireNode(int node) {
        if (node < 0 || node >= neighbours.length) {
            throw new WeftException(
                    ErrorClass.RANK, "there is no rank " + node + " in a graph of " + neighbours.length);
        }
    }
}
