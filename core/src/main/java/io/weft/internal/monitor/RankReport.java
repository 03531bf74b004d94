package io.weft.internal.monitor;

import java.util.List;

/** What a rank tells the arbiter. Those of one rank arrive in their order, except for {@link Whereabouts}. */
public sealed interface RankReport {
    /**
     * The rank has been waiting for a while, and only its peers can end that.
     *
     * @param overdue whether that has lasted for longer than any message should take
     */
    record Stalled(boolean overdue) implements RankReport {}

    /** Something has changed since {@link Stalled}. */
    record Resumed() implements RankReport {}

    /**
     * Answers an inquiry: nothing has changed since {@link Stalled}, and the rank has looked again since it was asked.
     *
     * @param watchesMemory whether a store by any rank could end its wait
     * @param mayStore whether it has threads that could make such a store
     * @param mayCall whether those threads could also make calls, so that the job may yet go on
     */
    record Testimony(
            int wave,
            boolean watchesMemory,
            boolean mayStore,
            boolean mayCall,
            List<ThreadReport> stances,
            RankSummary ledger)
            implements RankReport {}

    /** Answers a survey. */
    record Whereabouts(int survey, List<ThreadReport> stances) implements RankReport {}

    /** The rank has closed, and will send no more. */
    record Farewell(RankSummary ledger) implements RankReport {}

    /** Words for the user, of which the job prints only the first on each topic. */
    record Remark(String topic, String text) implements RankReport {}

    /** The rank has lost touch with a peer, and asks whether that has died or closed. */
    record Suspicion(int peer) implements RankReport {}

    record Revocation(long context, List<Integer> members) implements RankReport {}

    /** The rank's part in one of a communicator's agreements, with the deaths that it has acknowledged. */
    record Vote(long context, int round, List<Integer> members, List<Integer> acknowledged, long value)
            implements RankReport {}
}
