package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Agreement;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.Similarity;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private static final Map<String, String> TOLERANT = Map.of("ft", "ulfm");

    private static void crashIf(boolean doomed, Communicator world) {
        if (doomed) {
            world.mpi().crash();
        }
    }

    @Test
    void everyCallThatWaitsForADeadRankThrows() {
        AtomicInteger survivors = new AtomicInteger();
        Mpi.run(7, TOLERANT, world -> {
            world.barrier();
            crashIf(world.rank() == 6, world);
            assertFails(
                    ErrorClass.PEER_FAILED,
                    () -> {
                        switch (world.rank()) {
                            case 0 -> world.receive(new int[1], 6, 0);
                            case 1 -> world.send(new byte[1 << 20], 6, 0);
                            case 2 -> world.probe(6, 0);
                            case 3 -> world.receive(new int[1], Mpi.ANY_SOURCE, 0);
                            case 4 -> world.allReduce(1, Op.SUM);
                            default ->
                                world.async(CollectiveOperations::barrier).await();
                        }
                    },
                    "rank 6 has died");
            assertThat(world.failedRanks().compare(world.group().include(6))).isEqualTo(Similarity.IDENTICAL);
            assertFails(ErrorClass.PEER_FAILED, world::barrier, "rank 6 has died");
            Communicator alive = world.shrink();
            assertThat(alive.allGatherObjects(world.rank())).containsExactly(0, 1, 2, 3, 4, 5);
            survivors.incrementAndGet();
        });
        assertThat(survivors).hasValue(6);
    }

    @Test
    void aReceiveFromAnyRankGoesOnOnceTheDeathIsAcknowledged() {
        Mpi.run(3, TOLERANT, world -> {
            crashIf(world.rank() == 2, world);
            if (world.rank() == 1) {
                world.receive(new int[0], 0, 0);
                world.send(new int[] {42}, 0, 1);
                return;
            }
            int[] value = new int[1];
            Request receive = world.receiveAsync(value, Mpi.ANY_SOURCE, 1);
            assertFails(ErrorClass.PEER_FAILED_PENDING, receive::await, "acknowledge");
            assertThat(receive.isActive()).isTrue();
            assertThat(world.acknowledgeFailures(0)).isZero();
            assertThat(world.acknowledgeFailures(3)).isOne();
            world.send(new int[0], 1, 0);
            assertThat(receive.await().source()).isOne();
            assertThat(value).containsExactly(42);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"serialized", "multiple"})
    void aRevocationEndsTheCallsOfAllRanksOnThatCommunicatorAlone(String threads) {
        Mpi.run(5, Map.of("ft", "ulfm", "threads", threads), world -> {
            Communicator doomed = world.duplicate();
            world.barrier();
            assertFails(
                    ErrorClass.REVOKED,
                    () -> {
                        switch (world.rank()) {
                            case 0 -> {
                                doomed.revoke();
                                doomed.send(new int[1], 1, 0);
                            }
                            case 1 -> doomed.receive(new int[1], 2, 0);
                            case 2 -> doomed.send(new byte[1 << 20], 3, 0);
                            case 3 -> doomed.probe(4, 0);
                            default -> doomed.barrier();
                        }
                    },
                    "revoked");
            assertThat(doomed.isRevoked()).isTrue();
            assertThat(doomed.shrink().allReduce(1, Op.SUM)).isEqualTo(5);
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(5);
        });
    }

    @Test
    void survivorsAgreeOnTheFlagsAndOnWhetherADeathIsNew() {
        Mpi.run(4, TOLERANT, world -> {
            assertThat(world.agree(~(1 << world.rank()))).isEqualTo(new Agreement(~0b1111, false));
            crashIf(world.rank() == 0, world);
            assertThat(world.agree(~(1 << world.rank()))).isEqualTo(new Agreement(~0b1110, true));
            world.acknowledgeFailures(world.rank() == 1 ? 0 : 1);
            assertThat(world.agree(1).hasNewFailures()).isTrue();
            world.acknowledgeFailures(1);
            assertThat(world.agreeAsync(1).result()).isEqualTo(new Agreement(1, false));
        });
    }

    @Test
    void anIntercommunicatorShrinksAndAgreesAcrossItsGroups() {
        Mpi.run(5, TOLERANT, world -> {
            int side = world.rank() % 2;
            Communicator both = world.split(side, 0).link(0, world, 1 - side, 0);
            world.agree(0);
            crashIf(world.rank() == 2, world);
            assertThat(both.agree(side + 1).flags()).isEqualTo(2 - side);
            Communicator alive = both.shrink();
            assertThat(List.of(alive.size(), alive.remoteSize())).containsExactly(2, 2);
            alive.barrier();
        });
    }

    @Test
    void aRankThatPollsLearnsOfADeathAtOnce() {
        Mpi.run(2, TOLERANT, world -> {
            Request receive = world.receiveAsync(new int[1], 1, 0);
            Request exchange =
                    world.sendReceiveAsync(Buf.EMPTY, Mpi.PROC_NULL, 0, Buf.of(new int[1]), Mpi.ANY_SOURCE, 1);
            PersistentRequest prepared = world.prepare(all -> all.broadcast(Buf.of(new int[1]), 0));
            world.agree(0);
            crashIf(world.rank() == 1, world);
            world.agree(0);
            assertFails(ErrorClass.PEER_FAILED, receive::test, "rank 1 has died");
            assertFails(ErrorClass.PEER_FAILED, exchange::await, "rank 1 has died");
            assertFails(ErrorClass.PEER_FAILED, prepared::start, "rank 1 has died");
            world.send(new int[1], 0, 1);
            assertThat(world.tryProbe(0, 1)).isPresent();
        });
    }

    @Test
    void aClaimedMessageCannotBeReceivedOnceRevoked() {
        Mpi.run(1, TOLERANT, world -> {
            Request send = world.sendAsync(new byte[1 << 20], 0, 0);
            ClaimedMessage message = world.claim(0, 0);
            world.revoke();
            assertFails(ErrorClass.REVOKED, send::await, "revoked");
            assertFails(ErrorClass.REVOKED, () -> message.receive(Buf.of(new byte[1 << 20])), "revoked");
        });
    }

    @Test
    void aRevokeEndsWaitsInAJobThatToleratesNoDeath() {
        Mpi.run(4, world -> {
            Communicator copy = world.duplicate();
            world.barrier();
            switch (world.rank()) {
                case 0 -> copy.revoke();
                case 1 -> assertFails(ErrorClass.REVOKED, () -> copy.receive(new int[1], 0, 0), "revoked");
                case 2 -> assertFails(ErrorClass.REVOKED, () -> copy.receive(new int[1], Mpi.ANY_SOURCE, 0), "revoked");
                default -> assertFails(ErrorClass.REVOKED, copy::barrier, "revoked");
            }
            assertThat(copy.shrink().allReduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @Test
    void aCrashEndsAJobThatDoesNotTolerateIt() {
        assertThatThrownBy(() -> Mpi.run(2, world -> {
                    crashIf(world.rank() == 1, world);
                    world.barrier();
                }))
                .hasMessageContaining("rank 1 has crashed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ud"})
    void aKilledProcessIsNoticedWithinASecondAndAStoppedOneIsNotDead(String transport) throws Exception {
        try (Command.Running job = Jobs.scene(3, "outliveLastRank", "--with-ft", "ulfm")
                .with("UCX_TLS", transport)
                .with("WEFT_HOST_TIMEOUT", "1s")
                .start()) {
            String victim = job.nextLine();
            Command.of("/bin/sh", "-c", "kill -STOP " + victim).run().succeeded();
            Thread.sleep(2000);
            long killed = System.currentTimeMillis();
            ProcessHandle.of(Long.parseLong(victim)).orElseThrow().destroyForcibly();
            Outcome outcome = job.finish();
            assertThat(outcome.succeeded().lines().map(Long::valueOf))
                    .hasSize(2)
                    .allMatch(time -> time >= killed && time < killed + 1000);
            assertThat(outcome.errors())
                    .isEqualTo("weft: rank 2 was killed by SIGKILL (status 137); the job goes on\n");
        }
    }

    @Test
    void aJobWithNoRankLeftFails() {
        assertThat(Command.of("bin/mpirun", "--with-ft", "ulfm", "-np", "2", "sh", "-c", "exit 3")
                        .run()
                        .failedWith(3))
                .contains("no rank is left");
    }

    @Test
    void theTaskFarmGetsTheRightAnswerWhileWorkersDie() throws IOException {
        try (Command.Running job = Command.of(
                        "bin/mpirun",
                        "--with-ft",
                        "ulfm",
                        "-np",
                        "5",
                        Command.ROOT + "/examples/TaskFarm.java",
                        "10000000",
                        "1",
                        "2")
                .start()) {
            String line = job.nextLine();
            while (!line.startsWith("rank 3 is process ")) {
                line = job.nextLine();
            }
            ProcessHandle.of(Long.parseLong(line.split(" ", -1)[4]))
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(job.finish().succeeded()).contains("664579 primes below 10000000; workers lost: 3");
        }
    }

    @Test
    void theFacesRecoverToo(@TempDir Path folder) throws IOException {
        String ompi = Jobs.source(
                folder,
                "MPI.Init(args); Intracomm world = MPI.COMM_WORLD; world.setErrhandler(MPI.ERRORS_RETURN); int[] flag = {3};",
                "if (world.getRank() == 1) Runtime.getRuntime().halt(9);",
                "try { world.agree(flag); } catch (MPIException e) { flag[0] += e.getErrorClass() == MPI.ERR_PROC_FAILED ? 10 : 0; }",
                "world.revoke();",
                "System.out.println(flag[0] + \" \" + world.getFailed().getSize() + world.ackFailed(9) + world.isRevoked() + world.shrink().getSize());",
                "MPI.Finalize();");
        assertThat(Command.of("bin/mpirun", "--with-ft", "ulfm", "-np", "3", ompi)
                        .run()
                        .succeeded())
                .isEqualTo("13 11true2\n".repeat(2));
        String mpj = Jobs.source(
                folder,
                "MPI.Init(args); Intracomm world = MPI.COMM_WORLD;",
                "if (world.Rank() == 1) Runtime.getRuntime().halt(9);",
                "boolean whole = world.Agree(new int[1]); world.Revoke();",
                "System.out.println(whole + \" \" + world.Get_failed().Size() + world.Ack_failed(9) + world.Is_revoked() + world.Shrink().Size());",
                "MPI.Finalize();");
        assertThat(Command.of("bin/mpjrun", "-np", "3", mpj)
                        .with("WEFT_FT", "ulfm")
                        .run()
                        .succeeded())
                .isEqualTo("false 11true2\n".repeat(2));
    }
}
