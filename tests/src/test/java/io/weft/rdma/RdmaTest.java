package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.junit.MpiTransports;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the other classes of this package in the guest, and tries a machine that has the libraries and no device. */
@Tag("extended")
class RdmaTest {
    private static final boolean WHOLE = "whole".equals(System.getProperty("rdma.suite"));
    private static final String SUITE = "io.weft.suite.";
    private static final String LIBRARY = "io.weft.library.";

    /** What CI has time for: most checks of this package, and two tests of the suite. */
    private static final List<String> SHORT_FORM = List.of(
            "--select-method=" + SUITE + "PointToPointTest#aMessageOfAnySizeArrivesWhole(io.weft.mpi.Communicator)",
            "--select-method=" + SUITE + "PointToPointTest#aRankThatHasFallenAsleepIsWoken(io.weft.mpi.Communicator)",
            "--exclude-methodname=.*(aJobOfProcesses|aDeadPeer|aLargeJob|aLowMemlock|ranksThatAllCall|Outlives).*");

    private static void requireInstalled(String... files) {
        assumeTrue(
                Stream.of(files).allMatch(file -> Files.exists(Path.of(file))), "needs what testbeds/install installs");
    }

    @ParameterizedTest
    @CsvSource({"libibverbs.so.1, libibverbs found no device", "libnone.so, libnone.so cannot be loaded"})
    void withoutADeviceOrALibraryAJobRunsOnWhatIsLeftAndSaysWhy(String library, String reason) {
        requireInstalled("/usr/include/infiniband/verbs.h");
        assumeTrue(Files.notExists(Path.of("/dev/infiniband")), "needs a machine without RDMA");
        Outcome outcome = Command.job(2, Founding.class, "127.0.0.1")
                .with("UCX_TLS", "rc,tcp")
                .with("WEFT_VERBS_LIBRARY", library)
                .with("WEFT_RDMA_DEVICES", "all")
                .with("OMPI_MCA_btl_openib_allow_ib", "0")
                .run();
        assertThat(outcome.succeeded()).isEqualTo("passed\n");
        assertThat(outcome.errors().lines())
                .singleElement()
                .asString()
                .contains("the job runs on local, tcp, since rc is absent (" + reason);
    }

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void theChecksPassOnSoftRoce(@TempDir Path folder) {
        requireInstalled("/usr/bin/qemu-system-x86_64");
        List<String> words = new ArrayList<>(List.of(
                "sh",
                "-c",
                "\"$@\" && echo \"$WORD\" >left-behind && echo \"$WORD\" >&2 && exit 42",
                "sh",
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dproject.root=" + Command.ROOT,
                "-Dcommand.seconds=3600",
                "-Dprocesses.classes=PointToPointTest",
                "-cp",
                System.getProperty("java.class.path"),
                "org.junit.platform.console.ConsoleLauncher",
                "execute",
                "--disable-banner",
                "--disable-ansi-colors",
                "--details=testfeed",
                "--fail-if-no-tests",
                "--include-classname=.*",
                "--config=junit.jupiter.execution.timeout.mode=disabled",
                "--config=" + MpiTransports.PARAMETER + (WHOLE ? "=rc ud_verbs" : "=rc")));
        Stream.of(DeviceChecks.class, TrafficChecks.class, ManagerChecks.class, JobChecks.class)
                .forEach(checks -> words.add("--select-class=" + checks.getName()));
        words.addAll(WHOLE ? wholeSuite() : SHORT_FORM);
        String word = "it's \"$quoted\"";
        Duration limit = Duration.ofMinutes(WHOLE ? 170 : 12);
        Command guest = Command.of("testbeds/rdma", words)
                .in(folder)
                .with("WORD", word)
                .with("WEFT_RDMA_DEVICES", "auto")
                .with("WEFT_NAME_DIRECTORY", "/run/names")
                .with("RDMA_TIME_LIMIT", limit.toSeconds() + "s")
                .within(limit.plusMinutes(5));
        try (Command.Running running = guest.start()) {
            assertThat(running.follow(System.out::println).finish().failedWith(42))
                    .endsWith(word + "\n");
        }
        assertThat(folder.resolve("left-behind")).hasContent(word);
    }

    private static List<String> wholeSuite() {
        List<String> words = new ArrayList<>(List.of(
                "--select-package=io.weft.suite",
                "--exclude-classname=.*(Algorithms|TwoLevels)Test",
                "--exclude-methodname=.*(OverIpv6|WithoutTheCalls).*"));
        Stream.of("ActiveMessage", "Closing", "Completion", "RemoteMemory", "Stream", "Tagged")
                .forEach(name -> words.add("--select-class=" + LIBRARY + name + "Test"));
        return words;
    }
}
