package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Output that cannot be written, that nobody reads, or that a rank leaves unfinished. */
@EnabledOnOs(OS.LINUX)
class OutputTest {
    /** The shell holds the pipe open as descriptor 3, and reads nothing from it. */
    private static final String UNREAD_PIPE = "mkfifo pipe; exec 3<>pipe; ";

    @TempDir
    Path folder;

    /** Each rank prints half a line, and then the JVM ends without its shutdown hooks. */
    public static final class Halting {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                System.out.print("half of ");
                mpi.world().barrier();
                System.out.print(mpi.world().rank());
                mpi.world().barrier();
                Runtime.getRuntime().halt(3);
            }
        }
    }

    /** It stands in for ssh, and starts the other host's daemon here. */
    @BeforeEach
    void writeRemoteShell() throws IOException {
        Files.writeString(folder.resolve("rsh"), "exec sh -c \"$2\"\n");
    }

    private Outcome run(String script) {
        return Command.shell(script)
                .in(folder)
                .with("WEFT", Command.ROOT.resolve("bin/weft").toString())
                .with("WEFT_LAUNCH_AGENT", "sh rsh")
                .within(Duration.ofSeconds(40))
                .run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"run -np 1 echo x", "run -np 1 --display-map true", "classpath", "--version"})
    void aFullStandardOutputIsAnError(String command) {
        assertThat(run("\"$WEFT\" " + command + " >/dev/full").failedWith(1))
                .startsWith("weft: cannot write to the standard output");
    }

    @Test
    void aFullStandardErrorIsAnError() {
        run("\"$WEFT\" run -np 1 sh -c 'echo x >&2' 2>/dev/full").failedWith(1);
    }

    @Test
    void aFullOutputFileIsAnError() {
        assertThat(run("ln -s /dev/full log.0; \"$WEFT\" run -np 1 --output-filename log echo x")
                        .failedWith(1))
                .contains("cannot write", "log.0");
    }

    @Test
    void aReaderThatLeavesEndsTheJobAsSigpipeWould() {
        assertThat(run("{ \"$WEFT\" run -np 2 yes; echo $? >&2; } | head -1"))
                .isEqualTo(new Outcome(0, "y\n", "141\n"));
    }

    @Test
    void theTimeLimitEndsAJobWhoseOutputNobodyReads() {
        assertThat(run(UNREAD_PIPE + "exec \"$WEFT\" run --timeout 1 -np 2 yes >pipe")
                        .failedWith(110))
                .contains("has reached its time limit", "nobody was reading");
    }

    @Test
    void sigtermEndsAJobWhoseOutputNobodyReads() {
        run(UNREAD_PIPE + """
                        (until [ -e full ]; do sleep 0.05; done; kill $$) >/dev/null 2>&1 &
                        exec "$WEFT" run -np 1 sh -c 'seq 20000; touch full; exec yes' >pipe 2>&1
                        """).failedWith(143);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "elsewhere"})
    void aFailureEndsTheRanksWhileNobodyReadsAndALateReaderGetsEverything(String host) {
        Outcome outcome = run("""
                { "$WEFT" run --timeout 30 --host %s:2 -np 1 sh -c 'seq 20000; touch full; exec yes' \\
                    : -np 1 sh -c 'until [ -e full ]; do sleep 0.05; done; exit 5' 2>errors; echo $? >status; } |
                { timeout 20 sh -c 'until grep -qs "exited with status 5" errors; do sleep 0.05; done' && grep -v y; }
                cat status
                """.formatted(host));
        assertThat(outcome.succeeded().lines()).hasSize(20_001).endsWith("20000", "5");
    }

    @Test
    void aSlowReaderHoldsTheRankBackAndGetsEverything() {
        Outcome outcome = run("""
                "$WEFT" run -np 1 sh -c 'seq 500000; touch done' | { read first; sleep 0.5; ls done 2>/dev/null; echo $first; cat; }
                """);
        assertThat(outcome.succeeded().lines().toList())
                .isEqualTo(IntStream.rangeClosed(1, 500_000)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    @Test
    void ranksInOneJvmKeepTheirUnfinishedLinesWhenItHalts() {
        Outcome outcome = Command.of(
                        "bin/mpirun",
                        "-np",
                        "2",
                        "--ranks-per-jvm",
                        "2",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Halting.class.getName())
                .run();
        outcome.failedWith(3);
        assertThat(outcome.output().lines()).containsExactlyInAnyOrder("half of 0", "half of 1");
    }
}
