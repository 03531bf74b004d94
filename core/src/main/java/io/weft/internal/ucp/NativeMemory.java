package io.weft.internal.ucp;

import io.weft.internal.os.Library;
import io.weft.memory.Buf;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Memory that a program names by its address. */
public final class NativeMemory {
    /** Linux maps nothing below. */
    private static final long LOWEST_ADDRESS = 4096;

    private static final MemorySegment ALL = Library.at(0, Long.MAX_VALUE);
    private static final MemorySegment ALIGNED_ALLOC = libc("aligned_alloc");
    private static final MemorySegment FREE = libc("free");
    /** What {@code malloc} gives. */
    static final long ALIGNMENT = 16;

    private NativeMemory() {}

    private static MemorySegment libc(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    public static MemorySegment at(long address, long bytes) {
        if (bytes < 0 || (bytes > 0 && (address < LOWEST_ADDRESS || bytes > Long.MAX_VALUE - address))) {
            throw new StatusException(
                    UcsStatus.INVALID_PARAM,
                    "there is no buffer of " + Long.toUnsignedString(bytes) + " bytes at " + hex(address));
        }
        return ALL.asSlice(Math.max(0, address), bytes);
    }

    public static Buf buffer(long address, long bytes) {
        return Buf.of(at(address, bytes));
    }

    /** Returns an I/O vector. */
    public static Buf buffer(long[] addresses, long[] sizes) {
        Buf[] parts = new Buf[addresses.length];
        Arrays.setAll(parts, i -> buffer(addresses[i], sizes[i]));
        return Buf.join(parts);
    }

    /** Returns an address for {@link #free}, also for 0 bytes. */
    public static long allocate(long bytes) {
        return allocate(bytes, ALIGNMENT);
    }

    static long allocate(long bytes, long alignment) {
        long address = bytes < 0 ? 0 : Library.word(ALIGNED_ALLOC, alignment, alignUp(Math.max(1, bytes), alignment));
        if (address == 0) {
            throw new StatusException(
                    UcsStatus.NO_MEMORY, "there is no memory for " + Long.toUnsignedString(bytes) + " bytes");
        }
        return address;
    }

    public static void free(long address) {
        long _ = Library.word(FREE, address);
    }

    static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }
}
