package io.weft.messaging;

/** Which threads use a {@link Worker}. */
public enum Threading {
    /**
     * One thread at a time, which may therefore use memory of a confined arena. The worker transfers data, runs callbacks and
     * serves accesses to registered memory only while that thread waits or polls.
     */
    SINGLE,

    /** Any number of threads at once. The worker makes progress while one of them waits or polls. */
    MULTIPLE,

    /** Any number of threads at once. The worker's own daemon thread makes progress when none of them does. */
    PROGRESS_THREAD,
    /**
     * Like {@link #PROGRESS_THREAD}, but handlers and callbacks run only inside {@link Worker#progress}, as in UCP. What one throws comes
     * out of that call.
     */
    DEFERRED_CALLBACKS
}
