package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * A C library whose functions take and return only integers and pointers. On both of Weft's architectures each of those
 * has a register of its own and spare registers do no harm, so one handle calls them all. Linux's own libraries need
 * {@link Libc#isAvailable()}.
 */
@SuppressWarnings("restricted")
public final class Library {
    private static final int MOST_ARGUMENTS = 6;
    private static final long LONGEST_TEXT = 4096;
    private static final FunctionDescriptor WORDS =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private final SymbolLookup symbols;

    /** A function has failed. */
    public static final class CallException extends IOException {
        private static final long serialVersionUID = 1L;

        private final int errno;

        CallException(String message, int errno) {
            super(message);
            this.errno = errno;
        }

        public int errno() {
            return errno;
        }
    }

    /** Each handle is linked on its first use, which takes milliseconds. */
    private static final class Plain {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(WORDS);
    }

    private static final class WithErrno {
        static final MethodHandle CALL =
                Linker.nativeLinker().downcallHandle(WORDS, Linker.Option.captureCallState("errno"));
    }

    private static final class ThreeWords {
        static final MethodHandle CALL =
                Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    }

    private record Return(long value, int errno) {}

    private Library(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    public static Library libc() {
        return new Library(Linker.nativeLinker().defaultLookup());
    }

    /** The library stays loaded for good. */
    public static Library load(String name) throws IOException {
        try {
            return new Library(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new IOException(name + " cannot be loaded", e);
        }
    }

    public boolean has(String function) {
        return symbols.find(function).isPresent();
    }

    /** Calls a function that returns a pointer, or null with {@code errno}. */
    public long make(String function, long... arguments) throws IOException {
        Return result = call(function, arguments);
        if (result.value == 0) {
            throw failure(function, result.errno);
        }
        return result.value;
    }

    /** Calls a function that returns 0, or else the number of an error, or -1 with {@code errno}. */
    public void run(String function, long... arguments) throws IOException {
        int error = count(function, arguments);
        if (error != 0) {
            throw failure(function, error);
        }
    }

    /** Calls a function that returns an {@code int}, which is negative with {@code errno}. */
    public int count(String function, long... arguments) throws IOException {
        Return result = call(function, arguments);
        if ((int) result.value < 0) {
            throw failure(function, result.errno);
        }
        return (int) result.value;
    }

    /** Calls a function that returns nothing, or nothing of use. */
    public void tell(String function, long... arguments) throws IOException {
        call(function, arguments);
    }

    /** Calls a function, and tells whether it has returned an {@code int} of 0. */
    public boolean succeeds(String function, long... arguments) throws IOException {
        return (int) word(function, arguments) == 0;
    }

    /** Calls a function that cannot fail. The caller cuts the result to its type. */
    public long word(String function, long... arguments) throws IOException {
        return call(function, arguments).value;
    }

    /** Does the same as {@link #word(String, long...)}, given the function's address. */
    public static long word(MemorySegment function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            return (long) Plain.CALL.invokeExact(function, all[0], all[1], all[2], all[3], all[4], all[5]);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }

    /** Calls a function that returns a string. */
    public String text(String function, long... arguments) throws IOException {
        return at(make(function, arguments), LONGEST_TEXT).getString(0);
    }

    /** Calls a function that returns a string in the locale's encoding. */
    public String localText(String function, long... arguments) throws IOException {
        long address = make(function, arguments);
        byte[] bytes = at(address, libc().word("strlen", address)).toArray(JAVA_BYTE);
        return new String(bytes, Charset.forName(System.getProperty("native.encoding"), Charset.defaultCharset()));
    }

    /** Calls a function by its address. This allocates nothing. */
    public static int call(MemorySegment function, long first, long second, long third) {
        try {
            return (int) ThreeWords.CALL.invokeExact(function, first, second, third);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }

    /** Returns memory that C has handed out. */
    public static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    public static CallException failure(String function, int errno) throws IOException {
        return new CallException(function + " failed: " + libc().localText("strerror", errno), errno);
    }

    private Return call(String function, long... arguments) throws IOException {
        MemorySegment code = symbols.find(function)
                .orElseThrow(() -> new IOException("the library is too old: it has no " + function));
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            long value = (long) WithErrno.CALL.invokeExact(code, state, all[0], all[1], all[2], all[3], all[4], all[5]);
            return new Return(value, state.get(JAVA_INT, 0));
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }
}
