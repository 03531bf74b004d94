package io.weft.internal.rma;

import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.Transport;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A region in shared memory, as its owner or a peer sees it.
 *
 * <pre>
 *    0  region   its number, or 0 once it is revoked
 *    8  owner
 *  128  the program's bytes
 * </pre>
 *
 * An access that races with the revocation lands in memory that the owner has given up and never uses again.
 */
final class Mapping {
    static final long HEADER_BYTES = Words.PADDING;
    private static final long REGION = 0;
    private static final long OWNER = 8;

    private final SharedMemory shared;
    private final MemorySegment whole;
    private final MemorySegment data;
    private final long region;

    private Mapping(SharedMemory shared, long region) {
        this.shared = shared;
        this.whole = shared.segment();
        this.data = whole.asSlice(HEADER_BYTES);
        this.region = region;
    }

    static Mapping create(SharedMemory shared, long owner, long region) {
        Words.set(shared.segment(), OWNER, owner);
        Words.setRelease(shared.segment(), REGION, region);
        return new Mapping(shared, region);
    }

    /** Maps the memory of a key, or returns null if this process cannot or the key does not fit it. */
    static @Nullable Mapping attach(TagEngine engine, RemoteKey key) {
        Transport transport = engine.transports().find(key.transport());
        if (transport == null) {
            return null;
        }
        try {
            SharedMemory shared = transport.attach(key.shared());
            MemorySegment memory = shared.segment();
            if (memory.byteSize() - HEADER_BYTES == key.bytes()
                    && Words.getAcquire(memory, REGION) == key.region()
                    && Words.get(memory, OWNER) == key.owner()) {
                return new Mapping(shared, key.region());
            }
            shared.close();
        } catch (IOException e) {
            engine.log().debug("cannot map remote memory: " + e.getMessage());
        }
        return null;
    }

    MemorySegment data() {
        return data;
    }

    /** Tells whether the region has not been revoked. Accesses must lie in it, and words must be aligned. */
    boolean isValid() {
        return Words.getAcquire(whole, REGION) == region;
    }

    void revoke() {
        Words.setRelease(whole, REGION, 0);
    }

    void close() {
        shared.close();
    }
}
