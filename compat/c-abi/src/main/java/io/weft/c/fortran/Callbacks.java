package io.weft.c.fortran;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the abstract interfaces of the callbacks in {@code mpi_f08}, whose arguments differ from those in C. */
final class Callbacks {
    private static final String COPY =
            "{name}_copy_attr_function: {type} old{object}, integer {prefix}_keyval, address extra_state, "
                    + "address attribute_val_in, address attribute_val_out, logical flag, integer ierror";
    private static final String DELETE = "{name}_delete_attr_function: {type} {object}, integer {prefix}_keyval, "
            + "address attribute_val, address extra_state, integer ierror";
    private static final String ERROR_HANDLER = "{name}_errhandler_function: {type} {object}, integer error_code";
    private static final String OTHERS = """
            User_function: pointer invec, pointer inoutvec, integer len, Datatype datatype
            User_function_c: pointer invec, pointer inoutvec, count len, Datatype datatype
            Copy_function: Comm oldcomm, integer keyval, integer extra_state, integer attribute_val_in, \
            integer attribute_val_out, logical flag, integer ierr
            Delete_function: Comm comm, integer keyval, integer attribute_val, integer extra_state, integer ierr
            Grequest_query_function: address extra_state, Status status, integer ierror
            Grequest_free_function: address extra_state, integer ierror
            Grequest_cancel_function: address extra_state, logical complete, integer ierror
            Datarep_extent_function: Datatype datatype, address extent, address extra_state, integer ierror
            Datarep_conversion_function: pointer userbuf, Datatype datatype, integer count, pointer filebuf, \
            offset position, address extra_state, integer ierror
            Datarep_conversion_function_c: pointer userbuf, Datatype datatype, count count, pointer filebuf, \
            offset position, address extra_state, integer ierror
            """;
    private static final Map<String, String> TYPES = Map.of(
            "integer", "integer",
            "logical", "logical",
            "pointer", "type(c_ptr), value",
            "address", "integer(MPI_ADDRESS_KIND)",
            "count", "integer(MPI_COUNT_KIND)",
            "offset", "integer(MPI_OFFSET_KIND)");

    private Callbacks() {}

    static String interfaces() {
        List<String> rows = new ArrayList<>(OTHERS.lines().toList());
        for (String name : List.of("Comm", "Type", "Win")) {
            rows.add(row(COPY, name));
            rows.add(row(DELETE, name));
        }
        for (String name : List.of("Comm", "File", "Session", "Win")) {
            rows.add(row(ERROR_HANDLER, name));
        }
        return rows.stream().map(Callbacks::body).collect(joining());
    }

    private static String row(String pattern, String name) {
        String type = name.equals("Type") ? "Datatype" : name;
        return pattern.replace("{name}", name)
                .replace("{type}", type)
                .replace("old{object}", "old{prefix}")
                .replace("{object}", type.toLowerCase(Locale.ROOT))
                .replace("{prefix}", name.toLowerCase(Locale.ROOT));
    }

    private static String body(String row) {
        String[] nameAndArguments = row.split(": ", -1);
        List<String> names = new ArrayList<>();
        List<String> declarations = new ArrayList<>();
        for (String argument : nameAndArguments[1].split(", ", -1)) {
            String[] words = argument.split(" ", -1);
            names.add(words[1]);
            declarations.add(TYPES.getOrDefault(words[0], "type(MPI_" + words[0] + ")") + " :: " + words[1]);
        }
        return Interfaces.body("subroutine", "MPI_" + nameAndArguments[0], names, "", declarations);
    }
}
