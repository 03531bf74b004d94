package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.mpi.Spawn;
import io.weft.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks of different jobs meet. */
public class SpawnTest {
    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ud"})
    void parentsAndChildrenBecomeOneCommunicator(String transport) {
        assertThat(Command.job(2, SpawnTest.class, "parent")
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("[parent 0, parent 0, first 0, second 1, second 1]");
    }

    @Test
    void aChildThatFailsEndsTheJob() {
        assertThat(Command.job(1, SpawnTest.class, "unlucky").run().failedWith(3))
                .contains("status 3");
    }

    @Test
    void aProgramThatIsMissingIsAnErrorOnEveryParent() {
        assertThat(Command.job(2, SpawnTest.class, "missing").run().succeeded().lines())
                .hasSize(2);
    }

    private static Command alone(String role) {
        return Command.java(SpawnTest.class, role)
                .with("PATH", Command.ROOT.resolve("bin") + ":" + System.getenv("PATH"));
    }

    @Test
    void aProcessWithoutALauncherSpawns() {
        assertThat(alone("parent").run().succeeded().lines())
                .containsExactly("[parent 0, first 0, second 1, second 1]");
    }

    @Test
    void aProcessWithoutALauncherLearnsOfAMissingProgramAndOfAFailedChild() {
        assertThat(alone("missing").run().succeeded().lines()).containsExactly("refused");
        assertThat(alone("unlucky").run().failedWith(1)).contains("exited with status 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void jobsOfTwoLaunchersMeetByAName(String transport, @TempDir Path names) {
        assertThat(List.of("server", "client").stream()
                        .map(role -> CompletableFuture.supplyAsync(
                                () -> Command.job(2, SpawnTest.class, role)
                                        .with("UCX_TLS", transport)
                                        .with("WEFT_NAME_DIRECTORY", names.toString())
                                        .run(),
                                Thread.ofVirtual()::start))
                        .toList())
                .allSatisfy(job -> assertThat(job.join().succeeded().lines()).containsExactly("4", "4"));
    }

    public static void main(String[] arguments) throws InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            String role = arguments[0];
            switch (role) {
                case "parent" ->
                    introduce(
                            role,
                            world.spawn(
                                    List.of(
                                            Spawn.of(1, SpawnTest.class, "first"),
                                            Spawn.of(2, SpawnTest.class, "second")),
                                    world.size() - 1));
                case "unlucky" ->
                    world.spawn(List.of(Spawn.of(1, SpawnTest.class, "failing")), 0)
                            .barrier();
                case "failing" -> System.exit(3);
                case "missing" -> {
                    assertFails(
                            ErrorClass.SPAWN,
                            () -> world.spawn(List.of(Spawn.of(1, List.of("NoSuchProgram.java"))), 0),
                            "NoSuchProgram.java");
                    System.out.println("refused");
                }
                case "server" -> {
                    try (Port port = mpi.openPort()) {
                        if (world.rank() == 0) {
                            mpi.publish("counter", port.name());
                        }
                        count(world.accept(port, 0));
                    }
                }
                case "client" -> count(world.connect(awaitName(mpi), 0));
                default -> introduce(role, mpi.parent().orElseThrow());
            }
        }
    }

    private static String awaitName(Mpi mpi) throws InterruptedException {
        while (true) {
            try {
                return mpi.lookUp("counter");
            } catch (WeftException e) {
                assertThat(e.errorClass()).isEqualTo(ErrorClass.NAME);
                Thread.sleep(20);
            }
        }
    }

    private static void count(Communicator inter) {
        System.out.println(inter.merge(false).allReduce(1, Op.SUM));
        inter.disconnect();
    }

    private static void introduce(String role, Communicator inter) {
        Communicator all = inter.merge(inter.mpi().parent().isPresent());
        List<String> roles = all.allGatherObjects(role + " " + inter.mpi().programNumber());
        if (all.rank() == 0) {
            System.out.println(roles);
        }
        inter.disconnect();
    }
}
