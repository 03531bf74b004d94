package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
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
}
