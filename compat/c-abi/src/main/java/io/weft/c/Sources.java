package io.weft.c;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a library's header, its exports and the Java classes that they call, when the module is built. */
public final class Sources {
    private Sources() {}

    /** Takes the class of a {@link Binding}, the template of the header, and the three files to write. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Binding binding = Class.forName(arguments[0])
                .asSubclass(Binding.class)
                .getConstructor()
                .newInstance();
        List<Signature> functions = binding.functions();
        StringBuilder exports =
                new StringBuilder("""
                #include "shim.h"

                #pragma GCC visibility push(%s)
                #include "%s"

                """.formatted(binding.isExported() ? "default" : "hidden", binding.header()));
        StringBuilder wrappers =
                new StringBuilder("""
                package %s;

                import io.weft.c.*;

                """.formatted(binding.getClass().getPackageName()));
        for (Signature function : functions) {
            exports.append(export(binding, function));
            wrappers.append(binding.wrapper(function).source());
        }
        Files.writeString(Path.of(arguments[2]), binding.fill(Files.readString(Path.of(arguments[1])), functions));
        Files.writeString(Path.of(arguments[3]), exports);
        Files.writeString(Path.of(arguments[4]), wrappers);
    }

    private static String export(Binding binding, Signature function) {
        String result = switch (function.returnType()) {
            case "void" -> "(void) ";
            case "double" -> "return from_bits";
            default -> "return (" + function.returnType() + ") ";
        };
        String arguments = function.passed().stream()
                .map(parameter ->
                        (parameter.type().equals("double") ? ", to_bits(" : ", (int64_t) (") + parameter.name() + ")")
                .collect(Collectors.joining());
        String twin = binding.isProfiled() ? "TWIN(%s, %s%1$s);\n".formatted(function.name(), binding.prefix()) : "";
        return """
                %s {
                    static struct weft_function weft_function = {"%s.%s", NULL};
                    %s(weft_call(&weft_function, (int64_t[]) {0%s}));
                }
                %s
                """.formatted(
                        function.prototype(binding.prefix()),
                        binding.getClass().getPackageName(),
                        function.name(),
                        result,
                        arguments,
                        twin);
    }
}
