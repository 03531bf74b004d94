package io.weft.base.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has the C compiler check the values of expressions. */
public final class Headers {
    private Headers() {}

    public static void assertFacts(Path folder, Map<String, ? extends Number> facts, String... headers)
            throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>(List.of("#include <stddef.h>"));
        for (String header : headers) {
            lines.add("#include <" + header + ">");
        }
        facts.forEach((name, value) -> lines.add("_Static_assert((%s) == %d, \"%s\");".formatted(name, value, name)));
        Path source = Files.write(folder.resolve("facts.c"), lines);
        Process compiler = new ProcessBuilder(
                        "cc", "-fsyntax-only", "-I" + Path.of(headers[0]).resolveSibling("."), source.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(compiler.inputReader().readAllAsString()).isEmpty();
        assertThat(compiler.waitFor()).isZero();
    }
}
