package io.weft.internal.binding;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Graph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A graph as MPI writes it: all nodes' neighbors in one list of edges, and where each node's end. */
public final class GraphLists {
    private GraphLists() {}

    public static int[] ends(Graph graph) {
        int[] ends = IntStream.range(0, graph.size())
                .map(node -> graph.neighborsOf(node).length)
                .toArray();
        Arrays.parallelPrefix(ends, Integer::sum);
        return ends;
    }

    public static int[] edges(Graph graph) {
        return IntStream.range(0, graph.size())
                .flatMap(node -> Arrays.stream(graph.neighborsOf(node)))
                .toArray();
    }

    public static int[][] neighbors(int[] ends, int[] edges) {
        int[][] neighbors = new int[ends.length][];
        for (int node = 0, start = 0; node < ends.length; start = ends[node++]) {
            if (ends[node] < start || ends[node] > edges.length) {
                throw new WeftException(
                        ErrorClass.ARGUMENT,
                        "the edges of node " + node + " would lie from " + start + " to " + ends[node] + " of "
                                + edges.length);
            }
            neighbors[node] = Arrays.copyOfRange(edges, start, ends[node]);
        }
        return neighbors;
    }
}
