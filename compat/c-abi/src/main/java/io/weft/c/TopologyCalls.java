package io.weft.c;

import io.weft.internal.binding.GraphLists;
import io.weft.internal.binding.RankMapping;
import io.weft.mpi.Cartesian;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Graph;
import io.weft.mpi.Topology;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** Grids and graphs. Ranks are never reordered. */
final class TopologyCalls {
    /** Some ranks, and the weights of their edges. */
    record Neighbors(int count, Cell ranks, Cell weights) {
        List<DistributedGraph.Edge> edges(IntBinaryOperator source, IntBinaryOperator destination) {
            return IntStream.range(0, Cell.counted(count))
                    .mapToObj(i -> new DistributedGraph.Edge(
                            source.applyAsInt(i, (int) ranks.get(i)),
                            destination.applyAsInt(i, (int) ranks.get(i)),
                            areWeighted() ? (int) weights.get(i) : 1))
                    .toList();
        }

        boolean areWeighted() {
            return weights.address() != Abi.UNWEIGHTED;
        }

        void set(int[] neighbors, List<DistributedGraph.Edge> edges, boolean weighted) {
            ranks.setAll(neighbors, count);
            if (weighted && areWeighted()) {
                weights.setAll(
                        edges.stream().mapToInt(DistributedGraph.Edge::weight).toArray(), count);
            }
        }
    }

    private TopologyCalls() {}

    static int topoTest(Comm comm) {
        return switch (comm.communicator().topology().orElse(null)) {
            case Cartesian _ -> Abi.CART;
            case Graph _ -> Abi.GRAPH;
            case DistributedGraph _ -> Abi.DIST_GRAPH;
            case null -> Abi.UNDEFINED;
        };
    }

    static void dimsCreate(int ranks, int dimensions, Cell lengths) {
        lengths.setAll(Cartesian.balance(ranks, lengths.ints(dimensions)), dimensions);
    }

    static long cartCreate(Comm comm, int dimensions, Cell lengths, Cell periodic) {
        return comm.childOrNull(comm.communicator().withGrid(lengths.ints(dimensions), periodic.flags(dimensions)));
    }

    static int cartdimGet(Comm comm) {
        return grid(comm).dimensions().length;
    }

    static void cartGet(Comm comm, int room, Cell lengths, Cell periodic, Cell coordinates) {
        Cartesian grid = grid(comm);
        boolean[] wraps = grid.periodic();
        lengths.setAll(grid.dimensions(), room);
        periodic.setAll(
                IntStream.range(0, wraps.length).map(i -> wraps[i] ? 1 : 0).toArray(), room);
        coordinates.setAll(grid.coordinates(), room);
    }

    static int cartRank(Comm comm, Cell coordinates) {
        return grid(comm).rankAt(coordinates.ints(cartdimGet(comm)));
    }

    static void cartCoords(Comm comm, int rank, int room, Cell coordinates) {
        coordinates.setAll(grid(comm).coordinatesOf(rank), room);
    }

    static void cartShift(Comm comm, int dimension, int distance, Cell source, Cell destination) {
        Cartesian.Shift shift = grid(comm).shift(dimension, distance);
        source.set(shift.source());
        destination.set(shift.destination());
    }

    static Comm cartSub(Comm comm, Cell kept) {
        return comm.child(comm.communicator().sliceGrid(kept.flags(cartdimGet(comm))));
    }

    static int cartMap(Comm comm, int dimensions, Cell lengths) {
        return RankMapping.inGrid(comm.communicator(), lengths.ints(dimensions)).orElse(Abi.UNDEFINED);
    }

    static int graphMap(Comm comm, long nodes) {
        return RankMapping.inGraph(comm.communicator(), nodes).orElse(Abi.UNDEFINED);
    }

    static long graphCreate(Comm comm, int nodes, Cell ends, Cell edges) {
        return comm.childOrNull(comm.communicator()
                .withGraph(GraphLists.neighbors(ends.ints(nodes), edges.ints(nodes == 0 ? 0 : ends.get(nodes - 1L)))));
    }

    static void graphdimsGet(Comm comm, Cell nodes, Cell edges) {
        nodes.set(topology(comm, Graph.class).size());
        edges.set(GraphLists.edges(topology(comm, Graph.class)).length);
    }

    static void graphGet(Comm comm, int mostNodes, int mostEdges, Cell ends, Cell edges) {
        ends.setAll(GraphLists.ends(topology(comm, Graph.class)), mostNodes);
        edges.setAll(GraphLists.edges(topology(comm, Graph.class)), mostEdges);
    }

    static int graphNeighborsCount(Comm comm, int rank) {
        return topology(comm, Graph.class).neighborsOf(rank).length;
    }

    static void graphNeighbors(Comm comm, int rank, int room, Cell neighbors) {
        neighbors.setAll(topology(comm, Graph.class).neighborsOf(rank), room);
    }

    static Comm distGraphCreateAdjacent(Comm comm, Neighbors sources, Neighbors destinations) {
        int own = comm.communicator().rank();
        Comm made = comm.child(comm.communicator()
                .withNeighbors(new DistributedGraph(
                        sources.edges((_, rank) -> rank, (_, _) -> own),
                        destinations.edges((_, _) -> own, (_, rank) -> rank))));
        made.weighted = sources.areWeighted() || destinations.areWeighted();
        return made;
    }

    static Comm distGraphCreate(Comm comm, int count, Cell sources, Cell degrees, Cell destinations, Cell weights) {
        int[] starts = IntStream.range(0, count)
                .flatMap(i -> IntStream.generate(() -> (int) sources.get(i)).limit(Cell.counted(degrees.get(i))))
                .toArray();
        Neighbors ends = new Neighbors(starts.length, destinations, weights);
        Comm made = comm.child(comm.communicator().withEdges(ends.edges((i, _) -> starts[i], (_, rank) -> rank)));
        made.weighted = ends.areWeighted();
        return made;
    }

    static boolean distGraphNeighborsCount(Comm comm, Cell incoming, Cell outgoing) {
        incoming.set(topology(comm, DistributedGraph.class).incoming().size());
        outgoing.set(topology(comm, DistributedGraph.class).outgoing().size());
        return comm.weighted;
    }

    static void distGraphNeighbors(Comm comm, Neighbors sources, Neighbors destinations) {
        DistributedGraph graph = topology(comm, DistributedGraph.class);
        sources.set(graph.sources(), graph.incoming(), comm.weighted);
        destinations.set(graph.destinations(), graph.outgoing(), comm.weighted);
    }

    private static Cartesian grid(Comm comm) {
        return comm.communicator().cartesian();
    }

    static <T extends Topology> T topology(Comm comm, Class<T> kind) {
        return comm.communicator()
                .topology()
                .filter(kind::isInstance)
                .map(kind::cast)
                .orElseThrow(() -> new Failure(Abi.ERR_TOPOLOGY, "the communicator has no such topology"));
    }
}
