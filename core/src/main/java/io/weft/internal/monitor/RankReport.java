package io.weft.internal.monitor;

import java.util.List;

/** A message from a rank to the job monitor. One rank's reports arrive in order, except for {@link Stacks}. */
public sealed interface RankReport {
    /**
     * The rank has been waiting for a while, and only another rank can end the wait.
     *
     * @param overdue whether it has waited for longer than {@code host_timeout}
     */
    record Stalled(boolean overdue) implements RankReport {}

    /** Something has changed since {@link Stalled}. */
    record Resumed() implements RankReport {}

    /**
     * Answers {@link Notice.ConfirmStall}: nothing has changed since {@link Stalled}, and every waiter has checked its
     * condition since the notice came.
     *
     * @param watchesMemory whether a store by any rank could end its wait
     * @param mayStore whether it has active threads, which could make such a store
     * @param mayCall whether those threads could also make calls
     */
    record StallConfirmed(
            int wave,
            boolean watchesMemory,
            boolean mayStore,
            boolean mayCall,
            List<ThreadReport> threadReports,
            RankSummary summary)
            implements RankReport {}

    /** Answers {@link Notice.StackRequest}. */
    record Stacks(int request, List<ThreadReport> threadReports) implements RankReport {}

    /** The rank has closed, and will send no more. */
    record Finalized(RankSummary summary) implements RankReport {}

    /** A warning for the user. The job prints only the first on each topic. */
    record Warning(String topic, String text) implements RankReport {}

    /** The rank has lost its connection to a peer, and asks whether the peer has died or closed. */
    record PeerQuery(int peer) implements RankReport {}

    /** The rank has been waiting for long, and asks for {@link Notice.Finished} of the ranks that have closed. */
    record FinishedQuery() implements RankReport {}

    record Revocation(long context, List<Integer> members) implements RankReport {}

    /** The rank's contribution to an agreement, with the failed ranks that it has acknowledged. */
    record Vote(long context, int round, List<Integer> members, List<Integer> acknowledged, long value)
            implements RankReport {}
}
