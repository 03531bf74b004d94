package io.weft.c;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One C function, as the table {@code functions.txt} describes it.
 *
 * @param result its C type, or the empty string if it returns an error code
 * @param owner the class whose static method carries it out
 */
record Signature(String name, String result, List<Parameter> parameters, String owner, String method) {
    private static final Pattern ROW = Pattern.compile("(?:(\\w+) )?(\\w+)\\((.*)\\)(?: -> (\\w+))?");
    private static final Pattern SIZED = Pattern.compile("(count|place|length|function)_t\\b");
    private static final Map<String, String> SMALL =
            Map.of("count", "int", "place", "int", "length", "MPI_Aint", "function", "function");
    private static final Map<String, String> LARGE =
            Map.of("count", "MPI_Count", "place", "MPI_Aint", "length", "MPI_Count", "function", "function_c");
    private static final String COLLECTIVE = "FORM";

    /** A parameter as C declares it. */
    record Parameter(String declaration) {
        private static final Pattern PARTS = Pattern.compile("(?:const )?(\\w+) (\\**)(\\w+)(\\[.*)?");

        String name() {
            return parts().group(3);
        }

        /** Returns the type, with one star if it is any kind of pointer. */
        String type() {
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

    /** Reads the table, and gives each row in all its forms. */
    static List<Signature> all() throws IOException {
        List<Signature> all = new ArrayList<>();
        Map<String, String> groups = new HashMap<>();
        String owner = "";
        try (InputStream table = requireNonNull(Signature.class.getResourceAsStream("functions.txt"))) {
            for (String line : new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList()) {
                if (line.startsWith("[")) {
                    owner = line.substring(1, line.length() - 1);
                } else if (line.matches("\\w+ = .*")) {
                    groups.put(line.substring(0, line.indexOf(' ')), line.substring(line.indexOf('=') + 2));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    all.addAll(forms(matching(ROW, line), owner, groups));
                }
            }
        }
        return all;
    }

    private static List<Signature> forms(Matcher row, String owner, Map<String, String> groups) {
        String name = row.group(2);
        String method = requireNonNullElse(row.group(4), camelCase(name));
        String list = Arrays.stream(row.group(3).split(", ", -1))
                .map(parameter -> groups.getOrDefault(parameter, parameter))
                .collect(Collectors.joining(", "));
        Map<String, String> lists = new LinkedHashMap<>();
        lists.put(name, list.replace(COLLECTIVE, "MPI_Comm comm"));
        if (list.endsWith(COLLECTIVE)) {
            lists.put(
                    "I" + name.toLowerCase(Locale.ROOT),
                    list.replace(COLLECTIVE, "MPI_Comm comm, MPI_Request *request"));
            lists.put(name + "_init", list.replace(COLLECTIVE, "MPI_Comm comm, MPI_Info info, MPI_Request *request"));
        }
        String result = requireNonNullElse(row.group(1), "");
        List<Signature> forms = new ArrayList<>();
        lists.forEach((form, parameters) -> {
            forms.add(new Signature("MPI_" + form, result, sized(parameters, SMALL), owner, method));
            if (!sized(parameters, SMALL).equals(sized(parameters, LARGE))) {
                forms.add(new Signature("MPI_" + form + "_c", result, sized(parameters, LARGE), owner, method));
            }
        });
        return forms;
    }

    private static List<Parameter> sized(String list, Map<String, String> types) {
        String plain = SIZED.matcher(list).replaceAll(size -> requireNonNull(types.get(size.group(1))));
        return plain.isEmpty()
                ? List.of()
                : Arrays.stream(plain.split(", ", -1)).map(Parameter::new).toList();
    }

    private static String camelCase(String name) {
        return Pattern.compile("_(.)")
                .matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private static Matcher matching(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("functions.txt cannot be read at: " + text);
        }
        return matcher;
    }

    /** Returns the parameters that go to Java. */
    List<Parameter> passed() {
        return parameters.stream().filter(parameter -> !parameter.isEllipsis()).toList();
    }

    String returnType() {
        return result.isEmpty() ? "int" : result;
    }

    String prototype(String prefix) {
        String list = parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", "));
        return returnType() + " " + prefix + name + "(" + (list.isEmpty() ? "void" : list) + ")";
    }
}
