package io.weft.internal.progress;

import java.util.List;

/** Is told of the threads that wait in an engine, so that it can find deadlocks. It is called under the engine's lock. */
public interface StallListener {
    /** How long a wait lasts before the listener hears of it. */
    long STALL_NANOS = 1_000_000_000;

    /** Is called a few times a second while a wait has lasted longer than {@link #STALL_NANOS}. The list is valid during the call. */
    void review(List<Waiter> waiters, long now);

    /** Learns that a thread has begun or ceased to wait since the last review. */
    void onChange();
}
