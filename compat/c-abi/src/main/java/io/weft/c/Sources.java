package io.weft.c;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes {@code mpi.h}, the library's exports and their {@link WrapperGenerator} when the module is built. */
public final class Sources {
    private Sources() {}

    /** Takes the template of the header, and the files to write. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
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
        StringJoiner glue = new StringJoiner("\n", "package " + Sources.class.getPackageName() + ";\n\n", "");
        for (Signature function : functions) {
            glue.add(new WrapperGenerator(function).source());
        }
        Files.writeString(Path.of(arguments[3]), glue.toString());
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
        return """
                %s {
                    static forward *_Atomic target;
                    return %s(BOUND(target, "%s")((int64_t[]) {%s}));
                }
                TWIN(%3$s);
                """.formatted(
                        function.prototype("P"),
                        function.result().equals("double") ? "from_bits" : "(" + function.returnType() + ") ",
                        function.name(),
                        function.passed().stream()
                                .map(parameter -> "(int64_t) " + parameter.name() + ", ")
                                .collect(Collectors.joining("", "", "0")));
    }
}
