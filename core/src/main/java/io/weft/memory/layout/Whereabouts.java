package io.weft.memory.layout;

import java.nio.ByteOrder;

/** Tells where the bytes of a buffer lie. */
public final class Whereabouts {
    private Whereabouts() {}

    /** Returns what {@link Storage} copies from and to. */
    public static Object storage(Located buffer) {
        return buffer.storage;
    }

    /** Returns where in the storage the first element lies. */
    public static long byteOffset(Located buffer) {
        return buffer.byteOffset;
    }

    /** Returns the order of the bytes of each element in the storage. */
    public static ByteOrder order(Located buffer) {
        return buffer.order;
    }
}
