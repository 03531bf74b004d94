package io.weft.internal.collective.schedule;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.monitor.RankSummary;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Envelope;
import io.weft.internal.tag.Peer;
import io.weft.internal.trace.Tracer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks with a context of its own, as seen by one of them. */
public final class Team {
    public static final int CONTEXTS = 4;

    /** How often a member looks for the messages of a call that it has taken for another. A power of 2. */
    private static final int CALLS_PER_SEARCH = 32;

    private final Rank self;
    private final int[] members;
    private final int rank;
    private final long context;
    private final @Nullable Peer[] peers;
    private final FailureState failures;
    private final CallHistory history = new CallHistory();
    private volatile String name = "";

    /** Whether a collective has thrown, so that the program knows that the members are out of step. */
    private boolean broken;

    private volatile boolean brokenOff;

    /** Written last, since a thread that only asks whether its request has ended holds no lock. */
    private volatile int lossesSeen;

    private List<Integer> dead = List.of();
    private Completion.@Nullable Failure fault;

    /** A member that has finished, or -1. */
    private int finished = -1;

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
        this.failures = self.monitor().failures();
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

    /** Returns the peers that {@link #peer} has given out so far, in an array that it goes on filling. */
    public @Nullable Peer[] knownPeers() {
        return peers;
    }

    /** Tells whether a member is of another job, so that no launcher reports its end. */
    public boolean hasJoinedRanks() {
        for (int member : members) {
            if (member >= self.job().size()) {
                return true;
            }
        }
        return false;
    }

    /** Returns why a member that has closed will send nothing more, or null if it may. */
    public Completion.@Nullable Failure finishOf(int member) {
        return failures.isFinished(members[member])
                ? new Completion.Failure(ErrorClass.PEER_FAILED, peer(member) + " has finished")
                : null;
    }

    /** Returns the tag by which a message of one member is told from those of the others. */
    public static long tag(int sender, int number) {
        return (long) sender << Integer.SIZE | Integer.toUnsignedLong(number);
    }

    /** Tells the trace, if there is one, of bytes that move to or from a member. */
    public void trace(int member, long bytes, boolean inward) {
        Tracer tracer = self.tracer();
        if (tracer != null) {
            tracer.traffic(members[member], bytes, inward);
        }
    }

    public long collectiveContext() {
        return context + 1;
    }

    public String name() {
        return name;
    }

    public void setName(String newName) {
        name = newName;
    }

    /** Returns what reports call the team. */
    public String title() {
        return name.isEmpty() ? "an unnamed communicator of " + size() + (size() == 1 ? " rank" : " ranks") : name;
    }

    /** Returns what reports call one of its collectives. */
    public String titleOf(int number) {
        return Call.describe(history.find(number, 0));
    }

    public void addHistoryTo(List<RankSummary.CollectiveHistory> collectiveHistories) {
        if (size() > 1) {
            collectiveHistories.add(history.snapshot(context, title(), broken));
        }
    }

    /** Records the start of a collective, and returns its number. */
    public int begin(int signature) {
        int number = history.add(signature);
        if ((number & (CALLS_PER_SEARCH - 1)) == CALLS_PER_SEARCH - 1) {
            searchForStray();
        }
        return number;
    }

    /** Two members that both only send in a call would otherwise learn of their mismatch only at the end. */
    private void searchForStray() {
        Envelope oldest = self.engine().peek(collectiveContext(), 0, 0);
        if (oldest != null) {
            int own = history.find((int) oldest.tag(), oldest.signature());
            if (own != oldest.signature()) {
                throw Call.mismatch(this, own, (int) (oldest.tag() >> Integer.SIZE), oldest.signature());
            }
        }
    }

    /** Makes the error of a collective that has begun. */
    public WeftException breakDown(ErrorClass errorClass, String message) {
        broken = true;
        return self.error(errorClass, message);
    }

    /** Makes the error of a collective that an interrupt has ended. */
    public WeftException breakOff(String call) {
        brokenOff = true;
        return breakDown(
                ErrorClass.INTERRUPTED,
                call + ": the thread was interrupted while it waited; " + title() + " takes no more collectives");
    }

    /** Tells whether an interrupt has left this member out of step with the others. */
    public boolean isBrokenOff() {
        return brokenOff;
    }

    /** Throws if the team is revoked or has lost a member. */
    public void requireWhole(int signature) {
        failIf(fault(), signature);
    }

    /** Is {@link #requireWhole(int)} that also throws if a member which is waited for has finished. */
    public void requireWhole(int signature, int member) {
        if (failures.version() != 0) {
            failIf(fault() != null ? fault() : finishOf(member), signature);
        }
    }

    private void failIf(Completion.@Nullable Failure found, int signature) {
        if (found != null) {
            throw breakDown(found.errorClass(), Call.describe(signature) + ": " + found.message());
        }
    }

    /** Returns why no collective can succeed, if that is so. */
    public Completion.@Nullable Failure fault() {
        if (failures.version() != lossesSeen) {
            reassess();
        }
        return fault;
    }

    /** Returns the {@link #fault}, or else that a member has finished. */
    public Completion.@Nullable Failure faultOrFinish() {
        Completion.Failure found = fault();
        return found != null || finished < 0 ? found : finishOf(finished);
    }

    /** Returns the members that have died, by their ranks in the job and in the order of the news. */
    public List<Integer> dead() {
        return fault() == null ? List.of() : dead;
    }

    private synchronized void reassess() {
        int version = failures.version();
        // Each rank that finishes leads here too, and then there is mostly no death.
        List<Integer> deaths = failures.dead();
        if (!deaths.isEmpty()) {
            Set<Integer> all = Arrays.stream(members).boxed().collect(Collectors.toSet());
            dead = deaths.stream().filter(all::contains).toList();
        }
        fault = failures.isRevoked(context)
                ? FailureState.revocation()
                : dead.isEmpty() ? null : self.deathOf(dead.getFirst());
        for (int member = 0; finished < 0 && member < members.length; member++) {
            if (failures.isFinished(members[member])) {
                finished = member;
            }
        }
        lossesSeen = version;
    }
}
