package io.weft.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other package {@code mpi} cannot be on this class path, so its checks are a program of its own module. */
class MpjExpressTest {
    private static final String ECHO = """
            import java.nio.file.Path;
            import java.util.List;
            import mpi.*;

            public class Echo {
                public static void main(String[] args) {
                    String[] own = MPI.Init(args);
                    System.out.println(String.join(" ", args[0], args[1], args[2], List.of(own).toString(),
                            System.getProperty("color", "plain"), Path.of("").toAbsolutePath().getFileName().toString()));
                    MPI.Finalize();
                }
            }
            """;

    @TempDir
    Path temporary;

    private Path folder;

    @BeforeEach
    void writeTheProgram() throws IOException {
        folder = Files.createDirectory(temporary.resolve("home"));
        Files.createDirectory(folder.resolve("other folder"));
        Files.writeString(folder.resolve("Echo.java"), ECHO);
    }

    private Command mpjrun(String... words) {
        return Command.of("bin/mpjrun", words).in(folder);
    }

    private static List<String> linesOf(Command command) {
        return command.run().succeeded().lines().sorted().toList();
    }

    @ParameterizedTest
    @CsvSource({"1, sm", "3, tcp", "8, sm"})
    void aProgramForMpjExpressRuns(String ranks, String transport) {
        String classPath = Command.ROOT.resolve("compat/mpijava/target/test-classes")
                + File.pathSeparator
                + System.getProperty("java.class.path");
        assertThat(linesOf(mpjrun("-np", ranks, "-cp", classPath, "io.weft.compat.MpjProgram")
                        .with("UCX_TLS", transport)))
                .hasSize(Integer.parseInt(ranks))
                .containsOnly("passed");
    }

    @Test
    void aSourceFileGetsThreeArgumentsBeforeItsOwn() {
        assertThat(linesOf(mpjrun("-np", "2", "Echo.java", "-np", ":", "two words")))
                .containsExactly(
                        "0 2 smpdev [-np, :, two words] plain home", "1 2 smpdev [-np, :, two words] plain home");
    }

    /** That is how MPJ Express's own script starts its device native. */
    @Test
    void mpirunGivesThisApiToAProgramThatHasItOnItsClassPath() throws IOException {
        Command.of("bin/weft", "javac", "--mpj", "Echo.java").in(folder).run().succeeded();
        Path library = Files.createDirectory(folder.resolve("lib"));
        Files.copy(Command.ROOT.resolve("cli/target/lib/weft-mpijava.jar"), library.resolve("mpj.jar"));
        assertThat(linesOf(
                        Command.of("bin/mpirun", "-np", "2", "java", "-cp", "lib/*:.", "Echo", "0", "0", "native", "a")
                                .in(folder)))
                .containsExactly("0 0 native [a] plain home", "0 0 native [a] plain home");
    }

    @Test
    void aClassOrAJarRunsWithTheOptionsOfMpjrun() {
        Command.of("bin/weft", "javac", "--mpj", "-d", "classes", "Echo.java")
                .in(folder)
                .run()
                .succeeded();
        String jar = folder.resolve("echo.jar").toString();
        String classes = folder.resolve("classes").toString();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "-cfe", jar, "Echo", "-C", classes, "."))
                .isZero();
        assertThat(linesOf(mpjrun(
                        "-np",
                        "1",
                        "-dev",
                        "niodev",
                        "-cp",
                        "classes",
                        "-wdir",
                        "other folder",
                        "-psl",
                        "131072",
                        "-dport",
                        "10000",
                        "-Dcolor=red",
                        "Echo",
                        "a")))
                .containsExactly("0 1 niodev [a] red other folder");
        assertThat(linesOf(mpjrun("-np", "1", "-wdir", "other folder", "-jar", "echo.jar", "b")))
                .containsExactly("0 1 smpdev [b] plain other folder");
    }

    @ParameterizedTest
    @CsvSource({
        "-dev, fast, 'multicore, mxdev'",
        "-wdir, nowhere, nowhere is no folder",
        "-np, 0, 65536",
        "-machinesfile, nowhere, cannot read the hostfile nowhere",
        "-debug, 8000, -debug is not supported",
        "-amMem, 512, YARN"
    })
    void aBadOptionIsNamed(String option, String value, String phrase) {
        assertThat(mpjrun(option, value, "Echo.java").run().failedWith(2)).contains(phrase);
    }
}
