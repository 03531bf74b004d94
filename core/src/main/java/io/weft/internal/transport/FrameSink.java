package io.weft.internal.transport;

import java.lang.foreign.MemorySegment;

/** Takes what one peer sends. It must not poll the transport that calls it. */
public interface FrameSink {
    /** Takes a frame. The payload lies in off-heap memory that is valid only during the call. */
    void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length);

    /** Learns that no more frames will come or go. The reason is a phrase that follows the peer's name. */
    void onFailure(String reason);

    /** Learns that a connection manager has not reached the peer, so that nothing was sent. */
    default void onRefusal(String reason) {
        onFailure(reason);
    }

    /** Learns, before any frame, that the peer has made a connection on which it can be answered. */
    default void onConnectionRequest(ConnectionManager.ConnectionRequest call) {}

    /** Tells whether the next frame is likely to be of use at once. If not, it is better left where it is. */
    default boolean wantsMore() {
        return false;
    }
}
