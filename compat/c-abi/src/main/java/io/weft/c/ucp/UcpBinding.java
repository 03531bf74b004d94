package io.weft.c.ucp;

import io.weft.c.Binding;
import io.weft.c.Cell;
import io.weft.c.Signature;
import io.weft.c.WrapperGenerator;
import io.weft.internal.ucp.UcsStatus;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Describes {@code libucp}. */
public final class UcpBinding implements Binding {
    private static final Set<String> STATUS_TYPES = Set.of("ucs_status_t", "ucs_status_ptr_t", "ssize_t");

    @Override
    public String header() {
        return "ucp_table.h";
    }

    @Override
    public String failure(Signature function) {
        return "Errors.report(\"%s\", e)%s"
                .formatted(function.name(), STATUS_TYPES.contains(function.returnType()) ? "" : " & 0");
    }

    @Override
    public String fill(String template, List<Signature> functions) {
        String types = functions.stream()
                .flatMap(function -> Arrays.stream(function.prototype("").split("\\W+", -1)))
                .filter(word -> word.matches("ucp_\\w+_[ht]") && !template.contains(word))
                .distinct()
                .map(type ->
                        "typedef void " + (type.endsWith("_h") || type.endsWith("_callback_t") ? "*" : "") + type + ";")
                .collect(Collectors.joining("\n"));
        String texts = Arrays.stream(UcsStatus.values())
                .map(status -> "{" + status.code + ", \"" + status.text + "\"}")
                .collect(Collectors.joining(", "));
        return Binding.super
                .fill(template, functions)
                .replace("@OPAQUE_TYPES@", types)
                .replace("@STATUS_TEXTS@", texts);
    }

    @Override
    public WrapperGenerator wrapper(Signature function) {
        return new WrapperGenerator(this, function) {
            @Override
            protected String read(Class<?> parameter) {
                if (Handle.class.isAssignableFrom(parameter)) {
                    return "Handle.get(" + word(taken++) + ", " + parameter.getCanonicalName() + ".class)";
                } else if (parameter == Options.class) {
                    return "Options.read(" + word(taken++) + ")";
                } else if (parameter == Cell.class && types.get(taken).equals("uint32_t*")) {
                    return "Cell.ofInts(" + word(taken++) + ")";
                }
                return super.read(parameter);
            }
        };
    }
}
