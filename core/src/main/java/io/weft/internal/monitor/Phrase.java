package io.weft.internal.monitor;

/**
 * Words about a peer, such as "a message from" rank 3 "with tag 7 on world". The peer stands apart so that reports can
 * follow it, and group ranks that differ only in that.
 */
public record Phrase(String before, int peer, String after) {
    public static final int ANY_RANK = -1;

    /** For words that name no rank. */
    public static final int NOBODY = -2;

    String about(String name) {
        return (before + " " + name + " " + after).strip();
    }

    @Override
    public String toString() {
        return peer == NOBODY ? before + " " + after : about(peer == ANY_RANK ? "any rank" : "rank " + peer);
    }
}
