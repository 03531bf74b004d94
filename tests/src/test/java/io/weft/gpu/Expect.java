package io.weft.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The assertions of checks that run where there is no JUnit. Those about the stand-in's counts check nothing on a real driver. */
final class Expect {
    private static final List<String> COUNTS =
            List.of("kernels", "opens", "mappings", "resources", "host_copies", "host_bytes", "imported_bytes");

    @SuppressWarnings("restricted")
    private static final Optional<MethodHandle> COUNT = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())
            .find("stand_in_count")
            .map(code -> Linker.nativeLinker().downcallHandle(code, FunctionDescriptor.of(JAVA_LONG, ADDRESS)));

    private Expect() {}

    static void that(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static void contents(Buf buffer, long[] expected, String what) {
        long[] actual = new long[(int) buffer.count()];
        Packing.pack(buffer, Buf.of(actual));
        int index = Arrays.mismatch(actual, expected);
        that(index < 0, what + " is wrong at element " + index + " of " + expected.length);
    }

    static void failure(ErrorClass expected, String phrase, Runnable call) {
        try {
            call.run();
        } catch (WeftException e) {
            that(
                    e.errorClass() == expected && e.getMessage().contains(phrase),
                    e.errorClass() + ": " + e + " instead of: " + phrase);
            return;
        }
        throw new AssertionError("no error instead of: " + phrase);
    }

    /** Returns what the stand-in has done so far in this process, or nothing on a real driver. */
    static Map<String, Long> counts() {
        Map<String, Long> counts = new HashMap<>();
        try (Arena arena = Arena.ofConfined()) {
            for (String name : COUNT.isPresent() ? COUNTS : List.<String>of()) {
                counts.put(name, (long) COUNT.orElseThrow().invokeExact(arena.allocateFrom(name)));
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return counts;
    }

    static void growth(Map<String, Long> before, Map<String, Long> expected) {
        counts().forEach((name, now) -> {
            long growth = now - before.get(name);
            that(
                    growth == expected.getOrDefault(name, growth),
                    name + " has grown by " + growth + " instead of " + expected);
        });
    }

    /** Streams and kernels must have been freed one by one, and not only along with their context. */
    static void thatNothingIsLeft() {
        that(counts().getOrDefault("resources", 0L) == 0, "the driver still holds " + counts());
    }
}
