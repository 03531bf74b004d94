package mpi;

import io.weft.ErrorClass;
import io.weft.mpi.Graph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A graph as one list of edges. */
public final class GraphParms {
    private final int[] index;
    private final int[] edges;

    GraphParms(Graph graph) {
        this.index = IntStream.range(0, graph.size())
                .map(node -> graph.neighboursOf(node).length)
                .toArray();
        this.edges = IntStream.range(0, graph.size())
                .flatMap(node -> Arrays.stream(graph.neighboursOf(node)))
                .toArray();
        Arrays.parallelPrefix(index, Integer::sum);
    }

    /** Returns the number of nodes. */
    public int getIndexCount() {
        return index.length;
    }

    /** Returns where a node's edges end. */
    public int getIndex(int i) {
        return index[i];
    }

    /** Returns the number of edges. */
    public int getEdgeCount() {
        return edges.length;
    }

    /** Returns the node that an edge leads to. */
    public int getEdge(int i) {
        return edges[i];
    }

    static int[][] neighbours(int[] index, int[] edges) {
        int[][] neighbours = new int[index.length][];
        for (int node = 0, start = 0; node < index.length; start = index[node++]) {
            if (index[node] < start || index[node] > edges.length) {
                throw Session.error(
                        ErrorClass.ARGUMENT,
                        "the edges of node " + node + " would lie from " + start + " to " + index[node] + " of "
                                + edges.length);
            }
            neighbours[node] = Arrays.copyOfRange(edges, start, index[node]);
        }
        return neighbours;
    }
}
