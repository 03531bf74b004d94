package io.weft.c;

import io.weft.mpi.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Adds MPI's conventions to a {@link WrapperGenerator}:
 *
 * <ul>
 *   <li>a {@code Map} takes an info handle, which may be null;
 *   <li>a {@link CollectiveMode} takes all the arguments that are left, and a {@link CountWidth} none;
 *   <li>a function that returns an error code stores the method's result where its last argument points.
 * </ul>
 */
final class MpiWrapperGenerator extends WrapperGenerator {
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

    MpiWrapperGenerator(Binding binding, Signature function) {
        super(binding, function);
    }

    @Override
    protected String read(Class<?> parameter) {
        if (parameter == CountWidth.class) {
            return function.name().endsWith("_c") ? "CountWidth.LARGE" : "CountWidth.SMALL";
        } else if (parameter == CollectiveMode.class) {
            return "CollectiveMode.of"
                    + arguments(Collections.nCopies(types.size() - taken, long.class)
                            .toArray(Class<?>[]::new));
        } else if (parameter == Map.class) {
            return "Info.hints(" + word(taken++) + ")";
        } else if (parameter == Holder.class) {
            return HOLDERS.get(types.get(taken)) + ".of(" + word(taken++) + ")";
        }
        return super.read(parameter);
    }

    @Override
    protected String body(String call, Class<?> result) {
        return function.result().isEmpty()
                ? guarded(storing(call, result) + "; return Abi.SUCCESS;")
                : returning(call, result);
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

    /** Returns an expression for the handle whose error handler gets the function's errors. */
    static String subject(Signature function) {
        List<String> types = function.types();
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
}
