package io.weft.c.fortran;

import io.weft.c.Signature;
import io.weft.c.Signature.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Says how Fortran declares each parameter of one function, and how it is converted. A parameter's type decides that, or its name
 * where C has one type for several things. A parameter that no rule covers fails the build.
 */
final class Conversions {
    static final List<String> HANDLES = List.of(
            "MPI_Comm",
            "MPI_Datatype",
            "MPI_Errhandler",
            "MPI_File",
            "MPI_Group",
            "MPI_Info",
            "MPI_Message",
            "MPI_Op",
            "MPI_Request",
            "MPI_Session",
            "MPI_Win");
    static final Map<String, String> NUMBERS = Map.of(
            "int", "integer",
            "double", "real(8)",
            "MPI_Aint", "integer(MPI_ADDRESS_KIND)",
            "MPI_Count", "integer(MPI_COUNT_KIND)",
            "MPI_Offset", "integer(MPI_OFFSET_KIND)");
    private static final Set<String> LOGICALS =
            Set.of("commute", "flag", "high", "is_set", "periods", "remain_dims", "reorder", "weighted");
    private static final String NAMED_ARRAY_OF =
            "addresses|blocklengths|commands|dargs|datatypes|displacements|distribs|errcodes"
                    + "|indices|info|integers|large_counts|maxprocs|partitions|requests|starts|statuses|types|(g|p|sub)?sizes";
    private static final String ANY_TYPE = """
            !GCC$ ATTRIBUTES NO_ARG_CHECK :: %1$s
            !DIR$ IGNORE_TKR %1$s
            type(*), dimension(*)""";

    private final Signature function;
    private final List<Parameter> parameters;

    Conversions(Signature function) {
        this.function = function;
        this.parameters = function.passed();
    }

    List<Argument> arguments() {
        return parameters.stream().map(this::argument).toList();
    }

    boolean hasBuffer() {
        return parameters.stream().anyMatch(Conversions::isBuffer);
    }

    boolean isOneSided() {
        return has("target_rank");
    }

    /** Tells whether MPI uses a buffer's address after the call has returned, so that it must not be that of a temporary. */
    boolean retainsBuffer() {
        return hasBuffer() && (has("request") || isOneSided() || has("location") || needsContiguous());
    }

    boolean has(String name) {
        return parameters.stream().anyMatch(parameter -> parameter.name().equals(name));
    }

    /** Returns the object whose error handler is called. */
    Optional<Parameter> subject() {
        return parameters.stream()
                .filter(parameter -> parameter.type().matches("MPI_(Comm|File|Session|Win)"))
                .findFirst();
    }

    private boolean needsContiguous() {
        return has("base") || function.name().contains("attach");
    }

    private Argument argument(Parameter parameter) {
        String type = baseType(parameter);
        if (parameter.name().equals("argc") || (parameter.name().equals("argv") && has("argc"))) {
            return Argument.absent("0");
        } else if (HANDLES.contains(type)) {
            return type.equals("MPI_Request") ? request(parameter) : handle(parameter);
        } else if (NUMBERS.containsKey(type)) {
            return number(parameter);
        } else if (isCallback(parameter)) {
            return callback(parameter);
        }
        return switch (type) {
            case "void" -> isBuffer(parameter) ? buffer(parameter) : untyped(parameter);
            case "char" -> parameter.type().equals("char*") ? string(parameter) : strings(parameter);
            case "MPI_Status", "MPI_Fint", "MPI_F08_status" -> status(parameter);
            default -> throw unknown(parameter);
        };
    }

    private Argument number(Parameter parameter) {
        String type = baseType(parameter);
        String name = parameter.name();
        boolean isLogical = LOGICALS.contains(name) && !function.name().endsWith("agree");
        boolean hasSentinel = name.endsWith("weights") || name.equals("errcodes");
        String shape =
                parameter.declaration().endsWith("[][3]") ? "(3, *)" : isArray(parameter) || hasSentinel ? "(*)" : "";
        // The agreement that does not block stores its flag later.
        String attribute = function.name().endsWith("iagree") ? ", asynchronous, target" : intent(parameter);
        Argument plain = Argument.of(
                keyword(parameter), (isLogical ? "logical" : NUMBERS.get(type)) + attribute + " :: %s" + shape, type);
        if (!isPointer(parameter)) {
            return plain.passing(name.equals("valuelen") ? "weft_at_most(*$, value_length)" : "*$");
        } else if (hasSentinel) {
            return plain.passing("weft_integers($)");
        }
        return switch (name) {
            case "index" ->
                has("requests") ? plain.before("*$ = MPI_UNDEFINED;").after("weft_count_from_one($, 1);") : plain;
            case "indices" -> plain.before("*outcount = MPI_UNDEFINED;").after("weft_count_from_one($, *outcount);");
            case "resultlen" -> plain.after("*$ = weft_at_most(*$, " + lengthOfResult() + ");");
            // C counts the null, and Fortran does not.
            case "buflen", "pset_len" ->
                plain.converted("int", "weft_at_most(*$, " + lengthOfResult() + ") + (*$ > 0)")
                        .passing("&c_$")
                        .after("if (code == MPI_SUCCESS" + (has("flag") ? " && *flag" : "") + ") *$ = c_$ - 1;");
            default -> shape.equals("(3, *)") ? plain.passing("(void *) $") : plain;
        };
    }

    private Argument declaredHandle(Parameter parameter) {
        String intent = function.name().equals("MPI_Cancel") ? ", intent(in)" : intent(parameter);
        String rest = intent + " :: %s" + (isArray(parameter) ? "(*)" : "");
        return Argument.of(keyword(parameter), "integer" + rest, "int")
                .inF08("type(" + baseType(parameter) + ")" + rest);
    }

    private Argument handle(Parameter parameter) {
        Argument declared = declaredHandle(parameter);
        String type = baseType(parameter);
        if (isArray(parameter)) {
            String length = lengthOf(parameter);
            Argument array = declared.converted(type + " *", "weft_handles(&scope, $, " + length + ")");
            return isInput(parameter) ? array : array.after("weft_return_handles($, c_$, " + length + ");");
        }
        return isPointer(parameter)
                ? declared.converted(type, "TO_C(*$)").passing("&c_$").after("*$ = TO_FORTRAN(c_$);")
                : declared.passing("TO_C(*$)");
    }

    private Argument request(Parameter parameter) {
        Argument declared = declaredHandle(parameter);
        if (parameter.declaration().equals("MPI_Request *request") && !isUsingRequest()) {
            return declared.converted("MPI_Request", "MPI_REQUEST_NULL")
                    .passing("&c_$")
                    .after("*$ = " + (hasBuffer() ? "weft_new_request(&scope, c_$);" : "TO_FORTRAN(c_$);"));
        } else if (function.name().equals("MPI_Request_free")) {
            return declared;
        }
        String count = isArray(parameter) ? lengthOf(parameter) : "1";
        Argument used = declared.converted("MPI_Request *", "weft_requests(&scope, $, " + count + ")")
                .passing(isPointer(parameter) ? "c_$" : "*c_$");
        if (function.name().matches("MPI_(Start|Pready).*")) {
            return used.before("weft_start_requests($, " + count + ");");
        }
        return used.after(
                function.name().equals("MPI_Parrived")
                        ? "if (code == MPI_SUCCESS && *flag) weft_return_partitions(*$);"
                        : "weft_return_requests($, c_$, " + count + ");");
    }

    private boolean isUsingRequest() {
        return function.name().matches("MPI_(Cancel|Request_free|Start|Test|Wait)");
    }

    /** Returns the C expression for the number of elements in an array of handles. */
    private String lengthOf(Parameter array) {
        boolean isNeighborhood = function.name().contains("eighbor_");
        return switch (array.name()) {
            case "sendtypes" ->
                isNeighborhood ? "weft_neighbors(*comm, true)" : "c_sendbuf == MPI_IN_PLACE ? 0 : weft_peers(*comm)";
            case "recvtypes" -> isNeighborhood ? "weft_neighbors(*comm, false)" : "weft_peers(*comm)";
            case "datatypes" -> "*max_datatypes";
            default -> {
                if (!has("count") && !has("incount")) {
                    throw unknown(array);
                }
                yield has("incount") ? "*incount" : has("root") ? "weft_is_root(*root, *comm) ? *count : 0" : "*count";
            }
        };
    }

    private Argument status(Parameter parameter) {
        boolean many = parameter.name().equals("statuses");
        String array = "integer" + intent(parameter) + " :: %s(MPI_STATUS_SIZE" + (many ? ", *)" : ")");
        String derived = "type(MPI_Status)" + intent(parameter) + " :: %s" + (many ? "(*)" : "");
        return Argument.of(keyword(parameter), baseType(parameter).equals("MPI_F08_status") ? derived : array, "void")
                .inF08(baseType(parameter).equals("MPI_Fint") ? array : derived)
                .passing("weft_status($)");
    }

    private Argument buffer(Parameter parameter) {
        // Without TARGET, a compiler may assume that no later call touches the variable.
        String attributes = intent(parameter) + (retainsBuffer() ? ", target" : "");
        String described = parameter.name().equals("location")
                ? "weft_first_element($)"
                : needsContiguous()
                        ? "weft_contiguous(&scope, $)"
                        : "weft_buffer(&scope, $, " + !isInput(parameter) + ")";
        Argument buffer = Argument.of(parameter.name(), ANY_TYPE + attributes + " :: %1$s", "void")
                .inF08("type(*), dimension(..)" + attributes + (retainsBuffer() ? ", asynchronous" : "") + " :: %s")
                .converted("void *", "is_f08 ? " + described + " : weft_address($)");
        return sizeOf(parameter)
                .map(size -> buffer.before("if (scope.sections != NULL) weft_check_size(&scope, c_$, " + size + ");"))
                .orElse(buffer);
    }

    /** Returns the count and the datatype that a buffer must hold at least, unless some ranks may pass any buffer. */
    private Optional<String> sizeOf(Parameter buffer) {
        List<Parameter> rest = parameters.stream()
                .skip(parameters.indexOf(buffer))
                .dropWhile(Conversions::isBuffer)
                .toList();
        boolean mayBeUnused = (has("root") && has("sendbuf")) || function.name().contains("eighbor_");
        return !mayBeUnused
                        && rest.size() >= 2
                        && rest.get(0).type().matches("int|MPI_Count")
                        && rest.get(1).type().equals("MPI_Datatype")
                ? Optional.of("*" + rest.get(0).name() + ", *" + rest.get(1).name())
                : Optional.empty();
    }

    private Argument untyped(Parameter parameter) {
        String name = parameter.name();
        String width = function.name().matches("MPI_(Attr|Keyval)_.*") ? "int" : "MPI_Aint";
        Argument input = Argument.of(name, NUMBERS.get(width) + ", intent(in) :: %s", width);
        Argument address = Argument.of(name, ANY_TYPE + " :: %1$s", "void *").inF08("type(c_ptr) :: %s");
        return switch (name) {
            case "baseptr" -> address;
            // The standard leaves it unused outside mpi_f08, where programs pass anything.
            case "buffer_addr" ->
                address.converted("void *", "NULL").passing("&c_$").after("if (is_f08) *$ = weft_detached(c_$);");
            case "extra_state" -> extraState(width);
            case "attribute_val" -> {
                if (!has("flag")) {
                    yield input.converted("void *", "weft_box(*$)")
                            .after("if (code != MPI_SUCCESS) weft_free_box(c_$);");
                }
                yield Argument.of(name, NUMBERS.get(width) + " :: %s", width)
                        .converted("void *", "NULL")
                        .passing("&c_$")
                        .after("if (code == MPI_SUCCESS && *flag) *$ = weft_attribute_value(*"
                                + parameters.get(1).name() + ", c_$);");
            }
            default -> Argument.of(name, "logical :: %s", "void");
        };
    }

    private Argument extraState(String width) {
        String callbacks = parameters.stream()
                .filter(Conversions::isCallback)
                .map(Parameter::name)
                .collect(Collectors.joining(", "));
        if (has("request")) {
            // A callback may change it.
            return Argument.of("extra_state", NUMBERS.get(width) + ", target :: %s", width)
                    .passing("weft_request_state(" + callbacks + ", $)");
        }
        return Argument.of("extra_state", NUMBERS.get(width) + ", intent(in) :: %s", width)
                .passing((has("datarep") ? "weft_datarep_state(" : "weft_key_state(") + callbacks + ", *$)");
    }

    /** C calls a callback that has no extra state directly, and any other through the function of {@code bindings.h} with its name. */
    private Argument callback(Parameter parameter) {
        String type = baseType(parameter);
        String target = "$";
        if (has("extra_state")) {
            target = "(weft_procedure *) weft_" + parameter.name().replaceFirst("^(comm|type|win)_", "")
                    + (type.endsWith("_c") ? "_c" : "");
        }
        if (type.contains("conversion")) {
            target = "(weft_is_null_conversion($) ? NULL : " + target + ")";
        }
        // The standard has no MPI_Keyval_create in mpi_f08. Programs that call it there pass the callbacks of its
        // successor too.
        boolean isChecked = !function.name().equals("MPI_Keyval_create");
        return Argument.of(parameter.name(), "external :: %s", "weft_procedure")
                .inF08(isChecked ? "procedure(" + type + ") :: %s" : "external :: %s")
                .passing("(" + type + " *) " + target);
    }

    private Argument string(Parameter parameter) {
        Argument declared = Argument.of(parameter.name(), "character(len=*)" + intent(parameter) + " :: %s", "char");
        boolean keepsLeadingBlanks = parameter.name().matches("(comm|type|win)_name|string");
        return isInput(parameter)
                ? declared.passing("weft_string(&scope, $, $_length, " + keepsLeadingBlanks + ")")
                : declared.converted("char *", "weft_string_room(&scope, $_length)")
                        .after("weft_return_string($, $_length, c_$);");
    }

    private Argument strings(Parameter parameter) {
        String declaration = "character(len=*), intent(in) :: %s";
        return switch (parameter.declaration()) {
            case "char *argv[]" ->
                Argument.of("argv", declaration + "(*)", "char")
                        .passing("weft_argument_list(&scope, $, $_length, weft_is_root(*root, *comm))");
            case "char **argv[]" ->
                Argument.of("array_of_argv", declaration + "(count, *)", "char")
                        .passing("weft_argument_lists(&scope, $, $_length, " + lengthOf(parameter) + ")");
            default ->
                Argument.of(keyword(parameter), declaration + "(*)", "char")
                        .passing("weft_strings(&scope, $, $_length, " + lengthOf(parameter) + ")");
        };
    }

    private String lengthOfResult() {
        return parameters.stream()
                        .filter(parameter -> parameter.declaration().startsWith("char *"))
                        .findFirst()
                        .orElseThrow()
                        .name()
                + "_length";
    }

    /** Returns the standard's name, which the table shortens for some. */
    private String keyword(Parameter parameter) {
        String name = parameter.name();
        if (name.matches(NAMED_ARRAY_OF) && (isArray(parameter) || name.equals("statuses"))) {
            return "array_of_" + name;
        } else if (name.matches("[rs]displs") && has("rdispls") != has("sdispls")) {
            return "displs";
        }
        return name.equals("assertions") ? "assert" : name;
    }

    private IllegalArgumentException unknown(Parameter parameter) {
        return new IllegalArgumentException(
                "no rule says how Fortran passes " + parameter.declaration() + " of " + function.name());
    }

    /** The table does not tell whether an output is read too, so outputs have no intent. */
    private static String intent(Parameter parameter) {
        return isInput(parameter) ? ", intent(in)" : "";
    }

    private static boolean isInput(Parameter parameter) {
        // The standard's ranges are not const in C.
        return !isPointer(parameter) || parameter.declaration().matches("const .*|int ranges.*");
    }

    private static boolean isBuffer(Parameter parameter) {
        return baseType(parameter).equals("void")
                && !parameter.name().matches("attribute_val|baseptr|buffer_addr|extra_state|logical_(true|false)");
    }

    private static boolean isCallback(Parameter parameter) {
        return baseType(parameter).contains("_function");
    }

    private static boolean isPointer(Parameter parameter) {
        return parameter.type().endsWith("*");
    }

    private static boolean isArray(Parameter parameter) {
        return parameter.declaration().endsWith("]");
    }

    private static String baseType(Parameter parameter) {
        return parameter.declaration().replaceFirst("^const ", "").split(" ", -1)[0];
    }
}
