package io.weft.mpi;

import io.weft.internal.progress.Condition;

/** What a request waits for if that is not one transfer. Asking whether it is met changes nothing. */
interface Activity extends Condition {
    /** Is called once, after the end. It throws if the activity has failed. */
    Status finish();

    /** Tells whether only one thread can take it to its end, because of a buffer. */
    default boolean isConfined() {
        return false;
    }

    default boolean cancel() {
        return false;
    }

    /** Is the part of {@link Request#requestCancel} that asks the receiver. It needs the engine's lock. */
    default void requestCancel() {}
}
