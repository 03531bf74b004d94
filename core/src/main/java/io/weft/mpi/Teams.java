package io.weft.mpi;

import io.weft.internal.collective.schedule.Team;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The ranks of a communicator. Within one group, the three teams are the same.
 *
 * @param local the group of this rank
 * @param remote the group whose ranks it sends to
 * @param whole both groups, in an order that they agree on
 */
record Teams(Team local, Team remote, Team whole) {
    /** Added to the context for the messages that pair partitioned requests. */
    static final int PARTITIONED = 2;

    /** Added to the context for the messages by which two groups meet. */
    static final int MEETING = 3;

    static Teams of(Team team) {
        return new Teams(team, team, team);
    }

    static Teams between(Team local, int[] remote, boolean low) {
        int[] both = IntStream.concat(
                        Arrays.stream(low ? local.members() : remote), Arrays.stream(low ? remote : local.members()))
                .toArray();
        return new Teams(
                local,
                new Team(local.self(), remote, -1, local.context()),
                new Team(local.self(), both, local.rank() + (low ? 0 : remote.length), local.context()));
    }

    boolean isInter() {
        return whole.size() != local.size();
    }

    /** Tells whether the local group comes first in the whole. */
    boolean isLow() {
        return whole.rank() == local.rank();
    }

    Teams withContext(long context) {
        return isInter()
                ? between(local.withContext(context), remote.members(), isLow())
                : of(local.withContext(context));
    }
}
