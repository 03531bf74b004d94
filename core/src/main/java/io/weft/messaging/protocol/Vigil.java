package io.weft.messaging.protocol;

import org.jspecify.annotations.Nullable;

/** Is told of threads that wait for long, by those threads. */
public interface Vigil {
    long PATIENCE_NANOS = 1_000_000_000;

    /** One long wait. */
    interface Stall {
        /** Learns that the condition has been asked again, and was not met. */
        void persist(long now);

        void end();
    }

    Stall begin(Condition condition);

    /** Is called after each nap of a wait, with what it returned the time before. The waiter ends the last stall. */
    default @Nullable Stall watch(@Nullable Stall stall, Condition condition, long since, long now) {
        if (stall == null) {
            return now - since > PATIENCE_NANOS ? begin(condition) : null;
        }
        stall.persist(now);
        return stall;
    }

    static void end(@Nullable Stall stall) {
        if (stall != null) {
            stall.end();
        }
    }
}
