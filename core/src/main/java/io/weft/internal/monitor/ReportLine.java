package io.weft.internal.monitor;

/**
 * A line of a report that names a peer, such as "a message from" rank 3 "with tag 7 on world". The peer is a separate
 * field, so that the monitor can find cycles and group ranks whose lines differ only in it.
 */
public record ReportLine(String before, int peer, String after) {
    public static final int ANY_RANK = -1;

    /** For a line that names no rank. */
    public static final int NOBODY = -2;

    String about(String name) {
        return (before + " " + name + " " + after).strip();
    }

    @Override
    public String toString() {
        return peer == NOBODY ? before + " " + after : about(peer == ANY_RANK ? "any rank" : "rank " + peer);
    }
}
