package io.weft.internal.monitor;

import java.util.List;

/** What the arbiter tells a rank. They arrive in their order. */
public sealed interface Notice {
    /** Asks for a testimony, which a rank gives only if it is still stalled. */
    record Inquiry(int wave) implements Notice {}

    /** Asks where the rank is, whatever it does. */
    record Survey(int number) implements Notice {}

    /** Makes the rank's waits throw, since they would never end. */
    record Release(String reason) implements Notice {}

    /** A rank is gone: dead, or else closed in good order. */
    record Gone(int rank, boolean dead) implements Notice {}

    /** Answers a suspicion: the rank has neither closed nor died so far. */
    record Running(int rank) implements Notice {}

    record Revoked(long context) implements Notice {}

    /**
     * The outcome of an agreement, which is the same for all who get it.
     *
     * @param survivors the members that were alive, in their order
     * @param values the survivors' votes
     * @param unacknowledged whether a member is dead that some survivor had not acknowledged
     */
    record Decision(long context, int round, List<Integer> survivors, List<Long> values, boolean unacknowledged)
            implements Notice {}
}
