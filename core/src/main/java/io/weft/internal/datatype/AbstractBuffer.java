package io.weft.internal.datatype;

import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** What a buffer extends, so that Weft can learn of its bytes through {@link BufferLocation}, and programs cannot. */
public abstract class AbstractBuffer {
    protected final Object storage;
    protected final ByteOrder order;
    protected final long byteOffset;

    /** Null unless the storage holds elements in the other byte order. */
    protected final @Nullable ByteSwappedStorage swapped;

    /** Null while the element type says it all. */
    protected final @Nullable TypeSignature signature;

    /** Whether nobody has said what the bytes mean. */
    protected final boolean untyped;

    protected AbstractBuffer(
            Object storage,
            ByteOrder order,
            long byteOffset,
            @Nullable ByteSwappedStorage swapped,
            @Nullable TypeSignature signature,
            boolean untyped) {
        this.storage = storage;
        this.order = order;
        this.byteOffset = byteOffset;
        this.swapped = swapped;
        this.signature = signature;
        this.untyped = untyped;
    }
}
