package io.weft.c;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One C function, as a table {@code functions.txt} describes it. A table has these lines, and comments after a {@code #}:
 *
 * <pre>
 * NAME = int a, int b                a group of parameters, which rows may use by its name
 * [Owner]                            the class that carries out the rows below
 * void *lib_do_it(NAME) -&gt; method    a prototype. Without the arrow, the method is libDoIt.
 * </pre>
 *
 * @param result its C type, or the empty string if it returns an {@code int} that is an error code
 * @param owner the class whose static method carries it out
 */
public record Signature(String name, String result, List<Parameter> parameters, String owner, String method) {
    private static final Pattern ROW = Pattern.compile("([\\w ]+ \\**)?(\\w+)\\((.*?)\\)(?: -> (.+))?");

    /** A parameter as C declares it. A pointer to a function needs a typedef. */
    public record Parameter(String declaration) {
        private static final Pattern PARTS = Pattern.compile("(?:const )?([\\w ]+) (\\**)(\\w+)(\\[.*)?");

        public String name() {
            return parts().group(3);
        }

        /** Returns the type, with one star if it is any kind of pointer. */
        public String type() {
            Matcher parts = parts();
            int depth = parts.group(2).length() + (parts.group(4) == null ? 0 : 1);
            return (depth > 1 ? "void" : parts.group(1)) + (depth > 0 ? "*" : "");
        }

        boolean isEllipsis() {
            return declaration.equals("...");
        }

        private Matcher parts() {
            return matching(PARTS, declaration);
        }
    }

    /** Reads the table in the package of a class. */
    public static List<Signature> read(Class<?> neighbour) throws IOException {
        return read(neighbour, "functions.txt");
    }

    /** Reads a table of another name. */
    public static List<Signature> read(Class<?> neighbour, String file) throws IOException {
        List<Signature> all = new ArrayList<>();
        Map<String, String> groups = new HashMap<>();
        String owner = "";
        try (InputStream table = requireNonNull(neighbour.getResourceAsStream(file))) {
            for (String line : new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList()) {
                if (line.startsWith("[")) {
                    owner = line.substring(1, line.length() - 1);
                } else if (line.matches("\\w+ = .*")) {
                    groups.put(line.substring(0, line.indexOf(' ')), line.substring(line.indexOf('=') + 2));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    all.add(of(matching(ROW, line), owner, groups));
                }
            }
        }
        return all;
    }

    private static Signature of(Matcher row, String owner, Map<String, String> groups) {
        String name = row.group(2);
        String list = Arrays.stream(row.group(3).split(", ", -1))
                .map(parameter -> groups.getOrDefault(parameter, parameter))
                .collect(Collectors.joining(", "));
        String result = requireNonNullElse(row.group(1), "").strip();
        return new Signature(name, result, split(list), owner, requireNonNullElse(row.group(4), camelCase(name)));
    }

    private static List<Parameter> split(String list) {
        return list.isEmpty() || list.equals("void")
                ? List.of()
                : Arrays.stream(list.split(", ", -1)).map(Parameter::new).toList();
    }

    private static String camelCase(String name) {
        return Pattern.compile("_(.)")
                .matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private static Matcher matching(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("a table of functions cannot be read at: " + text);
        }
        return matcher;
    }

    /** Returns another form of the function, which the same method carries out. */
    public Signature with(String otherName, String parameterList) {
        return new Signature(otherName, result, split(parameterList), owner, method);
    }

    /** Returns the parameters that go to Java. */
    public List<Parameter> passed() {
        return parameters.stream().filter(parameter -> !parameter.isEllipsis()).toList();
    }

    List<String> types() {
        return passed().stream().map(Parameter::type).toList();
    }

    public String returnType() {
        return result.isEmpty() ? "int" : result;
    }

    public String parameterList() {
        return parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", "));
    }

    public String prototype(String prefix) {
        String list = parameters.isEmpty() ? "void" : parameterList();
        return returnType() + (result.endsWith("*") ? "" : " ") + prefix + name + "(" + list + ")";
    }
}
