package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherTest {
    private static final String PROGRAM = """
            package demo;
            import mpi.*;
            public class Main {
                public static void main(String[] args) throws MPIException {
                    MPI.Init(args);
                    System.out.println(MPI.COMM_WORLD.getRank() + " " + String.join("|", args));
                    MPI.Finalize();
                }
            }
            """;

    @TempDir
    Path folder;

    /** Writes long lines a few characters at a time. */
    public static final class Chatter {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                mpi.world().barrier();
                for (int piece = 1; piece <= 200 * 50; piece++) {
                    System.out.print(Integer.toString(mpi.world().rank()).repeat(100) + (piece % 200 == 0 ? "\n" : ""));
                    System.out.flush();
                }
            }
        }
    }

    private Outcome run(String command, String... arguments) {
        return Command.of("bin/" + command, arguments).in(folder).run();
    }

    @Test
    void aSourceFileRunsWithItsArgumentsUntouched() throws IOException {
        Files.writeString(folder.resolve("Main.java"), PROGRAM);
        assertThat(run("weft", "run", "-np", "2", "--oversubscribe", "Main.java", "a b", "$HOME", "*", "-np", "@x", "")
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("0 a b|$HOME|*|-np|@x|", "1 a b|$HOME|*|-np|@x|");
        assertThat(folder.toFile().list()).containsExactly("Main.java");
    }

    @Test
    void aCompiledProgramRunsAsAClassAJarOrACommand() throws IOException {
        Files.writeString(folder.resolve("Main.java"), PROGRAM);
        run("mpijavac", "-d", "classes", "Main.java").succeeded();
        String jar = folder.resolve("my app.jar").toString();
        java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cfe",
                        jar,
                        "demo.Main",
                        "-C",
                        folder.resolve("classes").toString(),
                        ".");
        List<List<String>> programs = List.of(
                List.of("-cp", "classes", "demo.Main", "x"),
                List.of("my app.jar", "x"),
                List.of("java", "-Xmx64m", "-cp", "classes", "demo.Main", "x"),
                List.of("java", "-jar", "my app.jar", "x"),
                List.of("-x", "CLASSPATH=classes", "sh", "-c", "java --enable-native-access=ALL-UNNAMED demo.Main x"));
        for (List<String> program : programs) {
            Outcome outcome = run(
                    "mpiexec",
                    Stream.concat(Stream.of("-n", "2"), program.stream()).toArray(String[]::new));
            assertThat(outcome.succeeded().lines()).as("%s", program).containsExactlyInAnyOrder("0 x", "1 x");
            assertThat(outcome.errors()).isEmpty();
        }
    }

    @Test
    void ranksStartFromTheCacheUnlessTheirOptionsRuleItOut() throws IOException {
        Files.writeString(folder.resolve("Main.java"), PROGRAM);
        assertThat(run("mpirun", "-np", "1", "-J=-verbose:class", "Main.java", "x")
                        .succeeded())
                .contains("io.weft.mpi.Mpi source: shared objects file");
        for (String option : List.of(
                "-Xshare:off",
                "-XX:+UseZGC",
                "-XX:+UseCompactObjectHeaders",
                "--add-opens=java.base/java.lang=ALL-UNNAMED")) {
            assertThat(run("mpirun", "-np", "1", "-J=" + option, "Main.java", "x"))
                    .as(option)
                    .isEqualTo(new Outcome(0, "0 x\n", ""));
        }
    }

    @Test
    void outputComesInWholeLines() {
        assertThat(Command.job(3, Chatter.class).run().succeeded().lines())
                .hasSize(3 * 50)
                .allMatch(line ->
                        line.length() == 20_000 && line.chars().distinct().count() == 1);
    }

    @Test
    void rank0ReadsTheInputAndTheOthersSeeItsEnd() {
        Command command =
                Command.of("bin/mpirun", "-np", "3", "-x", "WORD=a=b", "sh", "-c", "echo $WEFT_JOB_RANK $WORD $(cat)");
        assertThat(command.reading("one\ntwo\n").run().succeeded().lines())
                .containsExactlyInAnyOrder("0 a=b one two", "1 a=b", "2 a=b");
    }

    @Test
    void aSourceFileThatDoesNotCompileIsReportedOnce() throws IOException {
        Files.writeString(folder.resolve("Main.java"), PROGRAM.replace("getRank", "getRanc"));
        assertThat(run("mpirun", "-np", "4", "Main.java").failedWith(1))
                .containsOnlyOnce("cannot find symbol")
                .contains("Main.java:6", "does not compile");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--oversubscibe true        | 2   | --oversubscribe",
                "-np two true               | 2   | takes a whole number",
                "-np 0 true                 | 2   | -np must be from 1 to 65536",
                "-np 2                      | 2   | PROGRAM",
                "-x UCX_TLS=tpc true        | 2   | UCX_TLS=tpc is not valid",
                "-x WEFT_LOGLEVEL=info true | 2   | the nearest is WEFT_LOG_LEVEL",
                "Missing.java               | 127 | there is no file Missing.java",
                "Main                       | 127 | as in -cp . Main"
            })
    void aBadCommandLineIsExplained(String arguments, int status, String phrase) {
        assertThat(run("mpirun", arguments.split(" ", -1)).failedWith(status))
                .startsWith("weft: ")
                .contains(phrase)
                .doesNotContain("\tat ");
    }

    @Test
    void helpAndVersionWork() {
        assertThat(run("mpirun", "--help").succeeded()).contains("-np", "--oversubscribe");
        assertThat(run("weft", "--help").succeeded()).contains("run", "javac");
        assertThat(run("mpiexec", "--version").succeeded()).startsWith("Weft " + Mpi.version());
    }

    @Test
    void withNoNewJdkItSaysHowToGetOne() {
        assertThat(Command.of("bin/weft", "--version")
                        .with("WEFT_JAVA_HOME", folder.toString())
                        .run()
                        .failedWith(1))
                .contains("not a JDK 25 or newer", "Install one");
    }

    @Test
    void plainJavaRunsOneRankWithoutAWarning() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Outcome outcome = Command.of(java, "-cp", System.getProperty("java.class.path"), "Hello")
                .run();
        assertThat(outcome.succeeded()).startsWith("Hello from rank 0 of 1");
        assertThat(outcome.errors()).isEmpty();
    }
}
