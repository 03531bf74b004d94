package mpi;

import io.weft.internal.binding.GraphLists;
import io.weft.mpi.Graph;

/** A graph as one list of edges. */
public final class GraphParms {
    private final int[] index;
    private final int[] edges;

    GraphParms(Graph graph) {
        this.index = GraphLists.ends(graph);
        this.edges = GraphLists.edges(graph);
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
}
