package io.weft.c.fortran;

import io.weft.c.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A procedure of Fortran, and the C function that it calls.
 *
 * @param name that of the function, or a synonym
 */
record Procedure(String name, Signature function) {
    private static final String ONLY_IN_C = "MPI_T_.*|.*_(toint|fromint|c2f|c2f08|f2c|f082c)";
    private static final String LARGE = "_c";

    /** Returns the procedures for C's functions, and for their synonyms. */
    static List<Procedure> all(List<Signature> functions, Map<String, String> synonyms) {
        Map<String, Procedure> byName = functions.stream()
                .filter(function -> !function.name().matches(ONLY_IN_C))
                .collect(Collectors.toMap(Signature::name, function -> new Procedure(function.name(), function)));
        List<Procedure> all = new ArrayList<>();
        for (Signature function : functions) {
            Procedure procedure = byName.get(function.name());
            // Fortran cannot tell two forms apart that differ only in MPI_Aint and MPI_Count.
            if (procedure != null && !(procedure.isLarge() && procedure.takesTheSameAs(byName))) {
                all.add(procedure);
            }
        }
        synonyms.forEach((synonym, name) -> {
            Procedure procedure = byName.get(name);
            if (procedure != null) {
                all.add(new Procedure(synonym, procedure.function));
            }
        });
        return all;
    }

    private boolean takesTheSameAs(Map<String, Procedure> byName) {
        Procedure small = byName.get(smallName());
        return small != null && small.kinds().equals(kinds());
    }

    private List<String> kinds() {
        return arguments().stream()
                .map(argument -> argument.f08().replace("MPI_ADDRESS_KIND", "MPI_COUNT_KIND"))
                .toList();
    }

    Conversions conversions() {
        return new Conversions(function);
    }

    /** Returns the arguments that Fortran has, without {@code ierror}. */
    List<Argument> arguments() {
        return conversions().arguments().stream().filter(Argument::isInFortran).toList();
    }

    /** Tells whether it is a form with large counts, which only {@code mpi_f08} has. */
    boolean isLarge() {
        return name.endsWith(LARGE);
    }

    boolean isFunction() {
        return !function.result().isEmpty();
    }

    boolean hasIerror() {
        return !isFunction() && !name.equals("MPI_Pcontrol");
    }

    /** Returns the name that a program calls in {@code mpi_f08}. The kind of a callback cannot choose between two forms. */
    String genericName() {
        return isLarge() && !function.parameterList().contains("_function") ? smallName() : name;
    }

    /** Returns the standard's name of the specific procedure in {@code mpi_f08}. */
    String specificName() {
        return name + (conversions().hasBuffer() ? "_f08ts" : "_f08");
    }

    /**
     * Tells whether it is BIND(C) in {@code mpi_f08}. The standard's procedures are not, and a profiling library counts on that. But
     * gfortran passes a temporary to those for a section such as {@code particles%mass}.
     */
    boolean isInteroperable() {
        return conversions().retainsBuffer();
    }

    /** Returns the linker's name of an external procedure without BIND(C). */
    static String symbol(String name) {
        return name.toLowerCase(Locale.ROOT) + "_";
    }

    private String smallName() {
        return name.substring(0, name.length() - LARGE.length());
    }
}
