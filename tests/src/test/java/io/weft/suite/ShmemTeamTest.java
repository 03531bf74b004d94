package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricInts;
import io.weft.shmem.Team;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** OpenSHMEM's teams and collectives. */
class ShmemTeamTest extends Suite {
    private static int[] members(Shmem shmem, Team team) {
        int[] gathered = new int[team.size()];
        team.allGather(Buf.of(new int[] {shmem.pe()}), Buf.of(gathered));
        for (int pe = 0; pe < team.size(); pe++) {
            assertThat(team.translate(pe, shmem.world())).hasValue(gathered[pe]);
        }
        return gathered;
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aStrideCountsThePesOfTheTeamThatIsSplit(Shmem shmem) {
        Optional<Team> even = shmem.world().splitStrided(0, 2, (shmem.size() + 1) / 2);
        assertThat(even.isPresent()).isEqualTo(shmem.pe() % 2 == 0);
        even.ifPresent(team -> {
            Optional<Team> fourth = team.splitStrided(0, 2, (team.size() + 1) / 2);
            assertThat(fourth.isPresent()).isEqualTo(shmem.pe() % 4 == 0);
            fourth.ifPresent(made ->
                    assertThat(members(shmem, made)).isEqualTo(shmem.size() == 6 ? new int[] {0, 4} : new int[] {0}));
            assertThat(shmem.world().translate(1, team)).isEmpty();
        });
        assertFails(ErrorClass.ARGUMENT, () -> shmem.world().splitStrided(0, 3, 3), "stride of 3");
        assertFails(ErrorClass.STATE, shmem.world()::close, "world");
    }

    @MpiTest(ranks = 5)
    void onlyItsMembersFormASubset(Shmem shmem) {
        if (shmem.pe() % 2 == 1) {
            assertThat(members(shmem, shmem.world().subset(1, 2, 2))).containsExactly(1, 3);
        } else {
            assertFails(ErrorClass.RANK, () -> shmem.world().subset(1, 2, 2), "not in it");
        }
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aGridMayHaveAShortLastRow(Shmem shmem) {
        for (int width : new int[] {1, 2, 4, 9}) {
            Team.Grid grid = shmem.world().splitGrid(width);
            int rowStart = shmem.pe() - shmem.pe() % width;
            assertThat(members(shmem, grid.row()))
                    .isEqualTo(IntStream.range(rowStart, Math.min(rowStart + width, shmem.size()))
                            .toArray());
            assertThat(members(shmem, grid.column()))
                    .isEqualTo(IntStream.iterate(shmem.pe() % width, pe -> pe < shmem.size(), pe -> pe + width)
                            .toArray());
            grid.row().close();
        }
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aBroadcastFillsTheResultOfTheRootToo(Shmem shmem) {
        SymmetricInts result = shmem.allocateInts(3);
        result.set(2, -1 - shmem.pe());
        int root = shmem.size() - 1;
        shmem.world()
                .broadcast(
                        Buf.of(new int[] {shmem.pe(), 0, 7}).as(Datatype.INT.vector(2, 1, 2), 1),
                        result.buffer(),
                        root);
        assertThat(result.segment().toArray(JAVA_INT)).containsExactly(root, 7, -1 - shmem.pe());
    }

    @MpiTest(ranks = 3)
    void collectivesWorkInPlace(Shmem shmem) {
        int[] values = {shmem.pe(), 10};
        shmem.world().broadcast(Buf.of(values), 2);
        shmem.world().allReduce(Buf.of(values), Op.SUM);
        assertThat(values).containsExactly(6, 30);
        assertThat(shmem.world().allReduce(shmem.pe(), Op.MAX)).isEqualTo(2);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aCollectJoinsWhatEachHasEvenIfSomeHaveNothing(Shmem shmem) {
        int[] expected = IntStream.range(0, shmem.size())
                .flatMap(pe -> IntStream.range(0, pe % 3).map(_ -> pe))
                .toArray();
        SymmetricInts result = shmem.allocateInts(20);
        long count = shmem.world()
                .collect(
                        Buf.of(new int[] {shmem.pe(), shmem.pe()}).as(Datatype.INT.contiguous(shmem.pe() % 3), 1),
                        result.buffer());
        assertThat(result.slice(0, count).segment().toArray(JAVA_INT)).isEqualTo(expected);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void allToAllTransposesWithOrWithoutStrides(Shmem shmem) {
        int size = shmem.size();
        int[] data = IntStream.range(0, 2 * size).map(i -> 100 * shmem.pe() + i).toArray();
        int[] plain = new int[2 * size];
        int[] strided = new int[3 * size];
        shmem.world().allToAll(Buf.of(data), Buf.of(plain));
        shmem.world()
                .allToAll(
                        Buf.of(data).as(Datatype.INT.resized(0, 2L * Integer.BYTES), size),
                        Buf.of(strided).as(Datatype.INT.resized(0, 3L * Integer.BYTES), size));
        assertThat(plain)
                .isEqualTo(IntStream.range(0, 2 * size)
                        .map(i -> 100 * (i / 2) + 2 * shmem.pe() + i % 2)
                        .toArray());
        assertThat(strided)
                .isEqualTo(IntStream.range(0, 3 * size)
                        .map(i -> i % 3 == 0 ? 100 * (i / 3) + 2 * shmem.pe() : 0)
                        .toArray());
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void reductionsAndScansWorkInPlace(Shmem shmem) {
        Map<Op, IntBinaryOperator> serial = Map.of(
                Op.SUM,
                Integer::sum,
                Op.PRODUCT,
                (a, b) -> a * b,
                Op.MIN,
                Math::min,
                Op.MAX,
                Math::max,
                Op.BIT_AND,
                (a, b) -> a & b,
                Op.BIT_OR,
                (a, b) -> a | b,
                Op.BIT_XOR,
                (a, b) -> a ^ b);
        SymmetricInts array = shmem.allocateInts(1);
        int me = shmem.pe();
        for (Op op : Op.Builtin.values()) {
            if (serial.containsKey(op)) {
                array.set(0, me + 5);
                shmem.world().allReduce(array.buffer(), array.buffer(), op);
                assertThat(IntStream.range(5, 5 + shmem.size()).reduce(serial.get(op)))
                        .hasValue(array.get(0));
            }
        }
        array.set(0, me + 1);
        shmem.world().sumScan(array.buffer(), array.buffer());
        assertThat(array.get(0)).isEqualTo((me + 1) * (me + 2) / 2);
        array.set(0, me + 1);
        shmem.world().exclusiveSumScan(array.buffer(), array.buffer());
        assertThat(array.get(0)).isEqualTo(me * (me + 1) / 2);
    }
}
