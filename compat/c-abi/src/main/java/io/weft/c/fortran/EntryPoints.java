package io.weft.c.fortran;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes the C functions that Fortran calls. One function converts the arguments for all of a procedure's names. An {@code MPI_} name
 * calls C's {@code MPI_} function and a {@code PMPI_} name the {@code PMPI_} one, so a profiling library in C sees each call once.
 */
final class EntryPoints {
    private static final String LENGTH = "_length";
    private static final String FIRST_CALLS = "MPI_(Init.*|Finalized|Session_init|Info_create.*|.*et_.*version)";

    private final Procedure procedure;
    private final String function;
    private final Conversions conversions;
    private final List<Argument> arguments;
    private final List<String> names = new ArrayList<>();
    private final List<String> declarations = new ArrayList<>();

    EntryPoints(Procedure procedure) {
        this.procedure = procedure;
        this.function = procedure.function().name();
        this.conversions = procedure.conversions();
        this.arguments = conversions.arguments();
        for (Argument argument : procedure.arguments()) {
            declare(argument.pointee() + " *", argument.name());
        }
        if (procedure.hasIerror()) {
            declare("int *", "ierror");
        }
        for (Argument argument : arguments) {
            if (argument.isString()) {
                declare("size_t ", argument.name() + LENGTH);
            }
        }
    }

    private void declare(String type, String name) {
        names.add(name);
        declarations.add(type + name);
    }

    String source() {
        StringBuilder source = new StringBuilder("static %s call_%s(__typeof__(%s) *function, bool is_f08%s) {\n%s}\n"
                .formatted(result(), procedure.name(), function, each(declarations), body().indent(4)));
        for (String prefix : List.of("", "P")) {
            String classic = Procedure.symbol(prefix + procedure.name());
            String specific = prefix + procedure.specificName();
            String f08 = procedure.isInteroperable() ? specific : Procedure.symbol(specific);
            if (!procedure.isLarge()) {
                source.append(entry(classic, prefix, false));
            }
            boolean isTheSame = !procedure.isLarge() && !body().contains("is_f08");
            source.append(isTheSame ? "ALIAS(" + f08 + ", " + classic + ");\n" : entry(f08, prefix, true));
        }
        return source + "\n";
    }

    private String entry(String symbol, String prefix, boolean isF08) {
        return """
                EXPORT %s %s(%s) {
                    %scall_%s(%s, %s%s);
                }
                """.formatted(
                        result(),
                        symbol,
                        declarations.isEmpty() ? "void" : String.join(", ", declarations),
                        procedure.isFunction() ? "return " : "",
                        procedure.name(),
                        prefix + function,
                        isF08,
                        each(names));
    }

    private String body() {
        String call = "function(" + joined(Argument::passed, ", ") + ")";
        if (procedure.isFunction()) {
            return "return " + call + ";\n";
        } else if (!procedure.hasIerror()) {
            return call + ";\n";
        }
        String steps = joined(Argument::before, "") + calling(call) + joined(Argument::after, "");
        if (steps.contains("scope")) {
            steps = "struct weft_scope scope;\nweft_enter(&scope, \"%s\");\n%sweft_leave(&scope);\n"
                    .formatted(procedure.name(), steps);
        }
        return steps + "if (ierror != NULL) *ierror = code;\n";
    }

    private String calling(String call) {
        if (function.equals("MPI_Request_free")) {
            return "int code = weft_free_request(&scope, function, request);\n";
        } else if (function.equals("MPI_Abort")) {
            return "weft_flush_units();\nint code = " + call + ";\n";
        } else if (function.matches(FIRST_CALLS)) {
            // The JVM starts here. Its threads must not inherit the traps of -ffpe-trap, and STOP would report its
            // exceptions.
            return "fenv_t environment;\nfeholdexcept(&environment);\nint code = " + call
                    + ";\nfesetenv(&environment);\n";
        } else if (!conversions.hasBuffer()) {
            return "int code = " + call + ";\n";
        }
        String raise = conversions
                .subject()
                .map(subject -> "P" + subject.type() + "_call_errhandler(TO_C(*" + subject.name() + ")")
                .orElse("PMPI_Comm_call_errhandler(MPI_COMM_WORLD");
        String guarded = """
                int code = scope.refusal;
                if (code == MPI_SUCCESS) code = %s;
                else %s, code);
                """.formatted(call, raise);
        if (conversions.isOneSided() && !conversions.has("request")) {
            guarded +=
                    "if (code == MPI_SUCCESS && scope.sections != NULL) code = weft_complete_access(*target_rank, *win);\n";
        }
        return guarded;
    }

    private String result() {
        return procedure.isFunction() ? procedure.function().result() : "void";
    }

    private String joined(Function<Argument, String> part, String separator) {
        return arguments.stream().map(part).collect(Collectors.joining(separator));
    }

    private static String each(List<String> words) {
        return words.stream().map(word -> ", " + word).collect(Collectors.joining());
    }
}
