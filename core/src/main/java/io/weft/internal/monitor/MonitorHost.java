package io.weft.internal.monitor;

import io.weft.WeftException;

/** What the arbiter needs from whatever runs the job. None of its methods may wait for a rank. */
public interface MonitorHost {
    void deliver(int rank, Notice notice);

    /** Tells the user. */
    void say(String text);

    /** Ends the job. */
    void fail(WeftException verdict);
}
