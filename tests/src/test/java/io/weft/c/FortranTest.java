package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The programs in {@code src/test/fortran} make their own checks. */
class FortranTest {
    private static final String HALO = Command.ROOT + "/examples/halo.f90";

    private static CCompiler c;

    @BeforeAll
    static void compile(@TempDir Path folder) {
        CCompiler.require();
        assumeTrue(Command.shell("command -v gfortran").run().status() == 0, "needs gfortran");
        c = new CCompiler(folder);
        c.make("bin/mpicc", "from_c.o", "-c", source("from_c.c"));
        assertThat(make("modern", "-O2", source("modern.f90"), source("checks.f90"), "from_c.o"))
                .isEmpty();
        make("ending", "-ffpe-trap=invalid,zero,overflow", source("ending.f90"));
    }

    private static String source(String name) {
        return Command.ROOT + "/tests/src/test/fortran/" + name;
    }

    /** Returns the warnings. */
    private static String make(String program, String... arguments) {
        List<String> words = new ArrayList<>(List.of("-o", program));
        words.addAll(List.of(arguments));
        Outcome compiler = Command.of("bin/mpifort", words).in(c.folder()).run();
        compiler.succeeded();
        return compiler.errors();
    }

    @Test
    void theIncludeFileAndTheModuleMpiWorkAndMixWithC() {
        make("classic", "-O2", source("classic.f90"), source("legacy.f"), source("checks.f90"), "from_c.o");
        assertThat(c.job(2, "./classic").run().succeeded()).isEqualTo("passed\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void mpiF08TakesArraySectionsOrSaysWhyNot(String transport) {
        Outcome job = c.job(2, "./modern").with("UCX_TLS", transport).run();
        assertThat(job.succeeded()).isEqualTo("passed\n");
        assertThat(job.errors()).contains("MPI_Recv: the count and the datatype reach outside the array section");
    }

    @Test
    void theIncludeFileIsFortran95InFreeForm() throws IOException {
        Files.writeString(c.folder().resolve("strict.f90"), "implicit none\ninclude 'mpif.h'\nend\n");
        assertThat(make("strict.o", "-c", "-std=f95", "-Wall", "strict.f90")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"crash, 139", "divide, 136", "error, 1", "printing, 8"})
    void outputToAFileSurvivesAFailure(String how, int status) {
        assertThat(alone(how).status()).isEqualTo(status);
        assertThat(c.folder().resolve(how + ".out")).hasContent("printed");
    }

    @Test
    void anAbortFlushesEveryUnit() {
        assertThat(alone("abort").status()).isEqualTo(7);
        assertThat(c.folder().resolve("abort.log")).hasContent("logged");
    }

    private static Outcome alone(String how) {
        return Command.shell("./ending \"$1\" >\"$1.out\"", how).in(c.folder()).run();
    }

    @Test
    void theJvmRaisesNoFloatingPointExceptionThatStopWouldReport() {
        Outcome job = c.job(1, "./ending", "well").run();
        assertThat(job.succeeded()).isEqualTo("printed\n");
        assertThat(job.errors()).isEmpty();
    }

    @Test
    void anotherCompilerGetsModulesOfItsOwn(@TempDir Path folder) throws IOException {
        // It refuses to run if it would find the build's modules first.
        Path compiler = Files.writeString(folder.resolve("other"), """
                #!/bin/sh
                [ "$1" != --version ] || exec echo 'GNU Fortran (other) 12.0.0'
                [ "$1" != "-I%s/include" ] && exec gfortran "$@"
                """.formatted(CCompiler.TARGET));
        Files.setPosixFilePermissions(compiler, PosixFilePermissions.fromString("rwx------"));
        Command.of("bin/mpifort", HALO)
                .in(folder)
                .with("MPI_FC", compiler.toString())
                .with("XDG_CACHE_HOME", folder.toString())
                .run()
                .succeeded();
        assertThat(folder.resolve("weft/fortran")).isDirectoryRecursivelyContaining("glob:**/mpi_f08.mod");
    }

    @ParameterizedTest
    @CsvSource({"absent, there is no Fortran compiler named absent", "cc, need gfortran 12 or newer"})
    void aCompilerThatCannotServeIsRefused(String compiler, String message) {
        assertThat(Command.of("bin/mpifort", HALO)
                        .with("MPI_FC", compiler)
                        .run()
                        .failedWith(1))
                .contains(message);
    }

    @Test
    void cmakeFindsAllThreeInterfaces(@TempDir Path folder) throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/cmake")), "needs cmake");
        Files.writeString(folder.resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.10)
                project(found Fortran)
                find_package(MPI 5.0 REQUIRED COMPONENTS Fortran)
                message(STATUS "${MPI_Fortran_HAVE_F77_HEADER} ${MPI_Fortran_HAVE_F90_MODULE} ${MPI_Fortran_HAVE_F08_MODULE}")
                """);
        assertThat(Command.of("/usr/bin/cmake", "-B", "made", "-DMPI_HOME=" + Command.ROOT)
                        .in(folder)
                        .with("FC", "gfortran")
                        .run()
                        .succeeded())
                .contains("Found MPI_Fortran: " + CCompiler.TARGET, "TRUE TRUE TRUE");
    }
}
