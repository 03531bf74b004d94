package io.weft.c.fortran;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/** Writes the explicit interfaces of the two modules. */
final class Interfaces {
    static final List<String> PREFIXES = List.of("", "P");

    private Interfaces() {}

    /** Returns the bodies for one interface block. */
    static String classic(List<Procedure> procedures) {
        StringBuilder text = new StringBuilder();
        for (Procedure procedure : procedures) {
            // The conversions between the two kinds of status are declared as in mpi_f08.
            boolean optional = procedure.conversions().has("f08_status");
            for (String prefix : procedure.isLarge() ? List.<String>of() : PREFIXES) {
                text.append(body(procedure, prefix + procedure.name(), "", Argument::classic, optional));
            }
        }
        return text.toString();
    }

    /** Returns a generic interface for each name. */
    static String f08(List<Procedure> procedures) {
        StringBuilder text = new StringBuilder();
        procedures.stream()
                .collect(groupingBy(Procedure::genericName, LinkedHashMap::new, toList()))
                .forEach((name, forms) -> PREFIXES.forEach(prefix -> text.append(forms.stream()
                        .map(form -> specific(form, prefix + form.specificName()))
                        .collect(joining("", "  interface " + prefix + name + "\n", "  end interface\n")))));
        return text.toString();
    }

    private static String specific(Procedure procedure, String name) {
        String binding = procedure.isInteroperable() ? " &\n    bind(C, name=\"" + name + "\")" : "";
        return body(procedure, name, binding, Argument::f08, true);
    }

    private static String body(
            Procedure procedure,
            String name,
            String binding,
            Function<Argument, String> declaration,
            boolean optional) {
        List<String> names = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (Argument argument : procedure.arguments()) {
            names.add(argument.name());
            lines.add(declaration.apply(argument).formatted(argument.name()));
        }
        if (procedure.hasIerror()) {
            names.add("ierror");
            lines.add("integer" + (optional ? ", optional" : "") + ", intent(out) :: ierror");
        }
        if (procedure.isFunction()) {
            lines.add(Conversions.NUMBERS.get(procedure.function().result()) + " :: " + name);
        }
        return body(procedure.isFunction() ? "function" : "subroutine", name, names, binding, lines);
    }

    /** Returns an interface body, whose lines stay below the limit of 132 characters. */
    static String body(String kind, String name, List<String> arguments, String binding, List<String> declarations) {
        String list = String.join(", ", arguments).replaceAll("(.{60,}?,) ", "$1 &\n    ");
        return "%s %s(%s)%s\n  import\n%send %1$s\n"
                .formatted(
                        kind,
                        name,
                        list,
                        binding,
                        String.join("\n", declarations).indent(2))
                .indent(4);
    }
}
