package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Build systems find the library, and checkers of memory see past its JVM. */
class CToolsTest {
    private static CCompiler c;

    @BeforeAll
    static void prepare(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
    }

    private static void require(String tool) {
        assumeTrue(Files.exists(Path.of("/usr/bin", tool)), "needs " + tool);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cc $(mpicc --showme:compile) -c \"$1\" && cc leak.o $(mpicc --showme:link)",
                "$(mpicc -compile-info) -c \"$1\" && $(mpicc -link-info leak.o)",
                "cc \"$1\" $(pkg-config --cflags --libs mpi-c)"
            })
    void theOptionsThatAreShownBuildAProgram(String script, @TempDir Path folder) {
        require("pkg-config");
        assertThat(Command.shell(script + " && ldd a.out", CCompiler.source("leak.c"))
                        .in(folder)
                        .with("PATH", Command.ROOT + "/bin:/usr/bin:/bin")
                        .with("PKG_CONFIG_PATH", CCompiler.TARGET + "/lib/pkgconfig")
                        .run()
                        .succeeded())
                .contains("libmpi_abi.so.1 => " + CCompiler.TARGET);
    }

    @Test
    void cmakeFindsTheLibrary() throws IOException {
        require("cmake");
        Files.writeString(c.folder().resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.10)
                project(found C)
                find_package(MPI 5.0 REQUIRED)
                """);
        assertThat(Command.of("/usr/bin/cmake", "-B", "made", "-DMPI_HOME=" + Command.ROOT)
                        .in(c.folder())
                        .run()
                        .succeeded())
                .contains("Found MPI_C: " + CCompiler.TARGET + "/lib/libmpi_abi.so");
    }

    @Test
    void theAddressSanitizerShowsOnlyTheProgramsLeak() {
        assumeTrue(
                Command.shell("test -f \"$(cc -print-file-name=libasan.so)\"")
                                .run()
                                .status()
                        == 0,
                "needs libasan");
        String program = c.make("bin/mpicc", "sanitized", "-fsanitize=address", CCompiler.source("leak.c"));
        Outcome outcome = c.job(1, program, ":", "-np", "1", program, "leak").run();
        assertThat(outcome.failedWith(1))
                .containsOnlyOnce("SUMMARY")
                .contains("lose_memory", "1234 byte(s) leaked in 1 allocation(s)");
    }
}
