package io.weft.c.shmem;

import io.weft.c.Signature;
import io.weft.c.Signature.Parameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes {@code shmem.h}, {@code pshmem.h} and the routine of each type for each row of the table, when the module is built. */
public final class Routines {
    private static final String CONTEXT = "CTX";
    private static final String TYPED = "TYPENAME_";
    private static final String UNSUPPORTED = "default: shmem_routine_does_not_support_this_type";

    private final List<Signature> routines = new ArrayList<>();
    private final StringBuilder definitions = new StringBuilder("#include \"routines.h\"\n\n");
    private final StringBuilder generics = new StringBuilder();
    private final StringBuilder overloads = new StringBuilder();

    /** C++ must not get an overload with the parameters of a C routine of the same name. */
    private final Set<String> prototypes = new HashSet<>();

    private Routines() {}

    /** Takes the folder of the templates, the folder of the headers, and the file of the definitions. */
    public static void main(String[] arguments) throws IOException {
        Routines all = new Routines();
        Signature.read(Routines.class).forEach(all::add);
        all.writeHeader(Path.of(arguments[0]), Path.of(arguments[1]), "");
        all.writeHeader(Path.of(arguments[0]), Path.of(arguments[1]), "p");
        Files.writeString(Path.of(arguments[2]), all.definitions);
    }

    private void writeHeader(Path templates, Path headers, String prefix) throws IOException {
        String functions = routines.stream()
                .map(routine -> routine.prototype(prefix) + ";\n")
                .collect(Collectors.joining());
        Files.writeString(
                headers.resolve(prefix + "shmem.h"),
                Files.readString(templates.resolve(prefix + "shmem.h.in"))
                        .replace("@FUNCTIONS@\n", functions)
                        .replace("@GENERICS@\n", generics)
                        .replace("@OVERLOADS@\n", overloads));
    }

    private void add(Signature row) {
        if (!ShmemBinding.isInJava(row)) {
            addForEachType(row, TypeSet.valueOf(row.owner()));
        } else if (!ShmemBinding.isInternal(row)) {
            define(row.with("shmem_" + row.name(), row.parameterList()), "weft_shmem_" + row.name() + arguments(row));
        }
    }

    private void addForEachType(Signature row, TypeSet types) {
        List<Signature> forms = forms(row);
        for (TypeSet.Type type : types.all()) {
            for (Signature form : forms) {
                boolean takesDefault = forms.size() > 1 && form.equals(forms.getFirst());
                Signature routine = instance(form, type);
                define(
                        routine,
                        takesDefault
                                ? "({ shmem_ctx_t ctx = SHMEM_CTX_DEFAULT; " + routine.method() + "; })"
                                : routine.method());
            }
        }
        if (row.name().startsWith(TYPED) && !row.name().endsWith("_to_all")) {
            String name = "shmem_" + row.name().substring(TYPED.length());
            addGeneric(name, forms, types);
            forms.forEach(form -> types.distinct().forEach(type -> addOverload(name, instance(form, type))));
        }
    }

    /** Returns the routine of a row, and then the one with a context if it has that. */
    private static List<Signature> forms(Signature row) {
        String list = row.parameterList();
        Signature plain = row.with("shmem_" + row.name(), list.replaceFirst("^" + CONTEXT + "(, )?", ""));
        return list.startsWith(CONTEXT)
                ? List.of(plain, row.with("shmem_ctx_" + row.name(), list.replace(CONTEXT, "shmem_ctx_t ctx")))
                : List.of(plain);
    }

    private static Signature instance(Signature form, TypeSet.Type type) {
        List<Parameter> parameters = form.parameters().stream()
                .map(parameter -> new Parameter(fill(parameter.declaration(), type)))
                .toList();
        return new Signature(
                fill(form.name(), type),
                fill(form.result(), type),
                parameters,
                form.owner(),
                fill(form.method(), type));
    }

    private static String fill(String text, TypeSet.Type type) {
        return text.replace("TYPENAME", type.name())
                .replaceAll("\\bTYPE\\b", type.declaration())
                .replace("BYTES", type.bytes());
    }

    private void define(Signature routine, String body) {
        routines.add(routine);
        prototypes.add(routine.prototype(""));
        definitions.append("%s { %s%s; }\nTWIN(%s, p%4$s);\n"
                .formatted(
                        routine.prototype("p"),
                        routine.result().equals("void") ? "" : "return ",
                        body,
                        routine.name()));
    }

    private void addOverload(String name, Signature routine) {
        String prototype = routine.with(name, routine.parameterList()).prototype("");
        if (!prototypes.contains(prototype)) {
            overloads.append("inline %s { return %s%s; }\n".formatted(prototype, routine.name(), arguments(routine)));
        }
    }

    /** The first pointer selects the routine. A context or a team may come before it. */
    private void addGeneric(String name, List<Signature> forms, TypeSet types) {
        String first = "WEFT_FIRST(__VA_ARGS__, 0)";
        String second = "WEFT_SECOND(__VA_ARGS__, 0)";
        String choice = forms.getFirst().parameterList().startsWith("shmem_team_t") ? second : first;
        if (forms.size() > 1) {
            choice += ", \\\n    shmem_ctx_t: _Generic(" + second + associations(forms.getLast(), types) + ")";
        }
        generics.append("#define %s(...) _Generic(%s%s)(__VA_ARGS__)\n"
                .formatted(name, choice, associations(forms.getFirst(), types)));
    }

    private static String associations(Signature form, TypeSet types) {
        String pointer = form.parameters().stream()
                .map(Parameter::declaration)
                .filter(declaration -> declaration.contains("TYPE *"))
                .findFirst()
                .orElseThrow();
        String qualifier = pointer.substring(0, pointer.indexOf("TYPE"));
        StringBuilder text = new StringBuilder(", \\\n");
        for (TypeSet.Type type : types.distinct()) {
            String association = type.declaration() + " *: " + fill(form.name(), type) + ", ";
            text.append("    " + association + (qualifier.isEmpty() ? "" : qualifier + association) + "\\\n");
        }
        return text + "    " + UNSUPPORTED;
    }

    private static String arguments(Signature routine) {
        return routine.parameters().stream().map(Parameter::name).collect(Collectors.joining(", ", "(", ")"));
    }
}
