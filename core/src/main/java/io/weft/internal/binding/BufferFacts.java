package io.weft.internal.binding;

import io.weft.internal.datatype.BufferLocation;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;

/** Where and how a buffer lies in memory, which programs of the native API need not know. */
public final class BufferFacts {
    private BufferFacts() {}

    /** Returns the address of the first element, or 0 for memory on the heap. */
    public static long address(Buf buffer) {
        return BufferLocation.storage(buffer) instanceof MemorySegment segment && segment.isNative()
                ? segment.address() + BufferLocation.byteOffset(buffer)
                : 0;
    }

    /** Returns how many bytes into its array or segment the first element lies. */
    public static long offset(Buf buffer) {
        return BufferLocation.byteOffset(buffer);
    }

    public static boolean hasNativeOrder(Buf buffer) {
        return BufferLocation.swapped(buffer) == null;
    }

    /** Views the elements as the bytes that travel, which match a message of any type and are in native order. */
    public static Buf asBytes(Buf buffer) {
        return (hasNativeOrder(buffer) ? buffer : Buf.join(buffer)).as(ElementType.BYTE);
    }
}
