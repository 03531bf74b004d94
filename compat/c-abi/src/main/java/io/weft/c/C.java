package io.weft.c;

import io.weft.internal.os.Library;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The memory and the functions of the C program. */
@SuppressWarnings("restricted")
public final class C {
    /** All of it, so that an offset is an address. */
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** Linux maps nothing below, so such an address stems from a null pointer or a constant such as {@code MPI_IN_PLACE}. */
    public static final long LOWEST_ADDRESS = 4096;

    private C() {}

    public static long checked(long pointer) {
        if (pointer < LOWEST_ADDRESS) {
            throw new Failure(Abi.ERR_ARG, "a pointer is null");
        }
        return pointer;
    }

    public static String text(long address) {
        return MEMORY.getString(checked(address));
    }

    /** Reads strings up to a null pointer. There are none if the array itself is null. */
    static List<String> texts(long address) {
        List<String> texts = new ArrayList<>();
        while (address != 0 && Cell.ofLongs(address).get(texts.size()) != 0) {
            texts.add(text(Cell.ofLongs(address).get(texts.size())));
        }
        return texts;
    }

    /** Stores as much of a string as fits with its terminating zero, and returns the bytes of that part. */
    public static int setText(long address, String text, int room) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(bytes.length, room - 1);
        MemorySegment.copy(bytes, 0, MEMORY, ValueLayout.JAVA_BYTE, checked(address), length);
        MEMORY.set(ValueLayout.JAVA_BYTE, address + length, (byte) 0);
        return length;
    }

    /** Returns the working folder. The JVM's own stays the one that it has started in. */
    static Path folder() {
        try {
            return Path.of("/proc/self/cwd").toRealPath();
        } catch (IOException e) {
            throw new Failure(Abi.ERR_NO_SUCH_FILE, "the working folder is gone", e);
        }
    }

    static int length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    /** Calls a function of integers and pointers. The caller cuts the result to its type. */
    public static long call(long function, long... arguments) {
        return Library.word(MemorySegment.ofAddress(checked(function)), arguments);
    }

    /** Calls a function of the program that returns an error code. */
    static void callBack(long function, long... arguments) {
        int code = (int) call(function, arguments);
        if (code != Abi.SUCCESS) {
            throw new Failure(code, "a callback has returned " + code);
        }
    }

    public static long libc(String function, long... arguments) {
        return call(Linker.nativeLinker().defaultLookup().findOrThrow(function).address(), arguments);
    }
}
