package io.weft.messaging.protocol;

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
    Arrival takeArrival(long context, long tag, long mask) {
        Arrival arrival = unexpected.find(context, tag, mask);
        if (arrival != null) {
            unexpected.remove(arrival);
        }
        return arrival;
    }

    /** Tells whether receives wait and no message does. */
    boolean isHungry() {
        return !posted.isEmpty() && unexpected.isEmpty();
    }
}
