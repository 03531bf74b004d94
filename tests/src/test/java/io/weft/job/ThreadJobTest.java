package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadJobTest {
    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp"})
    void theFirstFailureEndsRanksThatWait(String transport) {
        IOException own = new IOException("no input");
        assertThatThrownBy(() -> Mpi.run(4, Map.of("tls", transport), world -> {
                    world.barrier();
                    switch (world.rank()) {
                        case 0 -> world.barrier();
                        case 1 -> world.receiveInts(2, 0);
                        case 2 -> throw own;
                        default -> Thread.sleep(Duration.ofHours(1));
                    }
                }))
                .isInstanceOfSatisfying(
                        RankFailedException.class,
                        failure -> assertThat(failure.rank()).isEqualTo(2))
                .cause()
                .isSameAs(own);
    }

    @Test
    void anAbortNamesItsRankAndStatus() {
        assertFails(
                ErrorClass.ABORTED,
                () -> Mpi.run(3, world -> {
                    if (world.rank() == 1) {
                        world.abort(7);
                    }
                    world.barrier();
                }),
                "rank 1 aborted the job with status 7");
    }

    @Test
    void aJobHasAtLeastOneRank() {
        assertFails(ErrorClass.ARGUMENT, () -> Mpi.run(0, Communicator::barrier), "not 0");
    }

    @MpiTest(
            ranks = 3,
            settings = {"tls=tcp", "ip_address=::1"})
    void ranksMeetOverIpv6(Communicator world) {
        assertThat(world.allGatherObjects(world.rank())).containsExactly(0, 1, 2);
    }

    @MpiTest(ranks = 300)
    void hundredsOfRanksFitInOneJvm(Communicator world) {
        assertThat(world.allReduce(world.rank(), Op.SUM)).isEqualTo(300 * 299 / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp"})
    void aLongSendToARankThatHasLeftFails(String transport) {
        Mpi.run(2, Map.of("tls", transport), world -> {
            world.barrier();
            if (world.rank() == 0) {
                assertFails(ErrorClass.PEER_FAILED, () -> world.send(new byte[1 << 20], 1, 0), "rank 1");
            }
        });
    }

    @Test
    void aProcessThatNoLauncherStartedIsAJobOfOne() {
        Communicator world;
        try (Mpi mpi = Mpi.init()) {
            world = mpi.world();
            assertThat(world.size()).isOne();
            assertThat(mpi.self().allReduce(5, Op.SUM)).isEqualTo(5);
        }
        assertFails(ErrorClass.STATE, world::barrier, "Weft is closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp", "ud"})
    void aReceiveFromAKnownRankThatHasClosedFails(String transport) {
        Mpi.run(2, Map.of("tls", transport), world -> {
            world.sendReceive(Buf.EMPTY, 1 - world.rank(), 0, Buf.EMPTY, 1 - world.rank(), 0);
            if (world.rank() == 0) {
                Failures.assertFails(
                        ErrorClass.PEER_FAILED, () -> world.receive(Buf.EMPTY, 1, 0), "rank 1 has finished");
            }
        });
    }

    @Test
    void theEndOfABurstOverTcpLeavesThoughItsSenderMakesNoMoreCalls() {
        int messages = 50;
        CyclicBarrier received = new CyclicBarrier(2);
        Mpi.run(2, Map.of("tls", "tcp"), world -> {
            int[] number = new int[1];
            for (int round = 0; round < 500; round++) {
                for (int message = 0; message < messages; message++) {
                    if (world.rank() == 0) {
                        number[0] = message;
                        world.send(number, 1, 0);
                    } else {
                        world.receive(number, 0, 0);
                        assertThat(number[0]).isEqualTo(message);
                    }
                }
                received.await();
            }
        });
    }
}
