package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mismatches, leftovers and the dear checks. */
class MistakesTest {
    private static final Map<String, String> CHECKED = Map.of("check", "on");

    @ParameterizedTest
    @CsvSource({"shared, 1", "tree, 1", "tree, 100"})
    void ranksThatAreEachTheRootAreFoundOut(String algorithm, int calls) {
        assertThat(Jobs.verdict(ErrorClass.MISMATCH, 2, Map.of("broadcast_algorithm", algorithm), world -> {
                    world.broadcast(new int[1], world.rank());
                    for (int call = 1; call < calls; call++) {
                        world.barrier();
                    }
                }))
                .contains("broadcast with root 0", "broadcast with root 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "tree"})
    void differentRootsNeverGiveWrongDataLater(String algorithm) {
        assertThat(Jobs.verdict(ErrorClass.MISMATCH, 2, Map.of("broadcast_algorithm", algorithm), world -> {
                    int[] value = {world.rank()};
                    world.broadcast(value, world.rank());
                    value[0] = 10 + world.rank();
                    world.broadcast(value, 0);
                    assertThat(value).containsExactly(10);
                }))
                .contains("broadcast with root 1");
    }

    @Test
    void theFirstCollectivesOfACommunicatorAreNamedToo() {
        assertThat(Jobs.verdict(ErrorClass.MISMATCH, 2, Map.of(), world -> {
                    if (world.rank() == 0) {
                        world.barrier();
                    } else {
                        world.allReduce(1, Op.SUM);
                    }
                }))
                .contains("called barrier", "called allReduce");
    }

    @Test
    void whatWasLeftUndoneIsListed() {
        assertThat(Jobs.scene(2, "leaveThingsUndone").run().failedWith(0).lines())
                .containsExactly(
                        "weft: rank 0: never completed a receive from rank 1 with tag 6 on world",
                        "weft: rank 0: never called the gather with root 0 that rank 1 called on other",
                        "weft: rank 1: never received a message from rank 0 with tag 5 on world (12 bytes)",
                        "weft: rank 1: never awaited 1 request");
    }

    @Test
    void aSendThatOnlyWorksByBufferingIsADeadlockWithTheChecks() {
        assertThatCode(() -> Mpi.run(2, Scenes::sendBeforeReceive)).doesNotThrowAnyException();
        assertThat(Jobs.scene(2, "sendBeforeReceive", "--check").run().failedWith(1))
                .contains(
                        "deadlock",
                        "ranks 0-1: in send at",
                        "waits for rank 1 to receive its message with tag 3 on world");
    }

    @Test
    void aSendBufferThatChangesInFlightIsAnError() {
        Mpi.run(1, CHECKED, world -> {
            int[] data = {1};
            Request send = world.sendAsync(data, 0, 4);
            data[0] = 2;
            world.receive(new int[1], 0, 4);
            assertFails(ErrorClass.BUFFER, send::await, "the send to rank 0 with tag 4 was changed");
        });
    }

    @Test
    void receivesMayInterleaveButNotOverlap() {
        Mpi.run(1, CHECKED, world -> {
            double[] grid = new double[16];
            Datatype column = Datatype.of(ElementType.DOUBLE).vector(4, 1, 4);
            List<Request> columns = List.of(
                    world.receiveAsync(Buf.of(grid, 0, 13).as(column, 1), 0, 0),
                    world.receiveAsync(Buf.of(grid, 1, 13).as(column, 1), 0, 1));
            assertFails(
                    ErrorClass.BUFFER,
                    () -> world.receiveAsync(Buf.of(grid, 9, 2), 0, 2),
                    "overlaps that of the receive from rank 0 with tag 1");
            columns.forEach(Request::cancel);
            Request.awaitAll(columns);
            world.sendReceive(Buf.of(new double[] {5}), 0, 0, Buf.of(grid, 9, 1), 0, 0);
            assertThat(grid[9]).isEqualTo(5);
        });
    }

    @Test
    void blocksThatAreReceivedIntoMustNotOverlap() {
        Mpi.run(
                2,
                CHECKED,
                world -> assertFails(
                        ErrorClass.BUFFER,
                        () -> world.allGather(
                                Buf.of(new int[2]), Buf.of(new int[3]), Blocks.of(new long[] {2, 2}, new long[] {0, 1
                                })),
                        "blocks that overlap"));
    }

    @Test
    void aSoundProgramPassesTheChecks() {
        Mpi.run(3, CHECKED, world -> {
            world.send(Buf.of(new int[] {world.rank()}), (world.rank() + 1) % 3, 0, SendMode.BUFFERED);
            assertThat(world.receive(new int[1], Mpi.ANY_SOURCE, 0).source()).isEqualTo((world.rank() + 2) % 3);
            Scenes.exchangeLargeMessages(world);
        });
    }
}
