package io.weft.c;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes the Java class that leads from a C function to its method, when the module is built. The types of the method's
 * parameters say how the arguments are read:
 *
 * <ul>
 *   <li>a number, a {@code boolean}, a {@code String} or a {@link Cell} takes one;
 *   <li>a {@link Caller} takes none, and any other record takes those of its components;
 *   <li>any other class takes one, through its static method {@code of(long)}.
 * </ul>
 *
 * Arguments that are left over are ignored. The method returns a number, a {@code boolean} or nothing.
 */
public class WrapperGenerator {
    protected final Signature function;
    protected final List<String> types;

    /** How many of the arguments have been read. */
    protected int taken;

    private final Binding binding;

    protected WrapperGenerator(Binding binding, Signature function) {
        this.binding = binding;
        this.function = function;
        this.types = function.types();
    }

    /** The class and its method have the function's name, which a deadlock report then shows. */
    final String source() throws ClassNotFoundException {
        Class<?> owner = Class.forName(
                binding.getClass().getPackageName() + "." + function.owner(),
                false,
                binding.getClass().getClassLoader());
        Method method = Arrays.stream(owner.getDeclaredMethods())
                .filter(candidate ->
                        candidate.getName().equals(function.method()) && !Modifier.isPrivate(candidate.getModifiers()))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(function.owner() + " has no " + function.method()));
        String call = function.owner() + "." + function.method() + arguments(method.getParameterTypes());
        return """
                final class %s {
                    static long %1$s(long arguments) {
                        %s
                    }
                }
                """.formatted(function.name(), body(call, method.getReturnType()));
    }

    protected String body(String call, Class<?> result) {
        return guarded(returning(call, result));
    }

    protected final String returning(String call, Class<?> result) {
        return switch (result.getName()) {
            case "void" -> call + "; return 0;";
            case "boolean" -> "return " + call + " ? 1 : 0;";
            case "double" -> "return Double.doubleToRawLongBits(" + call + ");";
            default -> "return " + call + ";";
        };
    }

    protected final String guarded(String statements) {
        return "try { %s } catch (Throwable e) { return %s; }".formatted(statements, binding.failure(function));
    }

    protected final String arguments(Class<?>[] parameters) {
        StringJoiner list = new StringJoiner(", ", "(", ")");
        for (Class<?> parameter : parameters) {
            list.add(read(parameter));
        }
        return list.toString();
    }

    /** Returns the expression for a parameter of the method. */
    protected String read(Class<?> parameter) {
        if (parameter == Caller.class) {
            return "new Caller(" + word(-1) + ")";
        } else if (parameter == Cell.class) {
            return cell(taken++);
        } else if (parameter.isRecord()) {
            return "new " + parameter.getCanonicalName()
                    + arguments(parameter.getDeclaredConstructors()[0].getParameterTypes());
        } else if (taken == types.size()) {
            throw new IllegalStateException(function.name() + " has too few arguments for " + function.method());
        }
        String word = word(taken++);
        return switch (parameter.getSimpleName()) {
            case "long" -> word;
            case "int" -> "(int) " + word;
            case "double" -> "Double.longBitsToDouble(" + word + ")";
            case "boolean" -> word + " != 0";
            case "String" -> "C.text(" + word + ")";
            default -> parameter.getCanonicalName() + ".of(" + word + ")";
        };
    }

    protected final String cell(int index) {
        return (types.get(index).equals("int*") ? "Cell.ofInts(" : "Cell.ofLongs(") + word(index) + ")";
    }

    protected static String word(int index) {
        return "Binder.argument(arguments, " + index + ")";
    }
}
