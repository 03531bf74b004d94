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
 * The calls of a {@link Communicator} by which a program goes on after ranks have died, as in the ULFM proposal. A death
 * ends the job unless that was started with {@code --with-ft ulfm}, or its threads with the setting {@code ft=ulfm}.
 */
final class RecoveryCalls {

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;

    RecoveryCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
    }

    Group failedRanks() {
        return new Group(
                state.call(() -> state.teams.whole().dead()).stream()
                        .mapToInt(rank -> rank)
                        .toArray(),
                caller.rank.job().rank());
    }

    int acknowledgeFailures(int count) {
        if (count < 0) {
            throw state.refusal(ErrorClass.ARGUMENT, "cannot acknowledge " + count + " failures");
        }
        return state.call(() -> {
            state.acknowledged = Math.max(
                    state.acknowledged,
                    Math.min(count, state.teams.whole().dead().size()));
            return state.acknowledged;
        });
    }

    void revoke() {
        var _ = state.call(() -> {
            caller.failures.revoke(state.team.context(), members("revoke"));
            return true;
        });
        caller.wake();
    }

    ResultRequest<Communicator> shrinkAsync() {
        return vote("shrink", caller.allocateContext(), decision -> {
            Set<Integer> alive = Set.copyOf(decision.survivors());
            Team local = comm.constructors()
                    .teamOf(
                            Arrays.stream(state.team.members())
                                    .filter(alive::contains)
                                    .toArray(),
                            decision.values().getFirst());
            int[] remote =
                    Arrays.stream(state.peers.members()).filter(alive::contains).toArray();
            if (remote.length == 0) {
                throw state.refusal(ErrorClass.PEER_FAILED, "shrink: all ranks of the other group have died");
            }
            return comm.constructors()
                    .offspring(comm.isInter() ? Teams.between(local, remote, state.teams.isLow()) : Teams.of(local));
        });
    }

    ResultRequest<Agreement> agreeAsync(int flags) {
        return vote("agree", flags, decision -> {
            Set<Integer> counted = Arrays.stream(state.peers.members()).boxed().collect(Collectors.toSet());
            int all = IntStream.range(0, decision.survivors().size())
                    .filter(index -> counted.contains(decision.survivors().get(index)))
                    .map(index -> decision.values().get(index).intValue())
                    .reduce(-1, (one, other) -> one & other);
            return new Agreement(all, decision.unacknowledged());
        });
    }

    private <T> ResultRequest<T> vote(String call, long value, Function<Notice.Decision, T> reading) {
        Ballot ballot = state.call(() -> new Ballot(
                state.team.context(),
                caller.failures.vote(new RankReport.Vote(
                        state.team.context(),
                        state.agreements++,
                        members(call),
                        state.teams.whole().dead().subList(0, state.acknowledged),
                        value))));
        return new ResultRequest<>(new Request(state, ballot), _ -> reading.apply(ballot.decision.resultNow()));
    }

    private List<Integer> members(String call) {
        state.requireUnclosed(call);
        List<Integer> members =
                Arrays.stream(state.teams.whole().members()).boxed().toList();
        if (Collections.max(members) >= caller.rank.job().size()) {
            throw state.error(ErrorClass.UNSUPPORTED, call + " on a communicator with ranks of another job");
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
