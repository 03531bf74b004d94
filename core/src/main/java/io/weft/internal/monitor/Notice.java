package io.weft.internal.monitor;

import java.util.List;

/** A message from the job monitor to a rank. Notices arrive in order. */
public sealed interface Notice {
    /** Asks for {@link RankReport.StallConfirmed}, which a rank sends only if it is still stalled. */
    record ConfirmStall(int wave) implements Notice {}

    /** Asks for {@link RankReport.Stacks}, which a rank always sends. */
    record StackRequest(int number) implements Notice {}

    /** Makes the rank's waits throw, since they would never end. */
    record AbortWaits(String reason) implements Notice {}

    /** A rank has died, or else has closed normally. */
    record Gone(int rank, boolean dead) implements Notice {}

    /** A rank has closed after it had sent so many frames to this one. Once they have come, a wait for that rank fails. */
    record Finished(int rank, long frames) implements Notice {}

    /** Answers a {@link RankReport.PeerQuery}: the rank has neither closed nor died so far. */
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
