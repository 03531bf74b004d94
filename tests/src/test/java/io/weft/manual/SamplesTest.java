package io.weft.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the Java in the manual and in the Javadoc. A sample may use the variables of {@code Given.java} without declaring them. */
class SamplesTest {
    private static final Pattern SAMPLE =
            Pattern.compile("(?:```java|\\{@snippet :)\n(.*?)\n(?:```| *\\* }\n(?= *\\*(?:/|\n)))", Pattern.DOTALL);

    @TempDir
    Path folder;

    @Test
    void everySampleCompiles() throws IOException {
        String given = Files.readString(Command.ROOT.resolve("tests/src/test/resources/Given.java"));
        String imports = given.substring(0, given.indexOf("/**"));
        List<String> words = new ArrayList<>(List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                Files.writeString(folder.resolve("Given.java"), given).toString()));
        int count = 0;
        for (Path page : pages()) {
            for (String sample : samplesOf(page)) {
                String name = page.getFileName().toString().replaceAll("\\W", "_") + count++;
                String source = sample.startsWith("import ")
                        ? sample
                        : imports + "abstract class " + name + " extends Given {\n"
                                + (sample.startsWith("@")
                                        ? sample
                                        : "void sample() throws Exception {\n" + sample + "\n}")
                                + "\n}";
                words.add(Files.writeString(folder.resolve(name + ".java"), source)
                        .toString());
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, words.toArray(String[]::new));
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        assertThat(count).isPositive();
    }

    @Test
    void theProgramOfTheReadmeRuns() throws IOException {
        Files.writeString(
                folder.resolve("Pi.java"),
                samplesOf(Command.ROOT.resolve("README.md")).getFirst());
        assertThat(Command.of("bin/weft", "run", "-np", "3", "Pi.java")
                        .in(folder)
                        .run()
                        .succeeded())
                .startsWith("3.14159265")
                .hasLineCount(1);
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (String place : List.of("README.md", "docs", "core/src/main/java", "junit/src/main/java")) {
            try (Stream<Path> files = Files.walk(Command.ROOT.resolve(place))) {
                files.filter(file -> file.toString().matches(".*\\.(md|java)")).forEach(pages::add);
            }
        }
        return pages;
    }

    private static List<String> samplesOf(Path page) throws IOException {
        String text = Files.readString(page);
        assertThat(SAMPLE.matcher(text).results())
                .as(page.toString())
                .hasSize(text.split("```java|\\{@snippet", -1).length - 1);
        return SAMPLE.matcher(text)
                .results()
                .map(found -> found.group(1).replaceAll("(?m)^ *\\* ?", ""))
                .toList();
    }
}
