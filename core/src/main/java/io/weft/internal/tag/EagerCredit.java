package io.weft.internal.tag;

/**
 * Bounds the eager messages that one peer has yet to read, on a link that would hold far more of them than the peer's
 * budget. A throttle comes too late for what already lies in a socket.
 *
 * <pre>
 *  sender                                    receiver
 *    EAGER  EAGER ...  CREDIT_REQUEST  ------&gt;          once half of the credit is spent
 *    &lt;-------------------------------  CREDIT(bytes)    what may follow the request
 * </pre>
 */
final class EagerCredit {
    /** A sender has this before it has asked, and is never given less. */
    static final long LEAST_BYTES = 256 * 1024;

    static final long MOST_BYTES = 16 * 1024 * 1024;

    private long left = Long.MAX_VALUE;
    private long requestBelow;
    private long leftAtRequest;
    private boolean requested;

    /** Starts to count. Until then, the link's own room is the bound. */
    void limit() {
        if (requestBelow == 0) {
            left = LEAST_BYTES;
            requestBelow = LEAST_BYTES / 2;
        }
    }

    boolean isAvailable() {
        return left > 0;
    }

    /** Counts a message, and tells whether the sender has to ask for more now. */
    boolean spend(long bytes) {
        left -= bytes + UnexpectedMemory.OVERHEAD_BYTES;
        return left < requestBelow && beginRequest();
    }

    /** Takes the answer, and tells whether the sender has to ask again. */
    boolean grant(long bytes) {
        if (!requested) {
            return false;
        }
        long granted = Math.clamp(bytes, LEAST_BYTES, MOST_BYTES);
        left = granted - (leftAtRequest - left);
        requestBelow = granted / 2;
        requested = false;
        return left < requestBelow && beginRequest();
    }

    private boolean beginRequest() {
        if (requested) {
            return false;
        }
        requested = true;
        leftAtRequest = left;
        return true;
    }
}
