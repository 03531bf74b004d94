package io.weft.c;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Makes the code that a C function jumps to, at its first call. All have one signature, a pointer to the arguments and a
 * result, since the JVM spends milliseconds on each new one.
 */
@SuppressWarnings("restricted")
final class Binder {
    private Binder() {}

    /** The shim calls this once it has started the JVM. It returns the address of {@link #bind}. */
    static long start(long arithmetic) {
        LongDoubles.arithmetic = arithmetic;
        return stub(Binder.class, "bind");
    }

    /** Takes the name of a function, for which {@link WrapperGenerator} has made a class. */
    static long bind(long name) {
        try {
            return stub(Class.forName(Binder.class.getPackageName() + "." + C.text(name)), "call");
        } catch (ClassNotFoundException e) {
            throw new LinkageError("libmpi_abi and weft-c-abi.jar are of different builds", e);
        }
    }

    /** Returns an address for a static method that takes and returns a long, and throws nothing. */
    static long stub(Class<?> owner, String method) {
        try {
            MethodHandle target =
                    MethodHandles.lookup().findStatic(owner, method, MethodType.methodType(long.class, long.class));
            return Linker.nativeLinker()
                    .upcallStub(
                            target, FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG), Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner + " has no " + method, e);
        }
    }

    static long argument(long arguments, int index) {
        return C.MEMORY.get(ValueLayout.JAVA_LONG_UNALIGNED, arguments + (long) index * Long.BYTES);
    }

    /** Returns the handle in a variable that a call was to free. */
    static long held(long variable) {
        return variable < C.LOWEST_ADDRESS ? 0 : Cell.ofLongs(variable).get();
    }
}
