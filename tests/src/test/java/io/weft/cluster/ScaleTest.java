package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three workloads that have broken UCX's datagram transport, 20 ranks to a JVM. They run at a tenth of their ranks and
 * with 5% of faults, unless the properties {@code scale.percent} and {@code scale.faults} say otherwise.
 */
@Tag("extended")
class ScaleTest {
    @ParameterizedTest
    @CsvSource({"split, 1280", "idup, 896", "ordered, 128"})
    @Timeout(600)
    void itPassesOverDatagrams(String workload, int fullRanks) {
        int faults = Integer.getInteger("scale.faults", 5);
        int ranks = Math.max(41, fullRanks * Integer.getInteger("scale.percent", 10) / 100);
        List<String> words = new ArrayList<>(List.of("-np", Integer.toString(ranks), "--ranks-per-jvm", "20"));
        if (ranks < fullRanks) {
            words.add("-J=" + Command.QUICK_START);
        }
        words.addAll(List.of("-x", "UCX_TLS=ud", "-x", "WEFT_UD_FAULTS_PERCENT=" + faults));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Workloads.class.getName(), workload));
        assertThat(Command.of("bin/mpirun", words).run().succeeded().lines())
                .containsExactly(workload + " passed on " + ranks);
    }
}
