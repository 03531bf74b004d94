package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;

/** Binds system calls of 64-bit Linux. They go through {@code syscall}, which every C library has. */
public final class Libc {
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");

    // Asking the module first is what keeps the JDK's warning about restricted methods away.
    private static final boolean AVAILABLE = Libc.class.getModule().isNativeAccessEnabled()
            && !isSwitchedOff()
            && "Linux".equals(System.getProperty("os.name"))
            && (ARCHITECTURE.equals("amd64") || ARCHITECTURE.equals("aarch64"));

    private Libc() {}

    public static boolean isAvailable() {
        return AVAILABLE;
    }

    /** Reads {@code linux_calls} directly, since it holds for the whole JVM and this package cannot use the settings. */
    public static boolean isSwitchedOff() {
        String value = System.getProperty("weft.linux_calls", System.getenv("WEFT_LINUX_CALLS"));
        return value != null && value.strip().equalsIgnoreCase("off");
    }

    /** Picks a call's number: from asm/unistd_64.h on x86-64, and from asm-generic/unistd.h on Arm. */
    static long number(long onAmd64, long onAarch64) {
        return ARCHITECTURE.equals("amd64") ? onAmd64 : onAarch64;
    }

    /** Returns a handle that takes the call's number and then the given arguments, and returns a {@code long}. */
    @SuppressWarnings("restricted")
    static MethodHandle syscall(MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG).appendArgumentLayouts(arguments),
                Linker.Option.firstVariadicArg(1));
    }

    /** A downcall throws only what checking its arguments throws, which is never a checked exception. */
    public static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }
}
