package io.weft.c;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Describes {@code libmpi_abi}: the forms that each row of its table stands for, and the constants of {@code mpi.h}. */
public final class MpiBinding implements Binding {
    private static final Pattern SIZED = Pattern.compile("(count|place|length|function)_t\\b");
    private static final Map<String, String> SMALL =
            Map.of("count", "int", "place", "int", "length", "MPI_Aint", "function", "function");
    private static final Map<String, String> LARGE =
            Map.of("count", "MPI_Count", "place", "MPI_Aint", "length", "MPI_Count", "function", "function_c");
    private static final String COLLECTIVE = "FORM";

    @Override
    public String header() {
        return "mpi.h";
    }

    @Override
    public String failure(Signature function) {
        return "Failure.of(e).raise(\"%s\", Handle.peek(%s))"
                .formatted(function.name(), MpiWrapperGenerator.subject(function));
    }

    @Override
    public List<Signature> functions() throws IOException {
        return Signature.read(MpiBinding.class).stream()
                .flatMap(row -> forms(row).stream())
                .toList();
    }

    @Override
    public String prefix() {
        return "P";
    }

    @Override
    public boolean isProfiled() {
        return true;
    }

    @Override
    public String fill(String template, List<Signature> functions) {
        return Binding.super.fill(template, functions).replace("@CONSTANTS@\n", constants());
    }

    @Override
    public WrapperGenerator wrapper(Signature function) {
        return new MpiWrapperGenerator(this, function);
    }

    private static List<Signature> forms(Signature row) {
        String name = row.name();
        String list = row.parameterList();
        Map<String, String> lists = new LinkedHashMap<>();
        lists.put(name, list.replace(COLLECTIVE, "MPI_Comm comm"));
        if (list.endsWith(COLLECTIVE)) {
            lists.put(
                    "I" + name.toLowerCase(Locale.ROOT),
                    list.replace(COLLECTIVE, "MPI_Comm comm, MPI_Request *request"));
            lists.put(name + "_init", list.replace(COLLECTIVE, "MPI_Comm comm, MPI_Info info, MPI_Request *request"));
        }
        List<Signature> forms = new ArrayList<>();
        lists.forEach((form, parameters) -> {
            forms.add(row.with(form.startsWith("MPIX_") ? form : "MPI_" + form, sized(parameters, SMALL)));
            if (!sized(parameters, SMALL).equals(sized(parameters, LARGE))) {
                forms.add(row.with("MPI_" + form + "_c", sized(parameters, LARGE)));
            }
        });
        return forms;
    }

    private static String sized(String list, Map<String, String> types) {
        return SIZED.matcher(list).replaceAll(size -> requireNonNull(types.get(size.group(1))));
    }

    private static String constants() {
        StringBuilder text = new StringBuilder();
        Map<String, StringJoiner> enumerations = new LinkedHashMap<>();
        for (Field field : Abi.class.getDeclaredFields()) {
            String name = "MPI_" + field.getName();
            long value = valueOf(field);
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

    private static long valueOf(Field constant) {
        try {
            return constant.getLong(null);
        } catch (IllegalAccessException e) {
            throw new LinkageError(constant + " is private", e);
        }
    }
}
