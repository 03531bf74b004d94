package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Mpi;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopologyTest extends Suite {
    @Test
    void aGridIsAsSquareAsItCanBe() {
        assertThat(Cartesian.balance(6, 0, 0)).containsExactly(3, 2);
        assertThat(Cartesian.balance(7, 0, 0)).containsExactly(7, 1);
        assertThat(Cartesian.balance(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(Cartesian.balance(72, 0, 0)).containsExactly(9, 8);
        assertThat(Cartesian.balance(1280, 0, 0, 0)).containsExactly(16, 10, 8);
        assertThat(Cartesian.balance(5040, 0, 0, 0))
                .as("a tie with 20 x 18 x 14")
                .containsExactly(21, 16, 15);
        assertFails(ErrorClass.DIMENSIONS, () -> Cartesian.balance(7, 0, 3, 0), "7");
    }

    @MpiTest(ranks = {4, 5})
    void aGridWrapsOnlyWhereItIsPeriodic(Communicator world) {
        Optional<Communicator> made = world.withGrid(new int[] {2, 2}, new boolean[] {true, false});
        assertThat(made.isPresent()).isEqualTo(world.rank() < 4);
        made.ifPresent(grid -> {
            int me = grid.rank();
            Cartesian cartesian = grid.cartesian();
            assertThat(cartesian.coordinates()).containsExactly(me / 2, me % 2);
            assertThat(cartesian.rankAt(-1, 1)).isEqualTo(3);
            assertThat(cartesian.shift(0, 1)).isEqualTo(new Cartesian.Shift(me ^ 2, me ^ 2));
            assertThat(cartesian.shift(1, 1).destination()).isEqualTo(me % 2 == 0 ? me + 1 : Mpi.PROC_NULL);
            assertThat(grid.sliceGrid(true, false).allGatherObjects(me)).containsExactly(me % 2, me % 2 + 2);
            int[] got = {-1, -1, -1, -1};
            grid.duplicate().neighborAllGather(Buf.of(new int[] {me}), Buf.of(got));
            assertThat(got).containsExactly(me ^ 2, me ^ 2, me % 2 == 0 ? -1 : me - 1, me % 2 == 0 ? me + 1 : -1);
        });
        assertFails(ErrorClass.TOPOLOGY, world::cartesian, "grid");
    }

    @MpiTest(ranks = {1, 2, 3})
    void whatGoesUpARingComesFromBelowEvenIfBothNeighborsAreOneRank(Communicator world) {
        Communicator ring =
                world.withGrid(new int[] {world.size()}, new boolean[] {true}).orElseThrow();
        int[] downAndUp = {10 * world.rank(), 10 * world.rank() + 1};
        int[] got = new int[2];
        ring.async(calls -> calls.neighborAllToAll(Buf.of(downAndUp), Buf.of(got)))
                .await();
        assertThat(got).containsExactly(10 * previous(world) + 1, 10 * next(world));
    }

    @MpiTest(ranks = 4)
    void aGraphGivesNeighborsInTheirOrder(Communicator world) {
        int[][] neighbors = {{3, 1}, {0}, {3}, {0, 2}};
        Communicator graph = world.withGraph(neighbors).orElseThrow();
        int[] got = new int[neighbors[world.rank()].length];
        graph.neighborAllGather(Buf.of(new int[] {world.rank()}), Buf.of(got));
        assertThat(got).isEqualTo(neighbors[world.rank()]);
    }

    @MpiTest(ranks = {3, 4})
    void edgesThatOneRankGivesReachBothTheirEnds(Communicator world) {
        List<DistributedGraph.Edge> star = IntStream.range(1, world.size())
                .mapToObj(leaf -> new DistributedGraph.Edge(leaf, 0, 5 * leaf))
                .toList();
        Communicator graph = world.withEdges(world.rank() == 1 ? star : List.of());
        DistributedGraph own = (DistributedGraph) graph.topology().orElseThrow();
        assertThat(own.incoming()).containsExactlyInAnyOrderElementsOf(world.rank() == 0 ? star : List.of());
        assertThat(own.outgoing()).isEqualTo(world.rank() == 0 ? List.of() : List.of(star.get(world.rank() - 1)));
        int[] got = new int[own.sources().length];
        world.withNeighbors(own)
                .neighborAllToAll(
                        own.outgoing().stream()
                                .map(_ -> Buf.of(new int[] {world.rank()}))
                                .toList(),
                        IntStream.range(0, got.length)
                                .mapToObj(i -> Buf.of(got, i, 1))
                                .toList());
        assertThat(got).isEqualTo(own.sources());
    }
}
