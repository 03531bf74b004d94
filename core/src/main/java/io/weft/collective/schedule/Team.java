package io.weft.collective.schedule;

import io.weft.job.Rank;
import io.weft.messaging.protocol.Peer;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks with a context of its own, as seen by one of them. */
public final class Team {
    public static final int CONTEXTS = 4;

    private final Rank self;
    private final int[] members;
    private final int rank;
    private final long context;
    private final @Nullable Peer[] peers;
    private int sequence;

    /**
     * Makes a team.
     *
     * @param members the ranks of the job, in the order of the team; the array is kept
     * @param context the first of {@link #CONTEXTS} numbers that no other team has; collectives use the second
     */
    public Team(Rank self, int[] members, int rank, long context) {
        this.self = self;
        this.members = members;
        this.rank = rank;
        this.context = context;
        this.peers = new Peer[members.length];
    }

    /** Returns a team of the same members with another context. */
    public Team withContext(long newContext) {
        return new Team(self, members, rank, newContext);
    }

    public Rank self() {
        return self;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return members.length;
    }

    public long context() {
        return context;
    }

    /** Returns the members, in an array that must not be changed. */
    public int[] members() {
        return members;
    }

    public int jobRankOf(int member) {
        return members[member];
    }

    public Peer peer(int member) {
        Peer peer = peers[member];
        if (peer == null) {
            peer = self.peer(members[member]);
            peers[member] = peer;
        }
        return peer;
    }

    /** Returns the tag by which a message of one member is told from those of the others. */
    public static long tag(int sender, int number) {
        return (long) sender << Integer.SIZE | Integer.toUnsignedLong(number);
    }

    long collectiveContext() {
        return context + 1;
    }

    int nextSequence() {
        return sequence++;
    }
}
