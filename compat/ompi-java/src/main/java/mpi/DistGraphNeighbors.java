package mpi;

import io.weft.mpi.DistributedGraph;

/** One rank's edges in a distributed graph. */
public final class DistGraphNeighbors {
    private final DistributedGraph graph;
    private final boolean weighted;

    DistGraphNeighbors(DistributedGraph graph, boolean weighted) {
        this.graph = graph;
        this.weighted = weighted;
    }

    /** Returns the number of edges that come in. */
    public int getInDegree() {
        return graph.incoming().size();
    }

    /** Returns the number of edges that go out. */
    public int getOutDegree() {
        return graph.outgoing().size();
    }

    /** Returns whether the graph was given weights. */
    public boolean isWeighted() {
        return weighted;
    }

    /** Returns where an edge comes from. */
    public int getSource(int i) {
        return graph.incoming().get(i).source();
    }

    /** Returns the weight of an edge that comes in. */
    public int getSourceWeight(int i) {
        return graph.incoming().get(i).weight();
    }

    /** Returns where an edge goes to. */
    public int getDestination(int i) {
        return graph.outgoing().get(i).destination();
    }

    /** Returns the weight of an edge that goes out. */
    public int getDestinationWeight(int i) {
        return graph.outgoing().get(i).weight();
    }
}
