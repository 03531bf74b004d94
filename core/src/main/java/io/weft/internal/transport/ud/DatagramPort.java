package io.weft.internal.transport.ud;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Moves datagrams, and may lose, repeat or reorder them. No method waits. */
public interface DatagramPort {
    /** The route to one other port. */
    @FunctionalInterface
    interface Route {
        void send(ByteBuffer datagram);

        /** Returns the size of the longest datagram that the other end takes. */
        default int largest() {
            return Datagram.LONGEST;
        }
    }

    /** Returns the size of the longest datagram to send, which is at most {@link Datagram#LONGEST}. */
    int largest();

    /** The route may lead to each of a peer's addresses, so it is for use until the peer has answered. */
    Route routeTo(byte[] address) throws IOException;

    /** Puts the next datagram into the buffer and returns the route back, or returns null if none has come. */
    @Nullable
    Route receive(ByteBuffer buffer);
}
