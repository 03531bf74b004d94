package io.weft.internal.transport;

import io.weft.internal.util.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Makes client-server connections by socket address, as UCX's connection managers do.  */
public interface ConnectionManager {
    /** Returns the name by which {@code UCX_SOCKADDR_TLS_PRIORITY} selects it. */
    String name();

    /** Returns the name of the transport that its links belong to. */
    String transport();

    /** Says which addresses it serves, for the user. */
    String reach();

    /** Accepts connections from clients that hold the key. Each is reported to {@link FrameSink#onConnectionRequest}.
     *
     * @throws NoDeviceException if it does not serve the address, though another manager may */
    Port listen(InetSocketAddress address, Secret key) throws IOException;

    /** Returns a link that can be sent on at once. A failure goes to the peer's sink. */
    Link connect(long peer, InetSocketAddress address, Secret key) throws IOException;

    /** An address that is listened on. */
    interface Port {
        InetSocketAddress address();

        /** Returns when the address is free again. Connections that were made through it stay. */
        void close();
    }

    /**
     * A connection that a peer has made.
     *
     * @param port where it came in, or null if that was the transport's own address
     */
    record ConnectionRequest(
            String transport, Link link, @Nullable Port port, InetSocketAddress from) {}
}
