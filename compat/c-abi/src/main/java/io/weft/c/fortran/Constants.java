package io.weft.c.fortran;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the constants of {@code mpi.h}, and declares them in lines that are valid in fixed and in free form. */
final class Constants {
    private static final Pattern NUMBER = Pattern.compile("#define (MPIX?_\\w+) \\(?(?:\\((.+)\\) )?(-?\\d+)\\)?");
    private static final Pattern SYNONYM = Pattern.compile("#define (MPIX?_\\w+) (MPI_\\w+)");
    private static final String FIXED_FORM = "      ";

    /** The type is C's, and empty for an {@code int}. */
    private record Constant(String name, String type, long value) {}

    private final Map<String, Constant> constants = new LinkedHashMap<>();
    private final Map<String, String> synonyms = new LinkedHashMap<>();

    Constants(String header) {
        for (String line : header.lines().toList()) {
            Matcher number = NUMBER.matcher(line);
            Matcher synonym = SYNONYM.matcher(line);
            if (number.matches() && !number.group(1).matches("MPI_T_(?!ERR_).*")) {
                add(number.group(1), number.group(2) == null ? "" : number.group(2), Long.parseLong(number.group(3)));
            } else if (synonym.matches()) {
                synonyms.put(synonym.group(1), synonym.group(2));
            }
        }
        synonyms.forEach((name, original) -> {
            Constant constant = constants.get(original);
            if (constant != null) {
                constants.put(name, new Constant(name, constant.type, constant.value));
            }
        });
    }

    /** Fortran's indices of a status start at 1, and its strings have no null at the end. */
    private void add(String nameInC, String type, long value) {
        String name = nameInC.replaceFirst("^MPI_F_", "MPI_");
        boolean isIndex = nameInC.matches("MPI_F_(SOURCE|TAG|ERROR)");
        constants.put(
                name, new Constant(name, type, isIndex ? value + 1 : name.startsWith("MPI_MAX_") ? value - 1 : value));
    }

    /** Returns the other names of constants and functions, each with its original. */
    Map<String, String> synonyms() {
        return synonyms;
    }

    String numbers() {
        return lines(type -> type.isEmpty() || type.equals("MPI_Offset"), Constants::integer);
    }

    String handles() {
        return lines(Conversions.HANDLES::contains, Constants::integer);
    }

    String f08Handles() {
        return lines(
                Conversions.HANDLES::contains,
                handle -> "type(%s), parameter :: %s = %1$s(%d)".formatted(handle.type, handle.name, handle.value));
    }

    /** Returns all but those for a status, whose type depends on the module. {@code sentinels.c} has their common blocks. */
    String sentinels() {
        return lines(type -> type.matches("(void|int|char)\\*+"), sentinel -> {
            String declaration = switch (sentinel.type) {
                case "void*" -> "INTEGER(4) %s";
                case "int*" -> "INTEGER(4) %s(1)";
                case "char**" -> "CHARACTER %s(1)";
                default -> "CHARACTER %s(1, 1)";
            };
            return (declaration + "\n" + FIXED_FORM + "COMMON /%s/ %1$s")
                    .formatted(sentinel.name, sentinel.name.replace("MPI_", "WEFT_"));
        });
    }

    /** Returns the predefined callbacks. */
    String externals() {
        return lines(type -> type.contains("_function"), callback -> "EXTERNAL " + callback.name);
    }

    String f08Externals() {
        return lines(
                type -> type.contains("_function"),
                callback -> "procedure(" + callback.type.replace("*", "") + ") :: " + callback.name);
    }

    private static String integer(Constant constant) {
        return "INTEGER(%d), PARAMETER :: %s = %d"
                .formatted(
                        constant.type.equals("MPI_Offset") ? Long.BYTES : Integer.BYTES, constant.name, constant.value);
    }

    private String lines(Predicate<String> type, Function<Constant, String> declaration) {
        return constants.values().stream()
                .filter(constant -> type.test(constant.type))
                .map(constant -> FIXED_FORM + declaration.apply(constant) + "\n")
                .collect(joining());
    }
}
