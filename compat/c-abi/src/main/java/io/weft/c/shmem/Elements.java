package io.weft.c.shmem;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.weft.c.C;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;

/** Views elements in the program's memory, of which only the width is known. */
final class Elements {
    private static final Buf MEMORY = Buf.of(C.MEMORY);

    private Elements() {}

    /** The count is a {@code size_t}. */
    static long bytes(long count, long width) {
        if (count < 0 || (width > 0 && count > Long.MAX_VALUE / width)) {
            throw Pe.current()
                    .error("no memory holds " + Long.toUnsignedString(count) + " elements of " + width + " bytes");
        }
        return count * width;
    }

    static Buf at(long address, long bytes) {
        return bytes == 0 ? Buf.EMPTY : MEMORY.slice(checked(address), bytes);
    }

    /** Views blocks of elements whose starts are a stride of elements apart. */
    static Buf strided(long address, long blocks, long length, long stride, long width) {
        if (blocks == 0 || stride == length) {
            return at(address, bytes(blocks, bytes(length, width)));
        }
        requireStride(stride, length);
        Datatype block = Datatype.BYTE.contiguous(bytes(length, width)).resized(0, bytes(stride, width));
        return MEMORY.as(block, blocks, checked(address));
    }

    static void requireStride(long stride, long length) {
        if (stride < length) {
            throw Pe.current().error("a stride is " + stride + ", but must be at least " + length);
        }
    }

    /** Reads an integer of 2, 4 or 8 bytes, and extends its sign. */
    static long read(long address, int width) {
        return switch (width) {
            case Long.BYTES -> C.MEMORY.get(JAVA_LONG_UNALIGNED, checked(address));
            case Integer.BYTES -> C.MEMORY.get(JAVA_INT_UNALIGNED, checked(address));
            default -> C.MEMORY.get(JAVA_SHORT_UNALIGNED, checked(address));
        };
    }

    static long checked(long address) {
        if (address < C.LOWEST_ADDRESS) {
            throw Pe.current().error("a pointer is null");
        }
        return address;
    }
}
