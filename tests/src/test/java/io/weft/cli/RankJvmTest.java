package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import io.weft.mpi.Mpi;
import io.weft.mpi.Spawn;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The heap and the cache of a rank's JVM, and ranks that share one. */
class RankJvmTest {
    private static final long MEMORY =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();

    private static final long LARGEST_DEFAULT_HEAP = 30L << 30;

    /** Prints the limit of its heap. With an argument it prints nothing, and spawns three ranks that do. */
    public static final class HeapLimit {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                if (args.length > 0) {
                    mpi.world().spawn(List.of(Spawn.of(3, HeapLimit.class)), 0).barrier();
                    return;
                }
                System.out.println(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .getVMOption("MaxHeapSize")
                        .getValue());
                mpi.parent().ifPresent(parent -> parent.barrier());
            }
        }
    }

    /** Rank 0 exits through a method reference, and rank 1 prints after that. */
    public static final class EarlyExit {
        public static void main(String[] args) throws InterruptedException {
            int rank;
            try (Mpi mpi = Mpi.init()) {
                rank = mpi.world().rank();
                mpi.world().barrier();
            }
            IntConsumer exit = System::exit;
            if (rank == 0) {
                exit.accept(0);
            }
            Thread.sleep(500);
            System.out.println("rank " + rank + " worked on");
        }
    }

    @Test
    void anExitThroughAMethodReferenceEndsOnlyItsOwnRank() {
        assertThat(Command.of("bin/mpirun", "-np", "2", "--ranks-per-jvm", "2", "java", EarlyExit.class.getName())
                        .with("CLASSPATH", System.getProperty("java.class.path"))
                        .run()
                        .succeeded())
                .isEqualTo("rank 1 worked on\n");
    }

    private static Outcome run(String words, String... arguments) {
        List<String> all = new ArrayList<>(List.of(words.split(" +", -1)));
        all.add(HeapLimit.class.getName());
        all.addAll(List.of(arguments));
        return Command.of("bin/mpirun", all)
                .with("CLASSPATH", System.getProperty("java.class.path"))
                .run();
    }

    private static void assertHeaps(Outcome outcome, int ranks, long bytes) {
        assertThat(outcome.succeeded().lines().map(Long::valueOf))
                .hasSize(ranks)
                .allSatisfy(heap -> assertThat(heap).isCloseTo(bytes, withinPercentage(10)));
    }

    @ParameterizedTest
    @CsvSource({
        "-np 3 java, 3, 6",
        "-np 6 --ranks-per-jvm 2 java, 6, 6",
        "-np 3 env java --enable-native-access=ALL-UNNAMED, 3, 6"
    })
    void theHeapsOfAHostShareHalfOfItsMemory(String words, int ranks, int parts) {
        Outcome outcome = run(words);
        long share = MEMORY / parts;
        assertHeaps(outcome, ranks, words.contains("env") ? share : Math.min(share, LARGEST_DEFAULT_HEAP));
        assertThat(outcome.errors()).isEmpty();
    }

    @Test
    void aSpawnedJobCountsTheRanksOfItsParent() {
        assertHeaps(run("-np 1 java", "spawn"), 3, Math.min(MEMORY / 8, LARGEST_DEFAULT_HEAP));
    }

    @Test
    void aSizeThatTheUserChoseWins() {
        assertHeaps(run("-np 3 env java -Xmx200m"), 3, 200 << 20);
        assertHeaps(run("-np 3 -x JAVA_TOOL_OPTIONS=-XX:MaxRAMPercentage=40 java"), 3, MEMORY * 2 / 5);
    }

    @Test
    void theCacheHoldsNoMachineCode() {
        assertThat(run("-np 1 java -Xlog:aot+codecache+init").succeeded())
                .doesNotContain("AOT code entries", "AOTCache is not specified");
    }
}
