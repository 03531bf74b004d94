package io.weft.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses the unpacked archive: read-only, in a path with spaces, through a link, and with no Maven on the path. */
class ArchiveTest {
    private static final String NAME = "weft-" + System.getProperty("project.version");

    @TempDir
    static Path folder;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        Path place = Files.createDirectory(folder.resolve("my tools"));
        home = place.resolve(NAME);
        Path tools = Files.createDirectory(folder.resolve("tools"));
        Command.shell(
                        "tar -xzf \"$1\" && chmod -R a-w . && ln -s \"$PWD\"/*/bin/* \"$2\" && for tool in sh env cc gfortran as ld head cut cat dirname readlink find flock mkdir mktemp chmod mv rm sleep grep kill; do if path=$(command -v $tool) && [ -f \"$path\" ]; then ln -s \"$path\" \"$2\"; fi; done",
                        Command.ROOT.resolve("dist/target/" + NAME + ".tar.gz").toString(),
                        tools.toString())
                .in(place)
                .run()
                .succeeded();
    }

    /** JUnit would warn of each link. */
    @AfterAll
    static void removeLinks() {
        Command.shell("rm -rf tools").in(folder).run().succeeded();
    }

    private static Command installed(String command, String... arguments) {
        return Command.of(folder.resolve("tools").resolve(command).toString(), arguments)
                .in(folder)
                .with("PATH", folder.resolve("tools").toString())
                .with("WEFT_JAVA_HOME", System.getProperty("java.home"))
                .with("XDG_CACHE_HOME", folder.resolve("cache").toString());
    }

    @Test
    void aJobRunsAndItsCachesGoToTheUsersFolder() throws IOException {
        Outcome job =
                installed("mpirun", "-np", "2", home + "/examples/Hello.java").run();
        assertThat(job.succeeded()).contains("Hello from rank 1 of 2");
        assertThat(job.errors()).isEmpty();
        assertThat(folder.resolve("cache"))
                .isDirectoryRecursivelyContaining("glob:**/rank.aot")
                .isDirectoryRecursivelyContaining("glob:**/weft-c-abi.aot");
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".aot"));
        }
    }

    @Test
    void itHasWhatProgramsForUcxNeed() {
        assertThat(home.resolve("lib/weft-jucx.jar")).isRegularFile();
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        assertThat(Stream.of(
                        "libweft_preload_ucp.so",
                        "ucx/libucp.so.0",
                        "ucx/libucs.so.0",
                        "ucx/libuct.so.0",
                        "ucx/libucm.so.0"))
                .allSatisfy(
                        name -> assertThat(home.resolve("lib").resolve(name)).isRegularFile());
    }

    @Test
    void aProgramInCIsBuiltAndSharesAJobWithJava() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        installed("mpicc", "-o", "solver", home + "/examples/solver.c").run().succeeded();
        assertThat(installed("mpirun", "-np", "1", "./solver", ":", "-np", "1", home + "/examples/Analysis.java")
                        .run()
                        .succeeded())
                .contains("snapshot");
    }

    @Test
    void aProgramInFortranIsBuiltAndRuns() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        assumeTrue(Command.shell("command -v gfortran").run().status() == 0, "needs gfortran");
        installed("mpif90", "-o", "halo", home + "/examples/halo.f90").run().succeeded();
        assertThat(installed("mpirun", "-np", "2", "./halo").run().succeeded())
                .isEqualTo("the halo rows add up to 12\n");
    }

    @Test
    void aProgramOfOpenShmemInCIsBuiltAndRuns() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        installed("oshcc", "-o", "ring", home + "/examples/ring.c").run().succeeded();
        assertThat(installed("oshrun", "-np", "2", "./ring").run().succeeded().lines())
                .containsExactlyInAnyOrder("PE 0 got 1", "PE 1 got 0");
        for (String file : List.of("include/mpp/shmem.h", "lib/pkgconfig/oshmem.pc", "share/weft/lsan.supp")) {
            assertThat(home.resolve(file)).isNotEmptyFile();
        }
    }

    @Test
    void theManPagesHaveTheCommandsAndTheirOptions() {
        for (String page : List.of("weft-run", "mpirun", "mpiexec", "oshrun")) {
            assertThat(home.resolve("share/man/man1/" + page + ".1")).content().contains(".SH \"OPTIONS\"", "hostfile");
        }
        assertThat(home.resolve("share/man/man1/weft.1")).content().contains("perf", "trace");
        assertThat(home.resolve("bin/weft.cmd")).content().contains("io.weft.cli.Weft %*\r\n");
    }

    @ParameterizedTest
    @CsvSource({"weft, weft tra, trace", "weft, weft run --hostf, --hostfile", "mpirun, mpirun --hostf, --hostfile"})
    void bashCompletesCommandsAndOptions(String command, String line, String completion) {
        assumeTrue(Files.exists(Path.of("/bin/bash")), "needs bash");
        String script =
                ". \"$1\"; COMP_LINE=$3; COMP_WORDS=($3); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_$2; echo \"${COMPREPLY[@]}\"";
        assertThat(Command.of(
                                "/bin/bash",
                                "-c",
                                script,
                                "bash",
                                home + "/share/bash-completion/completions/" + command,
                                command,
                                line)
                        .run()
                        .succeeded())
                .isEqualTo(completion + "\n");
    }
}
