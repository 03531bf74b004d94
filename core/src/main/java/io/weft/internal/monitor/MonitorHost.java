package io.weft.internal.monitor;

import io.weft.WeftException;

/** What the job monitor needs from whatever runs the job. No method may wait for a rank. */
public interface MonitorHost {
    void deliver(int rank, Notice notice);

    /** Prints a message for the user. */
    default void printMessage(String text) {
        System.err.println("weft: " + text);
    }

    /** Ends the job. */
    void fail(WeftException cause);
}
