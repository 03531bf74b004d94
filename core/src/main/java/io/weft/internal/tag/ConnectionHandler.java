package io.weft.internal.tag;

import io.weft.internal.progress.Completion;
import io.weft.internal.transport.ConnectionManager;
import java.lang.foreign.MemorySegment;

/** The handshake, active messages and streams of one connection of the messaging library. Its {@code toString} names the peer. */
public interface ConnectionHandler {
    /** Kinds of frame from here on are its own, up to those of the {@link RmaHandler}. */
    int FIRST_KIND = 16;

    /** Takes a frame of its own kinds, or any frame before the peer is admitted. Returns false if it makes no sense. */
    boolean onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length);

    /** Is offered a message that no receive waits for, and that came in one frame. Returns true if it has copied it. */
    boolean takeWhole(long context, long tag, MemorySegment memory, long offset, int length);

    /** Is offered a message that no receive waits for, whose bytes have yet to come. Returns true to keep it. */
    boolean take(UnexpectedMessage message);

    void onConnectionRequest(ConnectionManager.ConnectionRequest call);

    /** Learns why a connection manager has not reached the peer, and tells whether another is trying now. */
    boolean tryAnotherWay(String reason);

    /** Learns that the peer's transfers have been ended. */
    void onFailure(Completion.Failure cause);
}
