package io.weft.internal.progress;

/** Work that a {@link ProgressEngine} drives, under its lock. */
public interface Pollable {
    /** Does one round of work, and returns a positive number if there was any. */
    int poll();

    /** Makes sure that whatever arrives from now on rings the doorbell. */
    default void arm() {}

    /** Looks after what no frame announces, such as a death. It is called a few times a second. */
    void audit();

    /** Tells whether something waits for room on a link. Nobody rings when there is room again. */
    boolean hasBacklog();
}
