package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlockTest {
    private static final String PLACE = "at io\\.weft\\.faults\\.Scenes\\.receiveBeforeSend\\(Scenes\\.java:\\d+\\)";

    private static String reportOf(int ranks, Mpi.Program program) {
        return Jobs.verdict(ErrorClass.DEADLOCK, ranks, Map.of(), program);
    }

    @Test
    @Timeout(5)
    void aRingOfReceivesIsReportedWithItsCallsItsLineAndItsCycle() {
        assertThat(reportOf(3, Scenes::receiveBeforeSend))
                .startsWith("deadlock")
                .containsPattern("ranks 0-2: in receive " + PLACE)
                .contains(
                        "rank 2: waits for a message from rank 0 with tag 7 on world",
                        "cycle: rank 0 -> rank 1 -> rank 2 -> rank 0");
    }

    @ParameterizedTest
    @CsvSource({"shm, 1", "tcp, 1", "ud, 1", "tcp, 2"})
    void aDeadlockOfProcessesIsReported(String transport, String ranksPerJvm) {
        assertThat(Jobs.scene(4, "receiveBeforeSend", "--ranks-per-jvm", ranksPerJvm)
                        .with("UCX_TLS", transport)
                        .run()
                        .failedWith(1))
                .startsWith("weft: deadlock")
                .containsPattern("ranks 0-3: in receive " + PLACE)
                .contains("cycle: rank 0 -> rank 1 -> rank 2 -> rank 3 -> rank 0");
    }

    @Test
    void aProcessWithNoLauncherGetsTheReportAsAnException() {
        assertThat(Command.java(Scenes.class, "receiveBeforeSend").run().failedWith(1))
                .contains("deadlock", "cycle: rank 0 -> rank 0");
    }

    @Test
    void theThreadsOfTheFlightRecorderAndOfAFinishedChildProcessDoNotHoldBackAReport(@TempDir Path folder) {
        assertThat(Jobs.scene(1, "deadlockAfterAChildProcess", "--timeout", "40", "--trace", folder + "/trace.json")
                        .run()
                        .failedWith(1))
                .startsWith("weft: deadlock");
    }

    @Test
    void ranksInTheSameStateAreOneEntry() {
        String report = reportOf(1280, Scenes::receiveBeforeSend);
        assertThat(report)
                .contains("ranks 0-1279: in receive", "waits for a message from its own rank + 1 with tag 7 on world");
        assertThat(report.lines()).hasSizeLessThan(6);
    }

    @Test
    void messagesThatNearlyFitAreShown() {
        String report = reportOf(3, world -> {
            Communicator other = world.duplicate();
            other.setName("other");
            if (world.rank() == 0) {
                world.send(new int[2], 1, 8);
                other.send(new int[2], 1, 7);
                other.send(new int[2], 1, 9);
            } else if (world.rank() == 2) {
                world.send(new int[1], 1, 7);
            } else {
                Request.awaitAny(world.receiveAsync(new int[2], 0, 7));
            }
        });
        assertThat(report)
                .contains(
                        "rank 1: in awaitAny",
                        "from rank 0 with tag 8 on world (8 bytes): only its tag differs",
                        "with tag 7 on other (8 bytes): only its communicator differs",
                        "from rank 2 with tag 7 on world (4 bytes): only its source differs",
                        "ranks 0, 2: finalized")
                .doesNotContain("tag 9", "cycle");
    }

    @Test
    void everyKindOfWaitIsExplained() {
        assertThat(reportOf(5, world -> {
                    switch (world.rank()) {
                        case 0 -> world.send(new byte[1 << 20], 1, 4);
                        case 1 -> world.probe(Mpi.ANY_SOURCE, 5);
                        case 2 -> world.async(CollectiveOperations::barrier).await();
                        case 3 -> world.agree(1);
                        default -> world.receive(new int[1], 0, Mpi.ANY_TAG);
                    }
                }))
                .contains(
                        "waits for rank 1 to receive its message with tag 4 on world",
                        "rank 1: in probe",
                        "a message from any rank with tag 5",
                        "in barrier on world",
                        "the other ranks to agree on world",
                        "with any tag on world");
    }

    @Test
    void differentCollectivesThatBothWaitAreNamed() {
        assertThat(reportOf(2, world -> {
                    world.barrier();
                    if (world.rank() == 0) {
                        world.gather(Buf.of(new int[1]), Buf.of(new int[2]), 0);
                    } else {
                        world.barrier();
                    }
                }))
                .contains("mismatch: on world, rank 0 called gather with root 0, but rank 1 called barrier");
    }

    @Test
    void threadsThatAllWaitAreDeadlocked() {
        assertThat(Jobs.scene(2, "waitOnTwoThreads").run().failedWith(1))
                .contains("deadlock", "from rank 1 with tag 0", "from rank 1 with tag 1");
    }

    @Test
    void pesThatAllWaitForAStoreAreDeadlocked(@TempDir Path folder) throws IOException {
        String program = Jobs.source(
                folder,
                "var shmem = io.weft.shmem.Shmem.init();",
                "shmem.allocateLongs(1).await(0, io.weft.shmem.Comparison.EQUAL, 1);");
        assertThat(Command.of("bin/oshrun", "-n", "2", program).run().failedWith(1))
                .contains("deadlock", "Faulty.main(Faulty.java:3)", "to change a word of memory");
    }

    @Test
    void anExceptionBehindAClosingBarrierComesOut(@TempDir Path folder) throws IOException {
        String program = Jobs.source(
                folder,
                "try (var shmem = io.weft.shmem.Shmem.init()) { var flag = shmem.allocateLongs(1);",
                "if (shmem.pe() == 1) throw new IllegalStateException(\"the real cause\");",
                "flag.await(0, io.weft.shmem.Comparison.EQUAL, 1); }");
        assertThat(Command.of("bin/oshrun", "-n", "2", program).run().failedWith(1))
                .contains("rank 1 threw java.lang.IllegalStateException: the real cause");
    }

    @Test
    void theBindingsNameTheirOwnCalls(@TempDir Path folder) throws IOException {
        String ompi = Jobs.source(
                folder,
                "MPI.Init(args);",
                "if (MPI.COMM_WORLD.getRank() == 0) MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 7);",
                "MPI.Finalize();");
        assertThat(Command.of("bin/mpirun", "-np", "2", ompi).run().failedWith(1))
                .contains(
                        "deadlock",
                        "rank 0: in recv at Faulty.main(Faulty.java:3)",
                        "with tag 7 on MPI_COMM_WORLD",
                        "rank 1: in Finalize at Faulty.main(Faulty.java:4)");
        String mpj = Jobs.source(
                folder,
                "MPI.Init(args);",
                "MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, 1 - MPI.COMM_WORLD.Rank(), 7);");
        assertThat(Command.of("bin/mpjrun", "-np", "2", mpj).run().failedWith(1))
                .contains("deadlock", "ranks 0-1: in Recv at Faulty.main(Faulty.java:3)");
    }

    @Test
    void aRankThatSleepsOrPollsIsNoDeadlock() {
        AtomicInteger ended = new AtomicInteger();
        Mpi.run(3, world -> {
            Communicator pair = world.split(world.rank() == 2 ? 1 : 0, 0);
            if (world.rank() == 2) {
                for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(4); System.nanoTime() < end; ) {
                    assertThat(world.tryProbe(0, 0)).isEmpty();
                }
            } else {
                Scenes.sleepBeforeBarrier(pair);
            }
            world.barrier();
            ended.incrementAndGet();
        });
        assertThat(ended).hasValue(3);
    }

    @Test
    void aRankWithAThreadThatMayStillSendIsNoDeadlock() {
        assertThat(Jobs.scene(2, "sendFromLateThread").run().failedWith(0)).isEmpty();
    }

    @Test
    void aRankWithAThreadThatWaitsForInputIsNoDeadlock(@TempDir Path folder) throws IOException, InterruptedException {
        try (Command.Running job =
                Jobs.scene(1, "sendOnceFileAppears").in(folder).start()) {

            assertThat(job.nextLine()).isEqualTo("ready");
            Thread.sleep(2500);
            Files.createFile(folder.resolve("input"));
            assertThat(job.finish().failedWith(0)).isEmpty();
        }
    }

    @Test
    void aRankThatHasHandedItsSendToAnExecutorIsNoDeadlock() {
        try (ExecutorService older = Executors.newFixedThreadPool(1)) {
            CompletableFuture.runAsync(() -> {}, older).join();
            List<Executor> executors =
                    List.of(older, ForkJoinPool.commonPool(), Thread.ofVirtual()::start, Thread.ofPlatform()::start);
            // Each job would be reported within two seconds, so they run at once.
            assertThat(executors.stream()
                            .map(executor -> CompletableFuture.supplyAsync(
                                    () -> receiveFromLateTask(executor), Thread.ofPlatform()::start))
                            .toList())
                    .allSatisfy(job -> assertThat(job.join()).containsExactly(7));
        }
    }

    @Test
    void aRankWithAThreadThatWaitsForAChildProcessIsNoDeadlock() {
        int[] got = new int[1];
        Mpi.run(1, world -> {
            Process child = new ProcessBuilder("sleep", "3").start();
            Thread.ofPlatform().start(new FutureTask<>(() -> {
                world.send(new int[] {7 + child.waitFor()}, 0, 0);
                return true;
            }));
            world.receive(got, 0, 0);
        });
        assertThat(got).containsExactly(7);
    }

    private static int[] receiveFromLateTask(Executor executor) {
        int[] got = new int[1];
        Mpi.run(1, world -> {
            executor.execute(() -> {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(3));
                world.send(new int[] {7}, 0, 0);
            });
            world.receive(got, 0, 0);
        });
        return got;
    }

    @Test
    void aThreadThatNeverCallsTurnsTheReportIntoANoticeUnlessCallsAreSerialized() {
        assertThat(Jobs.scene(2, "deadlockBesideATimer")
                        .with("WEFT_THREADS", "serialized")
                        .run()
                        .failedWith(1))
                .startsWith("weft: deadlock");
        assertThat(Jobs.scene(2, "deadlockBesideATimer", "--timeout", "7")
                        .with("WEFT_HOST_TIMEOUT", "500ms")
                        .run()
                        .failedWith(110))
                .contains("the job goes on", "set threads=serialized", "cycle: rank 0 -> rank 1 -> rank 0");
    }

    @Test
    void aRankThatWaitsForWorkOfItsOwnIsNoDeadlock() {
        Mpi.run(2, world -> {
            if (world.rank() == 0) {
                world.requestOf(new CompletableFuture<>().completeOnTimeout(1, 2500, TimeUnit.MILLISECONDS))
                        .await();
            }
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        });
    }
}
