package io.weft.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import io.weft.testing.OverTransports;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank costs. Each figure is a count that the JVM or the kernel keeps, and none is a time on the clock. */
@EnabledOnOs(OS.LINUX)
@Tag("extended")
class FootprintTest {
    private static final int BATCH = 10;
    private static final int BATCHES = 201;

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    /**
     * Prints the median of what a batch of calls has allocated. The first batches connect, and a waiting rank's check of its peers allocates
     * ten times a second, so batches are short.
     */
    public static final class Allocating {
        public static void main(String[] args) throws Exception {
            if (args[0].equals("mpi")) {
                MPI.Init(args);
                Intracomm world = MPI.COMM_WORLD;
                int other = 1 - world.getRank();
                measure((data, result) -> {
                    if (other == 1) {
                        world.send(data, data.length, MPI.DOUBLE, other, 0);
                    } else {
                        world.recv(result, result.length, MPI.DOUBLE, other, 0);
                    }
                    world.allReduce(data, result, data.length, MPI.DOUBLE, MPI.SUM);
                });
                MPI.Finalize();
                return;
            }
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                measure((data, result) -> {
                    if (world.rank() == 0) {
                        world.send(data, 1, 0);
                    } else {
                        world.receive(result, 0, 0);
                    }
                    world.allReduce(result, Op.MAX);
                });
            }
        }

        private interface Calls {
            void make(double[] data, double[] result) throws Exception;
        }

        private static void measure(Calls calls) throws Exception {
            for (int count : new int[] {1, 4096, 40_000}) {
                double[] data = new double[count];
                double[] result = new double[count];
                long[] allocated = new long[BATCHES];
                for (int batch = 0; batch < BATCHES; batch++) {
                    long before = THREADS.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < BATCH; i++) {
                        calls.make(data, result);
                    }
                    allocated[batch] = THREADS.getCurrentThreadAllocatedBytes() - before;
                }
                Arrays.sort(allocated);
                System.out.println(allocated[BATCHES / 2]);
            }
        }
    }

    /** Rank 0 keeps the others waiting. They print their share of a core in percent, and their memory in MiB. */
    public static final class Idling {
        public static void main(String[] args) throws IOException, InterruptedException {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                world.allToAll(Buf.of(new double[400_000]));
                world.allReduce(new double[100_000], Op.SUM);
                // Longer than a rank waits before it first tells the job monitor, which loads classes.
                idle(world, 2);
                Duration before =
                        ProcessHandle.current().info().totalCpuDuration().orElseThrow();
                // Long enough that compiling the wait, which happens once, is a small part.
                idle(world, 10);
                Duration used = ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .minus(before);
                String peak =
                        Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+) kB.*", "$1");
                System.out.println(used.toMillis() / 100.0 + " " + Long.parseLong(peak) / 1024);
            }
        }

        private static void idle(Communicator world, int seconds) throws InterruptedException {
            if (world.rank() == 0) {
                Thread.sleep(Duration.ofSeconds(seconds));
            }
            world.barrier();
        }
    }

    @ParameterizedTest
    @CsvSource({"native, sm, 0", "native, tcp, 0", "mpi, sm, 48"})
    void warmBlockingCallsAllocateNothingButAMutableStatus(String api, String transport, long statusBytes) {
        assertThat(Command.job(2, Allocating.class, api)
                        .optimized()
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded()
                        .lines())
                .hasSize(6)
                .allSatisfy(bytes -> assertThat(Long.parseLong(bytes)).isLessThanOrEqualTo(BATCH * statusBytes));
    }

    @ParameterizedTest
    @OverTransports("sm")
    void anIdleRankUsesUnder2PercentOfACoreAndUnder100MiB(String transport) {
        assertThat(Command.job(4, Idling.class)
                        .optimized()
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded()
                        .lines())
                .hasSize(4)
                .allSatisfy(line -> {
                    String[] figures = line.split(" ", 2);
                    assertThat(Double.parseDouble(figures[0])).isLessThan(2);
                    assertThat(Integer.parseInt(figures[1])).isLessThan(100);
                });
    }
}
