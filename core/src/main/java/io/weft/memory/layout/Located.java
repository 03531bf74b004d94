package io.weft.memory.layout;

import java.nio.ByteOrder;

/** What a buffer extends, so that Weft can find its bytes through {@link Whereabouts}, and programs cannot. */
public abstract class Located {
    protected final Object storage;
    protected final ByteOrder order;
    protected final long byteOffset;

    protected Located(Object storage, ByteOrder order, long byteOffset) {
        this.storage = storage;
        this.order = order;
        this.byteOffset = byteOffset;
    }
}
