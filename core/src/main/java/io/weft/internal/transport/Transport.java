package io.weft.internal.transport;

import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An open transport, such as shared memory or TCP. One thread at a time uses it. */
public interface Transport {
    /** Returns the name by which {@code UCX_TLS} selects it. */
    String name();

    /** Says what it runs on, for the user. */
    String device();

    /** Returns what a peer's transport of the same name needs to connect. */
    byte[] address();

    /**
     * Returns a link that can be sent on at once. A failure that shows only later goes to the peer's sink.
     *
     * @throws IOException with the reason why this transport does not reach the peer
     */
    Link connect(long peer, byte[] address, Secret secret) throws IOException;

    /**
     * Forgets a peer, if it knows it, and lets the peer know. Frames that the link has accepted are still delivered. The
     * peer's sink may call this.
     */
    void disconnect(long peer);

    /** Drops the unsent frames to a dead peer, so that no close waits for it. After {@link #close}, any thread may call it. */
    default void abandon(long peer) {}

    /** Hands some of the frames that have arrived to their sinks, and returns a positive number if it did any work. */
    int poll();

    /** Makes sure that whatever arrives from now on rings the doorbell. */
    default void arm() {}

    /** Looks for peers that have gone without closing their connection, and tells their sinks. Called a few times a second. */
    default void audit() {}

    /**
     * Makes zeroed memory that peers can attach through their transport of the same name.
     *
     * @throws IOException with the reason why this transport cannot share memory among so many ranks
     */
    default SharedMemory share(long bytes, int ranks) throws IOException {
        throw new IOException(name() + " shares no memory");
    }

    /** Attaches the memory that a peer shared. */
    default SharedMemory attach(byte[] key) throws IOException {
        throw new IOException(name() + " shares no memory");
    }

    /** Registers off-heap memory for access by peers. The caller keeps it alive until the registration is closed. */
    default DeviceRegistration register(MemorySegment memory) throws IOException {
        throw new IOException(name() + " has no device for that");
    }

    /** Frees the transport. Frames that its links have accepted are still delivered. */
    void close();

    /** Returns its own threads, which end after {@link #close} once their work is done. */
    default List<Thread> threads() {
        return List.of();
    }
}
