package io.weft.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has the C compiler check the values of expressions. */
public final class Headers {
    private Headers() {}

    public static void assertFacts(Path folder, Map<String, ? extends Number> facts, String... headers)
            throws IOException, InterruptedException {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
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

    /** Returns the constants of a class, which have their C names, and the structs and fields of it and its member classes. */
    public static Map<String, Number> factsOf(Class<?> holder) throws IllegalAccessException {
        Map<String, Number> facts = new HashMap<>();
        for (Class<?> member : holder.getDeclaredClasses()) {
            facts.putAll(factsOf(member));
        }
        for (Field each : holder.getDeclaredFields()) {
            if (Modifier.isStatic(each.getModifiers())) {
                each.setAccessible(true);
                switch (each.get(null)) {
                    case Struct struct -> facts.put("sizeof(struct " + struct.name() + ")", struct.bytes());
                    case Struct.Field field -> {
                        facts.put(
                                "offsetof(struct " + field.struct().name() + ", " + field.member() + ")",
                                field.offset());
                        facts.put(
                                "sizeof(((struct " + field.struct().name() + " *) 0)->" + field.member() + ")",
                                field.width());
                    }
                    default -> facts.put(each.getName(), (Number) each.get(null));
                }
            }
        }
        assertThat(facts).isNotEmpty();
        return facts;
    }
}
