package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** The layer of {@link Communicator} that gives ranks neighbors. Ranks keep their numbers. */
abstract sealed class TopologyCalls extends ConstructorCalls permits MeetingCalls {
    private static final int EDGE_FIELDS = 3;

    TopologyCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    /** Returns this rank's neighbors, if the communicator was made with any. */
    public Optional<Topology> topology() {
        return Optional.ofNullable(topology);
    }

    /** Returns the grid of a communicator that has one. */
    public Cartesian cartesian() {
        if (!(topology instanceof Cartesian grid)) {
            throw refusal(ErrorClass.TOPOLOGY, "the communicator has no grid");
        }
        return grid;
    }

    /**
     * Makes a communicator whose ranks lie on a grid. This is a collective call. Ranks beyond the grid get nothing.
     *
     * @see Cartesian#balance
     */
    public Optional<Communicator> withGrid(int[] dimensions, boolean[] periodic) {
        Cartesian grid = checked("withGrid", () -> new Cartesian(dimensions, periodic, rank(), size()));
        return firstRanks(grid.size(), grid);
    }

    /** Cuts a grid into slices that keep some dimensions, and returns this rank's. This is a collective call. */
    public Communicator sliceGrid(boolean... kept) {
        Cartesian grid = cartesian();
        Communicator slice = split(checked("sliceGrid", () -> grid.firstOfSlice(kept)), rank());
        slice.topology = grid.slice(kept, slice.rank());
        return slice;
    }

    /** Makes a communicator from the neighbors of every rank. This is a collective call. Ranks beyond the graph get nothing. */
    public Optional<Communicator> withGraph(int[][] neighbors) {
        Graph graph = checked("withGraph", () -> new Graph(neighbors, rank(), size()));
        return firstRanks(graph.size(), graph);
    }

    /** Makes a communicator in which each rank gives the edges that meet it. This is a collective call. */
    public Communicator withNeighbors(DistributedGraph own) {
        requireEdges("withNeighbors", own.incoming(), edge -> edge.destination() == rank());
        requireEdges("withNeighbors", own.outgoing(), edge -> edge.source() == rank());
        return firstRanks(size(), own).orElseThrow();
    }

    /** Makes a communicator from edges that any rank may give. This is a collective call. */
    public Communicator withEdges(List<DistributedGraph.Edge> edges) {
        requireEdges("withEdges", edges, _ -> true);
        return withNeighbors(new DistributedGraph(
                route(edges, DistributedGraph.Edge::destination), route(edges, DistributedGraph.Edge::source)));
    }

    /** Sends each edge to one of its ends, and returns those that come here. */
    private List<DistributedGraph.Edge> route(
            List<DistributedGraph.Edge> edges, ToIntFunction<DistributedGraph.Edge> end) {
        long[] sent = new long[size()];
        long[] received = new long[size()];
        edges.forEach(edge -> sent[end.applyAsInt(edge)] += EDGE_FIELDS);
        allToAll(Buf.of(sent), Buf.of(received));
        int[] out = edges.stream()
                .sorted(Comparator.comparingInt(end))
                .flatMapToInt(edge -> IntStream.of(edge.source(), edge.destination(), edge.weight()))
                .toArray();
        int[] in = new int[Math.toIntExact(Arrays.stream(received).sum())];
        allToAll(Buf.of(out), Blocks.of(sent), Buf.of(in), Blocks.of(received));
        return IntStream.iterate(0, i -> i < in.length, i -> i + EDGE_FIELDS)
                .mapToObj(i -> new DistributedGraph.Edge(in[i], in[i + 1], in[i + 2]))
                .toList();
    }

    private void requireEdges(
            String call, List<DistributedGraph.Edge> edges, Predicate<DistributedGraph.Edge> belongs) {
        check(() -> requireOneGroup(call));
        for (DistributedGraph.Edge edge : edges) {
            if (!isMember(edge.source()) || !isMember(edge.destination()) || !belongs.test(edge)) {
                throw refusal(ErrorClass.RANK, call + " on rank " + rank() + " of " + size() + " cannot take " + edge);
            }
        }
    }

    private <T> T checked(String name, Supplier<T> maker) {
        return call(() -> {
            requireOneGroup(name);
            return maker.get();
        });
    }

    private Optional<Communicator> firstRanks(int count, Topology neighbors) {
        Optional<Communicator> made = split(rank() < count ? OptionalInt.of(0) : OptionalInt.empty(), rank());
        made.ifPresent(communicator -> communicator.topology = neighbors);
        return made;
    }
}
