package io.weft.c;

import static java.util.Objects.requireNonNull;

import io.weft.mpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the code that a C function jumps to, at its first call. Every argument arrives as a {@code long}, and the types of
 * the method's parameters say how they are read:
 *
 * <ul>
 *   <li>a number, a {@code boolean}, a {@code String}, a {@link Cell} or a {@link Handle} takes one;
 *   <li>a {@code Map} takes an info handle, which may be null;
 *   <li>any other record takes those of its components, and a {@link Form} all the rest;
 *   <li>a {@link Width} takes none.
 * </ul>
 *
 * Arguments that are left over are ignored, but the method's result is stored where the last one points.
 */
@SuppressWarnings("restricted")
final class Binder {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final Map<String, Class<? extends Holder>> HOLDERS = Map.of(
            "MPI_Comm",
            Comm.class,
            "MPI_Datatype",
            Type.class,
            "MPI_Win",
            Win.class,
            "MPI_File",
            OpenFile.class,
            "MPI_Session",
            OpenSession.class);
    private static final Set<String> SUBJECTS = Set.of("MPI_Comm", "MPI_Win", "MPI_File", "MPI_Session");

    private final String name;
    private final String method;
    private final boolean returnsCode;
    private final List<String> types;
    private int taken;

    /** Takes a {@link Signature#description}. */
    Binder(String description) {
        List<String> words = List.of(description.split(" ", -1));
        this.name = words.get(0);
        this.method = words.get(1);
        this.returnsCode = words.get(2).isEmpty();
        this.types = words.subList(3, words.size());
    }

    /** Is what the shim calls once it has started the JVM. It returns the address of {@link #bind}. */
    static long start(long arithmetic) throws ReflectiveOperationException {
        LongDoubles.arithmetic = arithmetic;
        return stub(own("bind", long.class, long.class));
    }

    static long bind(long description) {
try {
return stub(new Binder(C.text(description)).adapter());
} catch (ReflectiveOperationException e) {
throw new LinkageError("libmpi_abi and weft-c-abi.jar are of different builds", e);
}
}

static long stub(MethodHandle target) {
        MemoryLayout[] words = new MemoryLayout[target.type().parameterCount()];
        Arrays.fill(words, ValueLayout.JAVA_LONG);
        MemoryLayout result =
                target.type().returnType() == double.class ? ValueLayout.JAVA_DOUBLE : ValueLayout.JAVA_LONG;
        return Linker.nativeLinker()
                .upcallStub(target, FunctionDescriptor.of(result, words), Arena.global())
                .address();
    }

    /** Returns the method as a function of longs. One that returns an error code throws nothing. */
    MethodHandle adapter() throws ReflectiveOperationException {
        MethodHandle call = reading(LOOKUP.unreflect(find()));
        if (!returnsCode) {
            return call;
        }
        boolean stores = call.type().returnType() != void.class;
        call = MethodHandles.dropArguments(call, taken, longs(types.size() - taken - (stores ? 1 : 0)));
        if (stores) {
            call = MethodHandles.collectArguments(writer(call.type().returnType()), 0, call);
        }
        call = call.asType(call.type().changeReturnType(long.class));
        return MethodHandles.catchException(call, Throwable.class, reporter());
    }

    private Method find() throws ReflectiveOperationException {
        int dot = method.indexOf('.');
        for (Method candidate : Class.forName(Binder.class.getPackageName() + "." + method.substring(0, dot))
                .getDeclaredMethods()) {
            if (candidate.getName().equals(method.substring(dot + 1))
                    && !Modifier.isPrivate(candidate.getModifiers())) {
                return candidate;
            }
        }
        throw new NoSuchMethodException(method);
    }

    private MethodHandle reading(MethodHandle target) throws ReflectiveOperationException {
        int first = taken;
        MethodHandle adapted = target;
        for (Class<?> parameter : target.type().parameterArray()) {
            int position = taken - first;
            if (parameter == long.class || parameter == int.class) {
                taken++;
            } else if (parameter == Width.class) {
                adapted = MethodHandles.insertArguments(
                        adapted, position, name.endsWith("_c") ? Width.LARGE : Width.SMALL);
            } else {
                MethodHandle reader = reader(parameter);
                adapted = MethodHandles.collectArguments(
                        adapted, position, reader.asType(reader.type().changeReturnType(parameter)));
            }
        }
        return MethodHandles.explicitCastArguments(
                adapted, MethodType.methodType(target.type().returnType(), longs(taken - first)));
    }

    private MethodHandle reader(Class<?> parameter) throws ReflectiveOperationException {
        if (parameter == Form.class) {
            List<Class<?>> rest = longs(types.size() - taken);
            taken = types.size();
            return LOOKUP.findStatic(Form.class, "of", MethodType.methodType(Form.class, rest));
        }
        if (parameter.isRecord() && parameter != Cell.class) {
            return reading(LOOKUP.unreflectConstructor(parameter.getDeclaredConstructors()[0]));
        }
        String type = types.get(taken++);
        if (parameter == Cell.class) {
            return cell(type);
        } else if (parameter == boolean.class) {
            return own("isTrue", boolean.class, long.class);
        } else if (parameter == String.class) {
            return LOOKUP.findStatic(C.class, "text", MethodType.methodType(String.class, long.class));
        } else if (parameter == Map.class) {
            return LOOKUP.findStatic(Info.class, "hints", MethodType.methodType(Map.class, long.class));
        }
        Class<?> kind = parameter == Holder.class ? requireNonNull(HOLDERS.get(type)) : parameter;
        return LOOKUP.findStatic(kind, "of", MethodType.methodType(kind, long.class));
    }

    private static MethodHandle cell(String type) throws ReflectiveOperationException {
        return LOOKUP.findStatic(
                Cell.class, type.equals("int*") ? "ofInts" : "ofLongs", MethodType.methodType(Cell.class, long.class));
    }

    /** Returns what takes a result and the last argument. */
    private MethodHandle writer(Class<?> result) throws ReflectiveOperationException {
        if (result == Status.class) {
            return LOOKUP.findStatic(
                    Statuses.class, "store", MethodType.methodType(void.class, Status.class, long.class));
        }
        MethodHandle store =
                own("store", void.class, Handle.class.isAssignableFrom(result) ? Handle.class : long.class, Cell.class);
        return MethodHandles.explicitCastArguments(
                MethodHandles.filterArguments(store, 1, cell(types.getLast())),
                MethodType.methodType(void.class, result, long.class));
    }

    /** Returns what takes an exception and the arguments up to the one whose error handler is to have it. */
    private MethodHandle reporter() throws ReflectiveOperationException {
        MethodHandle report = MethodHandles.insertArguments(
                own("report", long.class, String.class, boolean.class, Throwable.class, long.class), 0, name);
        for (int i = 0; i < types.size(); i++) {
            boolean pointer = i == 0
                    && SUBJECTS.contains(types.get(i).replace("*", ""))
                    && types.get(i).endsWith("*");
            if (pointer || SUBJECTS.contains(types.get(i))) {
                return MethodHandles.dropArguments(MethodHandles.insertArguments(report, 0, pointer), 1, longs(i));
            }
        }
        return MethodHandles.insertArguments(MethodHandles.insertArguments(report, 0, false), 1, Abi.COMM_NULL);
    }

    static long report(String function, boolean pointer, Throwable thrown, long subject) {
        return Failure.of(thrown)
                .raise(
                        function,
                        Handle.peek(
                                pointer && subject != 0 ? Cell.ofLongs(subject).get() : subject));
    }

    static boolean isTrue(long flag) {
        return flag != 0;
    }

    static void store(long value, Cell cell) {
        cell.set(value);
    }

    static void store(Handle value, Cell cell) {
        cell.set(value.retain());
    }

    private static MethodHandle own(String method, Class<?> result, Class<?>... parameters)
            throws ReflectiveOperationException {
        return LOOKUP.findStatic(Binder.class, method, MethodType.methodType(result, parameters));
    }

    private static List<Class<?>> longs(int count) {
        return Collections.nCopies(count, long.class);
    }
}
