package io.weft.c;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes {@code mpi.h} and the library's exports when the module is built. */
public final class Sources {
    private Sources() {}

    /** Takes the template of the header, the header, and the file of the exports. */
    public static void main(String[] arguments) throws IOException, IllegalAccessException {
        List<Signature> functions = Signature.all();
        String prototypes = Stream.of("", "P")
                .flatMap(prefix -> functions.stream().map(function -> function.prototype(prefix) + ";\n"))
                .collect(Collectors.joining());
        Files.writeString(
                Path.of(arguments[1]),
                Files.readString(Path.of(arguments[0]))
                        .replace("@CONSTANTS@\n", constants())
                        .replace("@FUNCTIONS@\n", prototypes));
        Files.writeString(
                Path.of(arguments[2]),
                functions.stream()
                        .map(Sources::export)
                        .collect(Collectors.joining("\n", "#include \"shim.h\"\n\n", "")));
    }

    private static String constants() throws IllegalAccessException {
        StringBuilder text = new StringBuilder();
        Map<String, StringJoiner> enumerations = new LinkedHashMap<>();
        for (Field field : Abi.class.getDeclaredFields()) {
            String name = "MPI_" + field.getName();
            long value = field.getLong(null);
            Abi.Typed typed = field.getAnnotation(Abi.Typed.class);
            Abi.Enumeration enumeration = field.getAnnotation(Abi.Enumeration.class);
            if (enumeration != null) {
                enumerations
                        .computeIfAbsent(enumeration.value(), _ -> new StringJoiner(",\n    "))
                        .add(name + " = " + value);
            } else {
                text.append(definition(name, typed == null ? "" : "(" + typed.value() + ") ", value));
            }
        }
        for (NamedOp op : NamedOp.values()) {
            text.append(definition("MPI_" + op, "(MPI_Op) ", op.handle));
        }
        for (NamedType type : NamedType.values()) {
            text.append(definition(type.toString(), "(MPI_Datatype) ", type.handle));
        }
        new TreeMap<>(NamedType.SYNONYMS).forEach((name, type) -> text.append("#define " + name + " " + type + "\n"));
        enumerations.forEach(
                (name, members) -> text.append("\ntypedef enum %s {\n    %s\n} %1$s;\n".formatted(name, members)));
        return text.toString();
    }

    /** Build systems look for a bare number after the name of a version. */
    private static String definition(String name, String cast, long value) {
        return "#define " + name + " " + (cast.isEmpty() && value >= 0 ? value : "(" + cast + value + ")") + "\n";
    }

    private static String export(Signature function) {
        List<Signature.Parameter> passed = function.passed();
        return """
                %s {
                    static %s (*_Atomic target)(%s);
                    return (%s) BOUND(target, "%s")(%s);
                }
                TWIN(%s);
                """.formatted(
                        function.prototype("P"),
                        function.result().equals("double") ? "double" : "int64_t",
                        passed.isEmpty() ? "void" : String.join(", ", Collections.nCopies(passed.size(), "int64_t")),
                        function.returnType(),
                        function.description(),
                        passed.stream()
                                .map(parameter -> "(int64_t) " + parameter.name())
                                .collect(Collectors.joining(", ")),
                        function.name());
    }
}
