package io.weft.messaging;

import io.weft.messaging.remote.Region;
import java.lang.foreign.MemorySegment;

/**
 * Memory that peers may use through its key. To see a peer's put while it comes, read with a volatile or acquiring
 * access; after a message that the peer sent once the put had ended, a plain read will do.
 */
public final class RegisteredMemory implements AutoCloseable {
    private final Sessions sessions;
    private final Region region;

    RegisteredMemory(Sessions sessions, Region region) {
        this.sessions = sessions;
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
        sessions.progress.run(() -> sessions.regions.revoke(region));
    }
}
