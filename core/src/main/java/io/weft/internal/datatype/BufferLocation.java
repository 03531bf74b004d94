package io.weft.internal.datatype;

import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Tells where the bytes of a buffer lie, and what they are. */
public final class BufferLocation {
    private BufferLocation() {}

    /** Returns what {@link Storage} copies from and to. */
    public static Object storage(AbstractBuffer buffer) {
        return buffer.storage;
    }

    /** Returns where in the storage the first element lies. */
    public static long byteOffset(AbstractBuffer buffer) {
        return buffer.byteOffset;
    }

    /** Returns the order of the bytes of each element in the storage. */
    public static ByteOrder order(AbstractBuffer buffer) {
        return buffer.order;
    }

    /** Returns storage that shows the buffer's elements in native byte order, or null if they are stored so. */
    public static @Nullable ByteSwappedStorage swapped(AbstractBuffer buffer) {
        return buffer.swapped;
    }

    /** Returns the type signature of records, or of items whose elements have several types, and otherwise null. */
    public static @Nullable TypeSignature signature(AbstractBuffer buffer) {
        return buffer.signature;
    }

    /** Tells whether the buffer is memory that has not been given a type, and so has no numbers to compute with. */
    public static boolean isUntyped(AbstractBuffer buffer) {
        return buffer.untyped;
    }
}
