package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class JobEndTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "throw  | sm  | 1   | rank 1 threw java.lang.ArithmeticException: the matrix is singular",
                "throw  | tcp | 1   | rank 1 threw java.lang.ArithmeticException: the matrix is singular",
                "queued | sm  | 1   | rank 1 threw java.lang.ArithmeticException: the matrix is singular",
                "queued | tcp | 1   | rank 1 threw java.lang.ArithmeticException: the matrix is singular",
                "thread | sm  | 1   | rank 1 threw java.lang.ArithmeticException: the matrix is singular",
                "exit   | sm  | 3   | rank 1 exited with status 3",
                "exit   | tcp | 3   | rank 1 exited with status 3",
                "die    | sm  | 137 | rank 1 was killed by SIGKILL (status 137)",
                "die    | tcp | 137 | rank 1 was killed by SIGKILL (status 137)",
                "forget | sm  | 1   | rank 1 exited without calling Mpi.close() or MPI.Finalize()",
                "abort  | sm  | 1   | rank 1 aborted the job with status 256"
            })
    void aRankThatFailsEndsTheJobAndIsNamed(String how, String transport, int status, String message) {
        Outcome outcome = Command.job(3, Misbehaving.class, how)
                .with("UCX_TLS", transport)
                .run();
        assertThat(outcome.failedWith(status).lines()).last().isEqualTo("weft: " + message);
        assertThat(outcome.output().lines()).hasSize(3).noneMatch(JobEndTest::isRunning);
    }

    @Test
    void theTraceOfAnExceptionIsPrintedOnce() {
        assertThat(Command.job(3, Misbehaving.class, "throw").run().failedWith(1))
                .containsOnlyOnce("Exception in thread")
                .contains("Misbehaving.misbehave");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOutlivesALauncherThatIsTerminatedOrKilled(boolean killed, @TempDir Path folder)
            throws IOException, InterruptedException {
        String source = Command.ROOT
                .resolve("tests/src/test/java/io/weft/cli/Misbehaving.java")
                .toString();
        Command command = Command.of("bin/mpirun", "-np", "3", source, "spawn")
                .with("TMPDIR", folder.toString())
                .with("WEFT_SHM_DIRECTORY", folder.toString());
        try (Command.Running job = command.start()) {
            List<String> processes = new ArrayList<>();
            while (processes.size() < 7) {
                processes.add(job.nextLine());
            }
            assertThat(processes.remove("waiting")).isTrue();
            job.handle().descendants().forEach(process -> processes.add(Long.toString(process.pid())));
            assertThat(folder).isNotEmptyDirectory();

            assertThat(killed ? job.handle().destroyForcibly() : job.handle().destroy())
                    .isTrue();
            assertThat(job.finish().status()).isEqualTo(killed ? 137 : 143);
            while (processes.stream().anyMatch(JobEndTest::isRunning)) {
                Thread.sleep(20);
            }
            assertThat(folder).isEmptyDirectory();
        }
    }

    /** A process that has ended has no command, even before it has been reaped. */
    private static boolean isRunning(String pid) {
        return ProcessHandle.of(Long.parseLong(pid))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    void anInterruptedLauncherAsksItsRanksToEndAndThenKillsThem() throws IOException {
        String stubborn = "trap 'echo asked' TERM; echo $$; while :; do sleep 0.05; done";
        try (Command.Running job =
                Command.of("bin/mpirun", "-np", "1", "sh", "-c", stubborn).start()) {
            ProcessHandle rank =
                    ProcessHandle.of(Long.parseLong(job.nextLine())).orElseThrow();
            job.handle().destroy();
            assertThat(job.finish().output()).contains("asked");
            assertThat(rank.isAlive()).isFalse();
        }
    }
}
