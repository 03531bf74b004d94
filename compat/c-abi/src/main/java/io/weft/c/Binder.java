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
public final class Binder {
    /** The words of the shim's {@code struct shared}. */
    private static final int ARITHMETIC = 0;

    private static final int FLUSH = 1;
    private static final int AT_EXIT = 2;
    static final int SHARED_WORDS = 3;

    private static volatile Cell shared = Cell.ofLongs(0);

    private Binder() {}

    /** The shim calls this once it has started the JVM. It returns the address of {@link #bind}. */
    static long start(long sharedAddress) {
        shared = Cell.ofLongs(sharedAddress);
        LongDoubles.arithmetic = shared.get(ARITHMETIC);
        return stub(Binder.class, "bind");
    }

    /** Takes the name of a class that a {@link WrapperGenerator} has made, whose method has the same name, or else {@code Class#method}. */
    static long bind(long name) {
        try {
            String text = C.text(name);
            int mark = text.indexOf('#');
            return stub(
                    Class.forName(mark < 0 ? text : text.substring(0, mark)),
                    text.substring(Math.max(mark, text.lastIndexOf('.')) + 1));
        } catch (ClassNotFoundException e) {
            throw new LinkageError("Weft's C libraries and weft-c-abi.jar are of different builds", e);
        }
    }

    /** Flushes the program's streams. */
    public static void flushOutput() {
        C.call(shared.get(FLUSH));
    }

    /** Has the shim call {@link World#atExit} when the process exits. */
    static void leaveAtExit() {
        shared.set(AT_EXIT, stub(World.class, "atExit"));
    }

    /** Returns an address for a static method that takes and returns a long, and throws nothing. */
    public static long stub(Class<?> owner, String method) {
        try {
            MethodHandle target = MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .findStatic(owner, method, MethodType.methodType(long.class, long.class));
            return Linker.nativeLinker()
                    .upcallStub(
                            target, FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG), Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner + " has no " + method, e);
        }
    }

    public static long argument(long arguments, int index) {
        return C.MEMORY.get(ValueLayout.JAVA_LONG_UNALIGNED, arguments + (long) index * Long.BYTES);
    }

    /** Returns the handle in a variable that a call was to free. */
    static long held(long variable) {
        return variable < C.LOWEST_ADDRESS ? 0 : Cell.ofLongs(variable).get();
    }
}
