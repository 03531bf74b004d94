package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The JVM passes over a command for a method that has been renamed, and jobs would only get slower. */
class CompileCommandsTest {
    @Test
    void everyCommandNamesAMethod() throws Exception {
        List<String> commands = Files.readAllLines(Command.ROOT.resolve("libexec/compile-commands")).stream()
                .filter(line -> line.contains("::"))
                .toList();
        assertThat(commands).isNotEmpty();
        for (String command : commands) {
            String[] words = command.split(" |::", -1);
            assertThat(Class.forName(words[1], false, getClass().getClassLoader())
                            .getDeclaredMethods())
                    .as(command)
                    .extracting(Method::getName)
                    .anyMatch(name -> name.matches(words[2].replace("*", ".*")));
        }
    }

    @Test
    void theMethodsThatAreKeptApartAreCompiledFirst() throws Exception {
        assertThat(matches("compile-thresholds", "Scaling,(.*),0\\.04"))
                .isNotEmpty()
                .isEqualTo(matches("compile-commands", "dontinline (.*)"));
    }

    @Test
    void ranksThatFillTheCoresGetTheThresholdsUnlessTheyGiveTheirOwn() {
        assertThat(flagsOfCrowdedRanks()).containsPattern("Tier4InvocationThreshold += 50000 ");
        assertThat(flagsOfCrowdedRanks("-XX:Tier4InvocationThreshold=7777"))
                .containsPattern("Tier4InvocationThreshold += 7777 ");
        assertThat(flagsOfCrowdedRanks("-XX:CompileCommand=quiet"))
                .containsPattern("Tier4InvocationThreshold += 5000 ");
    }

    private static String flagsOfCrowdedRanks(String... options) {
        List<String> words = new ArrayList<>(List.of("-np", "1", "java", "-XX:+PrintFlagsFinal"));
        words.addAll(List.of(options));
        words.add("-version");
        return Command.of("bin/mpirun", words)
                .with("JDK_JAVA_OPTIONS", "-XX:ActiveProcessorCount=1")
                .run()
                .succeeded();
    }

    private static List<String> matches(String file, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Command.ROOT.resolve("libexec").resolve(file)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
