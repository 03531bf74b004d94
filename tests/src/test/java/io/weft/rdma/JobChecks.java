package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.Endpoint;
import io.weft.messaging.RegisteredMemory;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.Command;
import io.weft.testing.Data;
import io.weft.testing.Outcome;
import io.weft.testing.OverTransports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of MPI and OpenSHMEM. */
class JobChecks extends Guest {
    @ParameterizedTest
    @OverTransports({"rc", "ud_verbs"})
    void aJobOfProcessesRuns(String transport) {
        Command job = Command.job(2, Founding.class, ADDRESS.getHostAddress())
                .with("UCX_TLS", transport)
                .with("UCX_LOG_LEVEL", "info")
                .with("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        Counters counted = Counters.during(() -> {
            Outcome outcome = job.run();
            assertThat(outcome.succeeded()).isEqualTo("passed\n");
            assertThat(outcome.errors())
                    .contains("reaches rank 1 by " + transport)
                    .doesNotContain("by tcp", "by shm");
        });
        assertThat(counted.messages()).isGreaterThan(20);
    }

    @ParameterizedTest
    @CsvSource({"tls, all", "tls, ^ib", "net_devices, ^rxe0:1", "tls, rc"})
    void aSmallWindowWorksWhateverPolicyRulesOut(String setting, String value) {
        Map<String, String> settings = new HashMap<>(Map.of("tls", "rc,tcp", "log_level", "error"));
        settings.put(setting, value);
        Mpi.run(2, settings, Founding::smallWindow);
    }

    @Test
    void ranksThatAllCallEachOtherAtOnceMakeOnePairEach() {

        assertThat(pairsAfterAllToAll(Map.of("tls", "ib")))
                .as("one for wiring and three for peers")
                .isEqualTo(4 * (1 + 3));
    }

    @Test
    void aLargeJobHasOneQueuePairForEachRank() {

        assertThat(pairsAfterAllToAll(Map.of("tls", "ib", "rc_max_peers", "2"))).isEqualTo(4);
    }

    private long pairsAfterAllToAll(Map<String, String> settings) {
        AtomicLong pairs = new AtomicLong();
        Mpi.run(4, settings, world -> {
            IntStream.range(0, 4).forEach(rank -> world.send(new int[] {world.rank()}, rank, 0));
            IntStream.range(0, 4)
                    .forEach(rank -> assertThat(world.receiveInts(rank, 0)).containsExactly(rank));
            world.barrier();
            pairs.accumulateAndGet(world.rank() == 0 ? pairs() : 0, Math::max);
            world.barrier();
        });
        return pairs.get();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theAccessesOfAWindowAreTheDevices(boolean allocated) {
        Mpi.run(2, Map.of("tls", "rc", "atomic_mode", "device"), world -> {
            try (Window window = allocated
                    ? Window.allocate(world, MIB, 8)
                    : Window.create(world, Buf.of(ByteBuffer.allocateDirect(MIB)), 8)) {
                assertDevicesWork(world, () -> {
                    window.lock(1, LockMode.EXCLUSIVE);
                    window.put(Buf.of(Data.bytes(1, MIB)), Target.at(1, 0));
                    window.flush(1);
                    byte[] got = new byte[MIB];
                    window.get(Buf.of(got), Target.at(1, 0));
                    window.flush(1);
                    Data.assertSame("the get", got, Data.bytes(1, MIB));
                    long first = window.getAndUpdate(Target.at(1, 0), Op.SUM, 1);
                    LongStream.range(1, 50)
                            .forEach(i -> assertThat(window.getAndUpdate(Target.at(1, 0), Op.SUM, 1))
                                    .isEqualTo(first + i));
                    window.unlock(1);
                });
            }
        });
    }

    @Test
    void theAccessesOfOpenShmemAreTheDevices() {
        Mpi.run(2, Map.of("tls", "rc", "atomic_mode", "device"), world -> {
            try (Shmem shmem = Shmem.init(world);
                    SymmetricLongs words = shmem.allocateLongs(MIB / 8)) {
                assertDevicesWork(world, () -> {
                    long[] sent = Data.longs(1, MIB / 8);
                    words.put(Buf.of(sent), 0, 1);
                    shmem.quiet();
                    long[] got = new long[sent.length];
                    words.get(Buf.of(got), 0, 1);
                    Data.assertSame("the get", got, sent);
                    LongStream.range(0, 50)
                            .forEach(i -> assertThat(words.getAndAdd(0, 1, 1)).isEqualTo(sent[0] + i));
                });
            }
        });
    }

    /** Served by the target, the put, the get and the atomics would each take 64 messages or more. */
    private static void assertDevicesWork(Communicator world, Runnable accesses) {
        if (world.rank() == 0) {
            Counters counted = Counters.during(accesses);
            assertThat(counted.packets()).isGreaterThan(2 * MIB / Counters.MTU);
            assertThat(counted.messages()).isLessThan(64);
        }
        world.barrier();
    }

    /** Root may pin any amount unless it gives up that right. */
    @Test
    void aLowMemlockLimitIsNamedAndTheDataArrivesAllTheSame() {
        Outcome outcome = Command.of(
                        "/usr/bin/setpriv",
                        "--bounding-set=-ipc_lock",
                        System.getProperty("java.home") + "/bin/java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Dproject.root=" + Command.ROOT,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Pinched.class.getName())
                .run();
        assertThat(outcome.succeeded().lines()).containsExactly("tcp", "rc");
        assertThat(outcome.errors())
                .contains(
                        "rc is absent (rxe0:1: ibv_reg_mr failed",
                        "ulimit -l",
                        "rc copies a message whose buffer it cannot register",
                        "rc serves memory by messages");
    }

    /** Has too little for the transport, and then enough only for that. */
    public static final class Pinched extends Guest {
        public static void main(String[] args) {
            new Pinched().moveData(64 * 1024);
            new Pinched().moveData(7 * MIB);
        }

        private void moveData(long limit) {
            Command.of(
                            "/usr/bin/prlimit",
                            "--memlock=" + limit + ":",
                            "--pid=" + ProcessHandle.current().pid())
                    .run()
                    .succeeded();
            try (workers) {
                Endpoint endpoint = connect("tls", "rc,tcp");
                MemorySegment data = filled(Arena.ofAuto(), 1, 2 * MIB);
                pass(endpoint, data, Arena.ofAuto().allocate(2 * MIB));
                RegisteredMemory memory = server.allocate(2 * MIB);
                endpoint.remoteMemory(memory.key()).put(Buf.of(data), 0).await();
                assertThat(memory.segment().mismatch(data)).isEqualTo(-1);
                System.out.println(endpoint.transport());
            }
        }
    }
}
