package io.weft.mpi;

import java.util.List;

/**
 * The edges of a directed graph that meet this rank.
 *
 * @param incoming the edges that end here
 * @param outgoing the edges that start here
 */
public record DistributedGraph(List<Edge> incoming, List<Edge> outgoing) implements Topology {
    /**
     * An edge between two ranks.
     *
     * @param source where it starts
     * @param destination where it ends
     * @param weight a number that Weft only keeps
     */
    public record Edge(int source, int destination, int weight) {
        /** Makes an edge of weight 1. */
        public Edge(int source, int destination) {
            this(source, destination, 1);
        }
    }

    /** Copies the lists. */
    public DistributedGraph {
        incoming = List.copyOf(incoming);
        outgoing = List.copyOf(outgoing);
    }

    @Override
    public int[] sources() {
        return incoming.stream().mapToInt(Edge::source).toArray();
    }

    @Override
    public int[] destinations() {
        return outgoing.stream().mapToInt(Edge::destination).toArray();
    }
}
