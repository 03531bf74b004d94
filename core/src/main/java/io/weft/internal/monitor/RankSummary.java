package io.weft.internal.monitor;

import java.util.List;

/**
 * What a rank has sent, received and left undone.
 *
 * @param leftovers requests that have not ended and messages that have not been received, up to a limit
 */
public record RankSummary(List<Traffic> traffic, List<CollectiveHistory> histories, List<ReportLine> leftovers) {
    long framesTo(int peer) {
        return traffic.stream()
                .filter(sent -> sent.peer == peer)
                .mapToLong(Traffic::framesOut)
                .sum();
    }

    /**
     * The counts with one peer.
     *
     * @param lost whether the rank knows that nothing more will come from the peer
     * @param lastSent the tag and the communicator of the last message, or the empty string if that was Weft's own
     */
    public record Traffic(
            int peer,
            long framesOut,
            long framesIn,
            long messagesOut,
            long messagesIn,
            boolean lost,
            String lastSent) {}

    /**
     * The collectives that the rank has called on one communicator.
     *
     * @param digest sums up the signatures of all of them
     * @param latest the last few, the newest last
     * @param broken whether one has thrown, so that the program knows
     */
    public record CollectiveHistory(
            long context, String name, long count, long digest, List<CollectiveCall> latest, boolean broken) {

        long first() {
            return count - latest.size();
        }

        CollectiveCall call(long number) {
            return latest.get((int) (number - first()));
        }
    }

    /** One collective call. */
    public record CollectiveCall(int signature, String title) {}
}
