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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Builds the project in {@code src/test/project} with the files of the install page, against Weft as {@code ./build install} leaves it.
 * The builds are offline, so the page must name the versions that Weft's own build fetches.
 */
@Tag("extended")
class DependencyTest {
    private static final String VERSION = System.getProperty("project.version");
    private static final Path INSTALLED = Command.ROOT.resolve("target/repository/io/weft");

    @TempDir
    static Path folder;

    /** The repository has links to the user's other artifacts, so that nothing is fetched and no Weft gets into theirs. */
    @BeforeAll
    static void build() throws IOException {
        Path own = Path.of(System.getProperty("maven.repository"));
        Path repository = Files.createDirectory(folder.resolve("repository"));
        linkAllBut("io", own, repository);
        linkAllBut("weft", own.resolve("io"), Files.createDirectory(repository.resolve("io")));
        Command.shell(
                        "cp -R \"$1\" repository/io && cp -R \"$2\"/* .",
                        INSTALLED.toString(),
                        Command.ROOT + "/tests/src/test/project")
                .in(folder)
                .run()
                .succeeded();
        Files.writeString(folder.resolve("pom.xml"), sampleOfThePage("xml"));
        Command.of(
                        System.getProperty("maven.home") + "/bin/mvn",
                        "--batch-mode",
                        "--offline",
                        "--quiet",
                        "-Dmaven.repo.local=" + repository,
                        "package")
                .in(folder)
                .with("JAVA_HOME", System.getProperty("java.home"))
                .with("MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " " + Command.QUICK_START)
                .run()
                .succeeded();
    }

    /** JUnit would warn of each link. */
    @AfterAll
    static void removeLinks() {
        Command.shell("rm -rf repository").in(folder).run().succeeded();
    }

    private static String sampleOfThePage(String language) throws IOException {
        String page = Files.readString(Command.ROOT.resolve("docs/installing.md"));
        String fence = "```" + language + "\n";
        assertThat(page).containsOnlyOnce(fence);
        int start = page.indexOf(fence) + fence.length();
        return page.substring(start, page.indexOf("```", start));
    }

    private static void assertTheTestPassed(String reports) {
        assertThat(folder.resolve(reports, "TEST-org.example.SumTest.xml"))
                .content()
                .contains("tests=\"1\"", "skipped=\"0\"", "failures=\"0\"", "errors=\"0\"");
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    @Test
    void mavenRunsTheTests() {
        assertTheTestPassed("target/surefire-reports");
    }

    @Test
    void gradleRunsTheTestsAndMakesAJarThatRuns() throws IOException {
        Path gradle = Command.PEERS.resolve("gradle/bin/gradle");
        assumeTrue(Files.exists(gradle), "needs what testbeds/install installs");
        Files.writeString(folder.resolve("build.gradle"), sampleOfThePage("groovy"));
        Command.of(
                        gradle.toString(),
                        "--offline",
                        "--no-daemon",
                        "--quiet",
                        "--warning-mode=fail",
                        "--gradle-user-home=" + folder.resolve("gradle-home"),
                        "-Dorg.gradle.jvmargs=" + Command.QUICK_START,
                        "-Dmaven.repo.local=" + folder.resolve("repository"),
                        "build")
                .in(folder)
                .with("JAVA_HOME", System.getProperty("java.home"))
                .run()
                .succeeded();
        assertTheTestPassed("build/test-results/test");
        Outcome job = Command.of("bin/weft", "run", "-np", "2", "build/libs/sum-fat.jar")
                .in(folder)
                .run();
        assertThat(job.succeeded()).isEqualTo("2 ranks add up to 1 in the class path\n");
        assertThat(job.errors()).isEmpty();
    }

    @Test
    void theArtifactsHaveSourcesAndJavadoc() {
        for (String artifact : List.of("weft", "weft-junit")) {
            for (String kind : List.of("sources", "javadoc")) {
                assertThat(INSTALLED.resolve(artifact, VERSION, artifact + "-" + VERSION + "-" + kind + ".jar"))
                        .isNotEmptyFile();
            }
        }
    }

    @Test
    void theFatJarRunsRanksAsThreadsWithNoLauncher() {
        assertThat(Command.of(System.getProperty("java.home") + "/bin/java", "-jar", "target/sum-fat.jar", "3")
                        .in(folder)
                        .run()
                        .succeeded())
                .isEqualTo("3 ranks add up to 3 in the class path\n");
    }

    /** A module that lacked native access would print a notice. */
    @ParameterizedTest
    @CsvSource({
        "target/sum-fat.jar, the class path",
        "java -p target/sum-fat.jar -m sum.fat/org.example.Sum, sum.fat",
        "java --module-path=target/sum.jar --module org.example/org.example.Sum, io.weft"
    })
    void theProgramRunsUnderTheLauncher(String program, String home) {
        Outcome job = Command.of("bin/weft", ("run -np 2 " + program).split(" "))
                .in(folder)
                .run();
        assertThat(job.succeeded()).isEqualTo("2 ranks add up to 1 in " + home + "\n");
        assertThat(job.errors()).isEmpty();
    }
}
