package io.weft.internal.tag;

import io.weft.internal.progress.Completion;
import java.lang.foreign.MemorySegment;

/**
 * The receiving side of the protocol for short messages, which are sent without asking.
 *
 * <pre>
 *  sender                          receiver
 *    EAGER  MORE  MORE ...  ---------&gt;        into the receive if one is posted, and otherwise into an unexpected message
 * </pre>
 *
 * A peer has one eager message under way at a time. The receiver copies one piece out while the next is copied in.
 */
final class Eager {
    /** No setting makes a longer message eager, so a frame cannot ask for more memory than this. */
    static final int LARGEST = 4 * 1024 * 1024;

    private final UnexpectedMemory unexpected;
    final long limit;

    Eager(UnexpectedMemory unexpected, long rendezvousThreshold) {
        this.unexpected = unexpected;
        this.limit = Math.min(rendezvousThreshold - 1, LARGEST);
    }

    boolean admits(Peer to, long size) {
        return size <= limit && !to.throttled;
    }

    /** Returns false if the frame makes no sense. */
    boolean onFirst(Peer from, long context, long tag, long description, MemorySegment memory, long at, int length) {
        int size = (int) description;
        if (size < length || size > LARGEST || from.incoming != null) {
            return false;
        }
        Receive receive = from.takeReceive(context, tag);
        if (receive == null) {
            return (length == size && from.tryPassingOn(context, tag, memory, at, length))
                    || keep(from, context, tag, description, memory, at, length);
        }
        receive.match(from, tag, Frames.signature(description), size, size);
        if (!receive.append(memory, at, length)) {
            from.incoming = receive;
        }
        return true;
    }

    private boolean keep(
            Peer from, long context, long tag, long description, MemorySegment memory, long at, int length) {
        int size = (int) description;
        UnexpectedMessage message = unexpected.allocate(from, size);
        message.describe(context, tag, Frames.signature(description), size);
        from.incoming = message;
        from.keep(message);
        return onMore(from, memory, at, length);
    }

    boolean onMore(Peer from, MemorySegment memory, long at, int length) {
        boolean last;
        if (from.incoming instanceof Receive receive && length <= receive.end - receive.position) {
            last = receive.append(memory, at, length);
        } else if (from.incoming instanceof UnexpectedMessage message && length <= message.size - message.received) {
            MemorySegment.copy(memory, at, message.payload, message.received, length);
            message.received += length;
            last = message.received == message.size;
        } else {
            return false;
        }
        if (last) {
            from.incoming = null;
        }
        return true;
    }

    /** Gives a receive what has come of a message, and directs the rest to it. */
    void deliver(UnexpectedMessage message, Peer from, Receive receive) {
        receive.match(from, message.tag, message.signature, message.size, message.size);
        Completion.Failure failure = message.failure();
        if (failure != null) {
            receive.fail(failure);
        } else if (!receive.append(message.payload, 0, message.received)) {
            from.incoming = receive;
        }
    }

    /** Ends the message that a peer has under way, if any. */
    void breakOff(Peer from, Completion.Failure failure) {
        if (from.incoming instanceof Receive receive) {
            receive.fail(failure);
        } else if (from.incoming instanceof UnexpectedMessage message) {
            message.recordFailure(failure);
        }
        from.incoming = null;
    }
}
