package io.weft.internal.binding;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;

/** Where and how a buffer lies in memory, which programs of the native API need not know. */
public final class BufferFacts {
    private BufferFacts() {}

    /** Returns the address of the first element, or 0 for memory on the heap. */
    public static long address(Buf buffer) {
        return buffer.base() instanceof MemorySegment segment && segment.isNative()
                ? segment.address() + buffer.byteOffset()
                : 0;
    }

    /** Views the elements as the bytes that travel, which match a message of any type and are in native order. */
    public static Buf asBytes(Buf buffer) {
        return (buffer.isSwapped() ? Buf.join(buffer) : buffer).as(ElementType.BYTE);
    }
}
