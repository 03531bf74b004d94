package io.weft.c.fortran;

import static java.util.stream.Collectors.joining;

import io.weft.c.MpiBinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes {@code mpif.h}, {@code mpi.f90} and {@code entries.c}. */
public final class FortranSources {
    private static final Pattern PLACEHOLDER = Pattern.compile("@(\\w+)@\n");
    private static final int FIXED_FORM_INDENT = 6;
    private static final String HANDLE_TYPE = """
              type, bind(C) :: %1$s
                integer :: MPI_VAL
              end type
              interface operator(==)
                module procedure %1$s_equals
              end interface
              interface operator(/=)
                module procedure %1$s_differs
              end interface
              private :: %1$s_equals, %1$s_differs

            """;
    private static final String COMPARISON = """
              elemental logical function %1$s_%2$s(left, right)
                type(%1$s), intent(in) :: left, right
                %1$s_%2$s = left%%MPI_VAL %3$s right%%MPI_VAL
              end function
            """;

    private FortranSources() {}

    /** Takes {@code mpi.h}, the folder of the templates, and the folder to write to. */
    public static void main(String[] arguments) throws IOException {
        Constants constants = new Constants(Files.readString(Path.of(arguments[0])));
        List<Procedure> procedures = Procedure.all(new MpiBinding().functions(), constants.synonyms());
        Map<String, String> parts = parts(constants, procedures);
        for (String file : List.of("mpif.h", "mpi.f90")) {
            String template = Files.readString(Path.of(arguments[1], file + ".in"));
            Files.writeString(
                    Path.of(arguments[2], file),
                    PLACEHOLDER
                            .matcher(template)
                            .replaceAll(found -> Matcher.quoteReplacement(parts.get(found.group(1)))));
        }
        Files.writeString(
                Path.of(arguments[2], "entries.c"),
                "#include \"bindings.h\"\n\n"
                        + each(procedures, procedure -> new EntryPoints(procedure).source())
                        + each(Interfaces.PREFIXES, prefix -> each(Sizeof.all(prefix), Sizeof::entryPoint)));
    }

    private static Map<String, String> parts(Constants constants, List<Procedure> procedures) {
        Map<String, String> parts = new HashMap<>();
        parts.put("CONSTANTS", constants.numbers());
        parts.put("HANDLES", constants.handles());
        parts.put("F08_HANDLES", constants.f08Handles());
        parts.put("SENTINELS", constants.sentinels());
        parts.put("EXTERNALS", constants.externals());
        parts.put("F08_EXTERNALS", constants.f08Externals());
        parts.put("TYPES", each(Conversions.HANDLES, HANDLE_TYPE::formatted));
        parts.put("COMPARISONS", each(Conversions.HANDLES, FortranSources::comparisons));
        parts.put("CALLBACKS", Callbacks.interfaces());
        parts.put("INTERFACES", Interfaces.classic(procedures));
        parts.put("F08_INTERFACES", Interfaces.f08(procedures));
        parts.put(
                "FUNCTIONS", each(procedures, FortranSources::externalFunction).indent(FIXED_FORM_INDENT));
        parts.put("SIZEOF", each(Interfaces.PREFIXES, FortranSources::sizeof).indent(FIXED_FORM_INDENT));
        return parts;
    }

    private static String comparisons(String type) {
        return COMPARISON.formatted(type, "equals", "==") + COMPARISON.formatted(type, "differs", "/=");
    }

    private static String externalFunction(Procedure procedure) {
        String type = Conversions.NUMBERS.get(procedure.function().result());
        return procedure.isFunction() ? "%s %s, P%2$s\nEXTERNAL %2$s, P%2$s\n".formatted(type, procedure.name()) : "";
    }

    private static String sizeof(String prefix) {
        return "INTERFACE " + prefix + "MPI_SIZEOF\n" + each(Sizeof.all(prefix), Sizeof::declaration)
                + "END INTERFACE\n";
    }

    private static <T> String each(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(joining());
    }
}
