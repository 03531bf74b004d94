package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.SharedKey;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.window.Window;
import io.weft.testing.Command;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that {@link Mpi#join} makes of processes. */
public class JoinProcessesTest {
    private final List<Command.Running> ranks = new ArrayList<>();

    private void start(String scene, int size, Map<String, String> variables) {
        start(scene, "127.0.0.1", size, variables);
    }

    private void start(String scene, String host, int size, Map<String, String> variables) {
        String port = Integer.toString(JoinTest.freeAddress().getPort());
        for (int rank = 0; rank < size; rank++) {
            Command command = Command.java(JoinProcessesTest.class, scene, host, port, "" + rank, "" + size)
                    .with("JDK_JAVA_OPTIONS", Command.QUICK_START);
            variables.forEach(command::with);
            ranks.add(command.start());
        }
    }

    @AfterEach
    void endAll() {
        ranks.forEach(Command.Running::close);
    }

    @ParameterizedTest
    @CsvSource({"0, shm", "2, tcp"})
    void survivorsOfAKilledRankShrinkAndGoOn(int victim, String transport) throws IOException {
        start("survive", 3, Map.of("WEFT_TLS", transport));
        for (Command.Running rank : ranks) {
            assertThat(rank.nextLine()).isEqualTo("running");
        }
        ranks.get(victim).close();
        IntStream.range(0, 3)
                .filter(rank -> rank != victim)
                .forEach(rank -> assertThat(ranks.get(rank).finish().succeeded())
                        .isEqualTo("2 survivors, sum " + (3 - victim) + "\n"));
    }

    @Test
    void aPauseOfRankZeroIsNoDeathAndADeadlockIsReported() throws IOException {
        start("pause", 2, Map.of("WEFT_HOST_TIMEOUT", "1s", "WEFT_LOG_LEVEL", "info"));
        assertThat(ranks.getFirst().nextLine()).isEqualTo("running");
        Command.shell(
                        "kill -STOP $1; sleep 3; kill -CONT $1",
                        "" + ranks.getFirst().handle().pid())
                .run()
                .succeeded();
        for (Command.Running rank : ranks) {
            var outcome = rank.finish();
            assertThat(outcome.succeeded()).endsWith("reported\n");
            assertThat(outcome.errors()).contains(" by shm");
        }
    }

    @Test
    void rankZeroWaitsForItsOwnName(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
        String options = Command.QUICK_START + " -Djdk.net.hosts.file=" + hosts;
        start("late", "trainer-0", 1, Map.of("JDK_JAVA_OPTIONS", options));
        assertThat(ranks.getFirst().nextLine()).isEqualTo("unknown");
        Files.writeString(hosts, "127.0.0.1 trainer-0\n", StandardOpenOption.APPEND);
        assertThat(ranks.getFirst().finish().succeeded()).isEqualTo("joined\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "tcp", "udp"})
    void jobsInTurnLeaveNoThreadDescriptorOrMapping(String transport, @TempDir Path folder) {
        int jobs = Integer.getInteger("join.jobs", 20);
        start("repeat:" + jobs, 2, Map.of("WEFT_TLS", transport, "FILE", folder + "/file"));
        ranks.forEach(rank -> assertThat(rank.finish().succeeded()).isEqualTo(jobs + " jobs\n"));
    }

    /** Takes the scene, rank 0's host and port, the rank and the size. */
    public static void main(String[] args) throws Exception {
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        InetSocketAddress address = new InetSocketAddress(args[1], Integer.parseInt(args[2]));
        int rank = Integer.parseInt(args[3]);
        int size = Integer.parseInt(args[4]);
        SharedKey key = SharedKey.of(new byte[16]);
        if (args[0].startsWith("repeat:")) {
            repeat(Integer.parseInt(args[0].substring("repeat:".length())), () -> {
                try (Mpi mpi = Mpi.join(address, rank, size, key)) {
                    assertThat(mpi.world().allReduce(rank, Op.SUM)).isOne();
                    // Closing Weft frees what the program has left open.
                    Window _ = Window.allocate(mpi.world(), 64, 1);
                    writeWithFuture(mpi.world());
                }
            });
            return;
        }
        if (args[0].equals("late")) {
            assertFails(
                    ErrorClass.TIMED_OUT,
                    () -> Mpi.join(address, rank, size, key, Duration.ofMillis(1), Map.of()),
                    "the name of its host is unknown");
            System.out.println("unknown");
            Mpi.join(address, rank, size, key).close();
            System.out.println("joined");
            return;
        }
        try (Mpi mpi = Mpi.join(address, rank, size, key)) {
            if (args[0].equals("survive")) {
                survive(mpi.world());
            } else {
                pause(mpi.world());
            }
        }
    }

    /** Starts the threads of a file and of futures, and leaves the file open. */
    private static void writeWithFuture(Communicator world) {
        ParallelFile file = ParallelFile.open(world, Path.of(System.getenv("FILE")), FileMode.WRITE, FileMode.CREATE);
        file.writeAsync(Buf.of(new int[1]), Place.at(4L * world.rank()))
                .future()
                .join();
        world.async(all -> all.barrier()).future().join();
    }

    /** Reduces until a rank dies, and once more among the survivors. */
    public static void survive(Communicator world) {
        try {
            world.barrier();
            System.out.println("running");
            while (true) {
                world.allReduce(1, Op.SUM);
            }
        } catch (WeftException e) {
            assertThat(e.errorClass()).isIn(ErrorClass.PEER_FAILED, ErrorClass.REVOKED);
            world.revoke();
        }
        Communicator rest = world.shrink();
        System.out.println(rest.size() + " survivors, sum " + rest.allReduce(world.rank(), Op.SUM));
    }

    private static void pause(Communicator world) throws InterruptedException {
        world.barrier();
        System.out.println("running");
        Thread.sleep(Duration.ofSeconds(1));
        assertThat(world.agree(1).flags()).isOne();
        assertThat(world.failedRanks().size()).isZero();
        assertFails(ErrorClass.DEADLOCK, () -> world.receive(new int[1], 1 - world.rank(), 0), "deadlock");
        System.out.println("reported");
    }

    private static void repeat(int jobs, Runnable job) throws IOException {
        job.run();
        int descriptors = new File("/proc/self/fd").list().length;
        for (int done = 1; done < jobs; done++) {
            job.run();
            assertThat(Thread.getAllStackTraces().keySet())
                    .extracting(Thread::getName)
                    .noneMatch(name -> name.startsWith("weft"));
            assertThat(new File("/proc/self/fd").list().length).isLessThanOrEqualTo(descriptors);
        }
        assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).noneMatch(line -> line.contains("/weft-"));
        System.out.println(jobs + " jobs");
    }
}
