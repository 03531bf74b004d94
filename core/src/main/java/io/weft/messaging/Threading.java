package io.weft.messaging;

/** Which threads use a {@link Worker}. */
public enum Threading {
    /**
     * One thread at a time, which may therefore use memory of a confined arena. Nothing moves, no callback runs and no peer's access to registered
     * memory is served, except while that thread waits or polls.
     */
    SINGLE,

    /** Any threads at once. Things move while one of them waits or polls. */
    MULTIPLE,

    /** Any threads at once, and a daemon thread of the worker's own that keeps things moving when they do not. */
    PROGRESS_THREAD
}
