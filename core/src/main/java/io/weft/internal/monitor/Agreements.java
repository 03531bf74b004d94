package io.weft.internal.monitor;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The ULFM agreements in progress. Only the job monitor counts votes and knows which ranks are dead, so all survivors
 * get the same outcome.
 */
final class Agreements {
    private final RankStates states;
    private final MonitorHost host;
    private final Map<Key, Map<Integer, RankReport.Vote>> open = new HashMap<>();

    private record Key(long context, int round) {}

    Agreements(RankStates states, MonitorHost host) {
        this.states = states;
        this.host = host;
    }

    void onVote(int rank, RankReport.Vote vote) {
        Key key = new Key(vote.context(), vote.round());
        Map<Integer, RankReport.Vote> votes = open.computeIfAbsent(key, _ -> new HashMap<>());
        votes.put(rank, vote);
        if (tryDeciding(votes)) {
            open.remove(key);
        }
    }

    /** Completes the agreements that were waiting only for a rank that has died. */
    void recount() {
        open.values().removeIf(this::tryDeciding);
    }

    /** Returns a rank that has closed, and whose vote an agreement still waits for. */
    OptionalInt findClosedNonVoter() {
        return open.values().stream()
                .flatMap(votes -> votes.values().iterator().next().members().stream()
                        .filter(rank -> states.closed.containsKey(rank) && !votes.containsKey(rank)))
                .mapToInt(rank -> rank)
                .filter(rank -> !states.dead.get(rank))
                .findFirst();
    }

    private boolean tryDeciding(Map<Integer, RankReport.Vote> votes) {
        RankReport.Vote any = votes.values().iterator().next();
        List<Integer> survivors =
                any.members().stream().filter(rank -> !states.dead.get(rank)).toList();
        if (!votes.keySet().containsAll(survivors)) {
            return false;
        }
        List<Integer> dead = any.members().stream().filter(states.dead::get).toList();
        List<RankReport.Vote> counted =
                survivors.stream().map(rank -> requireNonNull(votes.get(rank))).toList();
        Notice decision = new Notice.Decision(
                any.context(),
                any.round(),
                survivors,
                counted.stream().map(RankReport.Vote::value).toList(),
                counted.stream()
                        .anyMatch(vote -> !Set.copyOf(vote.acknowledged()).containsAll(dead)));
        survivors.forEach(rank -> host.deliver(rank, decision));
        return true;
    }
}
