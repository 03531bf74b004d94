package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CProgramsTest {
    private static CCompiler c;
    private static String founding;
    private static String ending;

    @BeforeAll
    static void compile(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
        founding = c.program("founding");
        ending = c.program("ending");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rc,sm", "tcp", "ud"})
    void emptyItemsAndASmallWindowWorkWithRdmaRuledOut(String transports) {
        assertThat(c.job(2, founding)
                        .with("UCX_TLS", transports)
                        .with("OMPI_MCA_btl_openib_allow_ib", "0")
                        .run()
                        .succeeded())
                .isEqualTo("passed on 2\n");
    }

    @Test
    void addressesCallbacksThreadsAndErrorCodesWork() {
        assertThat(c.job(3, c.program("calls")).run().succeeded()).isEqualTo("passed on 3\n");
    }

    @Test
    void aFortranBindingConvertsHandlesAndSetsItsSizes() {
        assertThat(c.job(2, c.program("fortran_abi")).run().succeeded()).isEqualTo("passed on 2\n");
    }

    @Test
    void survivorsRevokeAgreeAndShrinkAfterADeath() {
        assertThat(c.job(3, "--with-ft", "ulfm", c.program("recovery")).run().succeeded())
                .isEqualTo("passed on 3\n");
    }

    @Test
    void repeatedShortCallsBehaveLikeTheFirst() {
        assertThat(c.job(2, c.program("repeated")).run().succeeded()).isEqualTo("passed on 2\n");
    }

    @Test
    void theProcessStaysTheProgramsOwn() {
        assertThat(c.job(2, c.program("process"))
                        .optimized()
                        .with("LC_ALL", "C.UTF-8")
                        .run()
                        .succeeded())
                .isEqualTo("passed on 2\n");
    }

    @Test
    void smallStacksAndFibersMakeCallsAndSignalPrintsNothing() {
        assertThat(c.job(2, c.program("stacks")).run()).isEqualTo(new Outcome(0, "passed on 2\n", ""));
    }

    @Test
    void aProgramRunsAloneOrSaysWhyNot() {
        assertThat(Command.of(founding).run().succeeded()).isEqualTo("passed on 1\n");
        assertThat(Command.of(founding).with("WEFT_JAVA_HOME", "/nowhere").run().failedWith(1))
                .contains("set WEFT_JAVA_HOME to a JDK 25", "/nowhere/lib/server/libjvm.so");
    }

    @ParameterizedTest
    @CsvSource({
        "abort, 7, rank 1 aborted the job with status 7",
        "error, 1, MPI_ERR_TAG in MPI_Send: rank 1: send with tag -5"
    })
    void aRankThatEndsTheJobIsNamedAndKeepsItsOutput(String how, int status, String reason) {
        Outcome outcome = c.job(2, ending, how).run();
        assertThat(outcome.failedWith(status)).contains(reason);
        assertThat(outcome.output()).isEqualTo("last words\n");
    }

    @Test
    void aDeadlockIsReported() {
        Outcome outcome = c.job(2, ending, "deadlock").run();
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.errors()).contains("deadlock", "MPI_Recv", "MPI_COMM_WORLD");
    }

    @Test
    void sessionsCanFollowEachOther() {
        assertThat(c.job(2, ending, "sessions").run().succeeded()).isEqualTo("2\n".repeat(4));
    }

    @Test
    void aBinaryOfAnotherLibraryRunsWithItsProfiler() {
        Path mpich = CCompiler.mpich();
        String[] withMpich = {
            "-DMPI_ABI",
            "-I" + mpich + "/include",
            "-L" + mpich + "/lib",
            "-lmpi_abi",
            "-Wl,--disable-new-dtags,-rpath," + mpich + "/lib"
        };
        BiFunction<String, Stream<String>, String> make = (name, words) -> c.make(
                "/usr/bin/cc", name, Stream.concat(words, Stream.of(withMpich)).toArray(String[]::new));
        String profiler = make.apply("profiler.so", Stream.of("-shared", "-fPIC", CCompiler.source("profiler.c")));
        String program = make.apply("foreign", Stream.of(CCompiler.source("founding.c"), profiler));
        assertThat(c.job(2, program).run().succeeded().lines())
                .containsExactlyInAnyOrder("profiled", "profiled", "passed on 2");
    }

    @Test
    void cPlusPlusCompilesToo() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/c++")), "needs a C++ compiler");
        Files.writeString(c.folder().resolve("version.cc"), """
                #include <iostream>
                #include <mpi.h>
                int main() { int major, minor; MPI_Get_version(&major, &minor); std::cout << major << '.' << minor; }
                """);
        c.make("bin/mpicxx", "version.o", "-c", "version.cc");
        assertThat(Command.of(c.make("bin/mpicxx", "version", "version.o"))
                        .run()
                        .succeeded())
                .isEqualTo("5.0");
    }

    @Test
    void cAndJavaRanksShareAJob() {
        String solver = c.make(
                "bin/mpicc", "solver", Command.ROOT.resolve("examples/solver.c").toString());
        double[] rod = new double[202];
        Arrays.fill(rod, 1, 201, 100);
        List<String> expected = new ArrayList<>();
        for (int step = 1; step <= 4000; step++) {
            double[] old = rod.clone();
            Arrays.setAll(rod, i -> i % 201 == 0 ? 0 : old[i] + 0.25 * (old[i - 1] - 2 * old[i] + old[i + 1]));
            if (step % 1000 == 0) {
                expected.add("snapshot %d: 200 cells, mean %.2f"
                        .formatted(expected.size(), Arrays.stream(rod).sum() / 200));
            }
        }
        assertThat(c.job(
                                2,
                                solver,
                                ":",
                                "-np",
                                "2",
                                Command.ROOT.resolve("examples/Analysis.java").toString())
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(expected);
    }
}
