package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.progress.Wait;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The layer of {@link Communicator} by which a program goes on after ranks have died, as in the ULFM proposal. A death
 * ends the job unless that was started with {@code --with-ft ulfm}, or its threads with the setting {@code ft=ulfm}.
 */
abstract sealed class RecoveryCalls extends MeetingCalls permits Communicator {
    private int rounds;

    RecoveryCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    /** Returns the ranks that are known to have died, in the order that this became known. It only grows. */
    public Group failedRanks() {
        return new Group(
                call(() -> teams.whole().dead()).stream().mapToInt(rank -> rank).toArray(),
                caller.rank.job().rank());
    }

    /**
     * Accepts the first few deaths of {@link #failedRanks}, so that they no longer fail a receive from any rank.
     *
     * @return how many are accepted now
     */
    public int acknowledgeFailures(int count) {
        if (count < 0) {
            throw refusal(ErrorClass.ARGUMENT, "cannot acknowledge " + count + " failures");
        }
        return call(() -> {
            acknowledged =
                    Math.max(acknowledged, Math.min(count, teams.whole().dead().size()));
            return acknowledged;
        });
    }

    /**
     * Makes the calls on this communicator throw {@link ErrorClass#REVOKED} on all its ranks, also those under way. Only
     * the calls for recovery and {@code close} still work. It waits for no other rank.
     */
    public void revoke() {
        var _ = call(() -> {
            if (!caller.tolerant) {
                throw error(ErrorClass.UNSUPPORTED, "revoke needs --with-ft ulfm, or for threads the setting ft=ulfm");
            }
            caller.failures.revoke(team.context(), members("revoke"));
            return true;
        });
        caller.wake();
    }

    /** Tells whether this rank has learnt of a {@link #revoke}. */
    public boolean isRevoked() {
        return caller.failures.isRevoked(team.context());
    }

    /** Makes a communicator of the ranks that are alive, in their order. All of those call it, and no death makes it fail. */
    public Communicator shrink() {
        return shrinkAsync().result();
    }

    /** Starts a {@link #shrink}. */
    public ResultRequest<Communicator> shrinkAsync() {
        return vote("shrink", caller.allocateContext(), decision -> {
            Set<Integer> alive = Set.copyOf(decision.survivors());
            Team local = teamOf(
                    Arrays.stream(team.members()).filter(alive::contains).toArray(),
                    decision.values().getFirst());
            int[] remote =
                    Arrays.stream(peers.members()).filter(alive::contains).toArray();
            if (remote.length == 0) {
                throw refusal(ErrorClass.PEER_FAILED, "shrink: all ranks of the other group have died");
            }
            return offspring(isInter() ? Teams.between(local, remote, teams.isLow()) : Teams.of(local));
        });
    }

    /** Gives all survivors the same answer. All of those call it, and no death makes it fail. */
    public Agreement agree(int flags) {
        return agreeAsync(flags).result();
    }

    /** Starts an {@link #agree}. */
    public ResultRequest<Agreement> agreeAsync(int flags) {
        return vote("agree", flags, decision -> {
            Set<Integer> counted = Arrays.stream(peers.members()).boxed().collect(Collectors.toSet());
            int all = IntStream.range(0, decision.survivors().size())
                    .filter(index -> counted.contains(decision.survivors().get(index)))
                    .map(index -> decision.values().get(index).intValue())
                    .reduce(-1, (one, other) -> one & other);
            return new Agreement(all, decision.unacknowledged());
        });
    }

    private <T> ResultRequest<T> vote(String call, long value, Function<Notice.Decision, T> reading) {
        Ballot ballot = call(() -> new Ballot(
                team.context(),
                caller.failures.vote(new RankReport.Vote(
                        team.context(),
                        rounds++,
                        members(call),
                        teams.whole().dead().subList(0, acknowledged),
                        value))));
        return new ResultRequest<>(new Request(this, ballot), _ -> reading.apply(ballot.decision.resultNow()));
    }

    private List<Integer> members(String call) {
        requireUnclosed(call);
        List<Integer> members = Arrays.stream(teams.whole().members()).boxed().toList();
        if (Collections.max(members) >= caller.rank.job().size()) {
            throw error(ErrorClass.UNSUPPORTED, call + " on a communicator with ranks of another job");
        }
        return members;
    }

    private record Ballot(long context, CompletableFuture<Notice.Decision> decision) implements Activity {
        @Override
        public boolean isMet() {
            return decision.isDone();
        }

        @Override
        public boolean explain(List<Wait> waits) {
            return waits.add(Wait.of(Wait.Kind.VOTES, context));
        }

        @Override
        public Status finish() {
            return Status.EMPTY;
        }
    }
}
