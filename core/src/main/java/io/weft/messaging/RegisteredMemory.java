package io.weft.messaging;

import io.weft.internal.rma.Region;
import java.lang.foreign.MemorySegment;

/**
 * Memory that peers may access with its key. To poll for a peer's put, use a volatile or acquiring read. A plain read is enough
 * after receiving a message that the peer sent once its put had completed.
 */
public final class RegisteredMemory implements AutoCloseable {
    private final WorkerCore core;
    private final Region region;

    RegisteredMemory(WorkerCore core, Region region) {
        this.core = core;
        this.region = region;
    }

    /** Returns the memory. */
    public MemorySegment segment() {
        return region.memory();
    }

    /** Returns the bytes for {@link Endpoint#remoteMemory}. Any connected peer that has them may use the memory. */
    public byte[] key() {
        return region.key().encode();
    }

    /** Revokes the key, after which no peer touches the memory. Memory that the worker allocated is freed. */
    @Override
    public void close() {
        core.progress.run(() -> core.rma.revoke(region));
    }
}
