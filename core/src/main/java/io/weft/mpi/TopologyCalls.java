package io.weft.mpi;

import io.weft.ErrorClass;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** The calls of a {@link Communicator} that give ranks neighbors. Ranks keep their numbers. */
final class TopologyCalls {
    private final Communicator comm;
    private final CommunicatorState state;

    TopologyCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
    }

    Cartesian cartesian() {
        if (!(state.topology instanceof Cartesian grid)) {
            throw state.refusal(ErrorClass.TOPOLOGY, "the communicator has no grid");
        }
        return grid;
    }

    Optional<Communicator> withGrid(int[] dimensions, boolean[] periodic) {
        Cartesian grid = checked("withGrid", () -> new Cartesian(dimensions, periodic, comm.rank(), comm.size()));
        return firstRanks(grid.size(), grid);
    }

    Communicator sliceGrid(boolean... kept) {
        Cartesian grid = comm.cartesian();
        Communicator slice = comm.split(checked("sliceGrid", () -> grid.firstOfSlice(kept)), comm.rank());
        slice.state.topology = grid.slice(kept, slice.rank());
        return slice;
    }

    Optional<Communicator> withGraph(int[][] neighbors) {
        Graph graph = checked("withGraph", () -> new Graph(neighbors, comm.rank(), comm.size()));
        return firstRanks(graph.size(), graph);
    }

    Communicator withNeighbors(DistributedGraph own) {
        requireEdges("withNeighbors", own.incoming(), edge -> edge.destination() == comm.rank());
        requireEdges("withNeighbors", own.outgoing(), edge -> edge.source() == comm.rank());
        return firstRanks(comm.size(), own).orElseThrow();
    }

    Communicator withNeighbors(int[] sources, int[] destinations) {
        return withNeighbors(new DistributedGraph(
                Arrays.stream(sources)
                        .mapToObj(source -> new DistributedGraph.Edge(source, comm.rank()))
                        .toList(),
                Arrays.stream(destinations)
                        .mapToObj(destination -> new DistributedGraph.Edge(comm.rank(), destination))
                        .toList()));
    }

    Communicator withEdges(List<DistributedGraph.Edge> edges) {
        requireEdges("withEdges", edges, _ -> true);
        return comm.withNeighbors(new DistributedGraph(
                route(edges, DistributedGraph.Edge::destination), route(edges, DistributedGraph.Edge::source)));
    }

    /** Sends each edge to one of its ends, and returns those that come here. */
    private List<DistributedGraph.Edge> route(
            List<DistributedGraph.Edge> edges, ToIntFunction<DistributedGraph.Edge> end) {
        return List.of(
                comm.redistribute(edges.toArray(new DistributedGraph.Edge[0]), i -> end.applyAsInt(edges.get(i))));
    }

    private void requireEdges(
            String call, List<DistributedGraph.Edge> edges, Predicate<DistributedGraph.Edge> belongs) {
        state.check(() -> state.requireOneGroup(call));
        for (DistributedGraph.Edge edge : edges) {
            if (!state.isMember(edge.source()) || !state.isMember(edge.destination()) || !belongs.test(edge)) {
                throw state.refusal(
                        ErrorClass.RANK,
                        call + " on rank " + comm.rank() + " of " + comm.size() + " cannot take " + edge);
            }
        }
    }

    private <T> T checked(String name, Supplier<T> maker) {
        return state.call(() -> {
            state.requireOneGroup(name);
            return maker.get();
        });
    }

    private Optional<Communicator> firstRanks(int count, Topology neighbors) {
        Optional<Communicator> made =
                comm.split(comm.rank() < count ? OptionalInt.of(0) : OptionalInt.empty(), comm.rank());
        made.ifPresent(communicator -> communicator.state.topology = neighbors);
        return made;
    }
}
