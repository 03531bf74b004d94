package io.weft.internal.tag;

import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives, in constant time with wildcards too. A message goes to the oldest receive that accepts
 * it, and a receive takes the oldest message that it accepts.
 */
final class TagMatcher {
    static final long EXACT = -1L;

    final PostedQueue posted = new PostedQueue();
    final UnexpectedQueue unexpected = new UnexpectedQueue();

    /** Removes and returns the message that a receive would get. */
    @Nullable
    UnexpectedMessage takeArrival(long context, long tag, long mask) {
        UnexpectedMessage message = unexpected.find(context, tag, mask);
        if (message != null) {
            unexpected.remove(message);
        }
        return message;
    }

    /** Tells whether receives wait and no message does. */
    boolean awaitsArrivals() {
        return !posted.isEmpty() && unexpected.isEmpty();
    }
}
