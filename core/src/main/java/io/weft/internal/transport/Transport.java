package io.weft.internal.transport;

import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** One way of reaching peers, open and working. One thread at a time uses it. */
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

    /** Drops what is still owed to a peer that has died, so that no closing waits for it. After {@link #close}, any thread may call it. */
    default void abandon(long peer) {}

    /** Hands some of the frames that have arrived to their sinks, and returns a positive number if it did any work. */
    int poll();

    /** Makes sure that whatever arrives from now on rings the doorbell. */
    default void arm() {}

    /** Looks for peers that have gone without a word, and tells their sinks. Called a few times a second. */
    default void audit() {}

    /**
     * Makes zeroed memory that peers can attach through their transport of the same name.
     *
     * @throws IOException with the reason why this transport cannot share memory among so many parties
     */
    default SharedMemory share(long bytes, int parties) throws IOException {
        throw new IOException(name() + " shares no memory");
    }

    /** Attaches the memory that a peer shared. */
    default SharedMemory attach(byte[] key) throws IOException {
        throw new IOException(name() + " shares no memory");
    }

    /** Has the device serve peers' accesses to off-heap memory, which the caller keeps alive until the grant is closed. */
    default DeviceRegistration grant(MemorySegment memory) throws IOException {
        throw new IOException(name() + " has no device for that");
    }

    /** Frees the transport. Frames that its links have accepted are still delivered. */
    void close();
}
