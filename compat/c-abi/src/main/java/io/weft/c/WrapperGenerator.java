package io.weft.c;

import io.weft.mpi.Status;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Writes the Java class that leads from a C function to its method, when the module is built. The types of the method's
 * parameters say how the arguments are read:
 *
 * <ul>
 *   <li>a number, a {@code boolean}, a {@code String}, a {@link Cell} or a {@link Handle} takes one;
 *   <li>a {@code Map} takes an info handle, which may be null;
 *   <li>any other record takes those of its components, and a {@link CollectiveMode} all the rest;
 *   <li>a {@link CountWidth} takes none.
 * </ul>
 *
 * Arguments that are left over are ignored, but the method's result is stored where the last one points.
 */
final class WrapperGenerator {
    private static final Map<String, String> HOLDERS = Map.of(
            "MPI_Comm",
            "Comm",
            "MPI_Datatype",
            "Type",
            "MPI_Win",
            "Win",
            "MPI_File",
            "FileHandle",
            "MPI_Session",
            "SessionHandle");

    /** The first argument of one of these types has the error handler. */
    private static final Set<String> SUBJECTS = Set.of("MPI_Comm", "MPI_Win", "MPI_File", "MPI_Session");

    private final Signature function;
    private final List<String> types;
    private int taken;

    WrapperGenerator(Signature function) {
        this.function = function;
        this.types = function.passed().stream().map(Signature.Parameter::type).toList();
    }

    String source() throws ClassNotFoundException {
        Method method = Arrays.stream(Class.forName(
                                WrapperGenerator.class.getPackageName() + "." + function.owner(),
                                false,
                                WrapperGenerator.class.getClassLoader())
                        .getDeclaredMethods())
                .filter(candidate ->
                        candidate.getName().equals(function.method()) && !Modifier.isPrivate(candidate.getModifiers()))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(function.owner() + " has no " + function.method()));
        String call = function.owner() + "." + function.method() + arguments(method.getParameterTypes());
        String body = switch (function.result()) {
            case "" -> """
                    try {
                                %s;
                                return Abi.SUCCESS;
                            } catch (Throwable e) {
                                return Failure.of(e).raise("%s", Handle.peek(%s));
                            }""".formatted(storing(call, method.getReturnType()), function.name(), subject());
            case "double" -> "return Double.doubleToRawLongBits(" + call + ");";
            default -> "return " + call + ";";
        };
        return """
                final class %s {
                    static long call(long arguments) {
                        %s
                    }
                }
                """.formatted(function.name(), body);
    }

    private String arguments(Class<?>[] parameters) {
        StringJoiner list = new StringJoiner(", ", "(", ")");
        for (Class<?> parameter : parameters) {
            list.add(read(parameter));
        }
        return list.toString();
    }

    private String read(Class<?> parameter) {
        if (parameter == CountWidth.class) {
            return function.name().endsWith("_c") ? "CountWidth.LARGE" : "CountWidth.SMALL";
        } else if (parameter == CollectiveMode.class) {
            return "CollectiveMode.of"
                    + arguments(Collections.nCopies(types.size() - taken, long.class)
                            .toArray(Class<?>[]::new));
        } else if (parameter == Cell.class) {
            return cell(taken++);
        } else if (parameter.isRecord()) {
            return "new " + parameter.getCanonicalName()
                    + arguments(parameter.getDeclaredConstructors()[0].getParameterTypes());
        }
        String type = types.get(taken);
        String word = word(taken++);
        return switch (parameter.getSimpleName()) {
            case "long" -> word;
            case "int" -> "(int) " + word;
            case "boolean" -> word + " != 0";
            case "String" -> "C.text(" + word + ")";
            case "Map" -> "Info.hints(" + word + ")";
            case "Holder" -> HOLDERS.get(type) + ".of(" + word + ")";
            default -> parameter.getSimpleName() + ".of(" + word + ")";
        };
    }

    private String storing(String call, Class<?> result) {
        if (result == void.class) {
            return call;
        }
        int last = types.size() - 1;
        if (taken > last) {
            throw new IllegalStateException(function.name() + " has no argument left for the result");
        }
        return result == Status.class
                ? "Statuses.store(" + call + ", " + word(last) + ")"
                : cell(last) + ".set(" + call + (result.isPrimitive() ? ")" : ".retain())");
    }

    private String subject() {
        if (types.size() == 1
                && SUBJECTS.contains(types.getFirst().replace("*", ""))
                && types.getFirst().endsWith("*")) {
            return "Binder.held(" + word(0) + ")";
        }
        return IntStream.range(0, types.size())
                .filter(index -> SUBJECTS.contains(types.get(index)))
                .mapToObj(WrapperGenerator::word)
                .findFirst()
                .orElse("0");
    }

    private String cell(int index) {
        return (types.get(index).equals("int*") ? "Cell.ofInts(" : "Cell.ofLongs(") + word(index) + ")";
    }

    private static String word(int index) {
        return "Binder.argument(arguments, " + index + ")";
    }
}
