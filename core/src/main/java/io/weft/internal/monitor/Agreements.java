package io.weft.internal.monitor;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The agreements that are under way. One party counts the votes and knows the deaths, so all survivors get one outcome. */
final class Agreements {
    private final RankStates standings;
    private final MonitorHost office;
    private final Map<Question, Map<Integer, RankReport.Vote>> open = new HashMap<>();

    private record Question(long context, int round) {}

    Agreements(RankStates standings, MonitorHost office) {
        this.standings = standings;
        this.office = office;
    }

    void cast(int rank, RankReport.Vote vote) {
        Question question = new Question(vote.context(), vote.round());
        Map<Integer, RankReport.Vote> votes = open.computeIfAbsent(question, _ -> new HashMap<>());
        votes.put(rank, vote);
        if (tryDeciding(votes)) {
            open.remove(question);
        }
    }

    /** Decides what was waiting only for a rank that has died. */
    void recount() {
        open.values().removeIf(this::tryDeciding);
    }

    private boolean tryDeciding(Map<Integer, RankReport.Vote> votes) {
        RankReport.Vote any = votes.values().iterator().next();
        List<Integer> survivors =
                any.members().stream().filter(rank -> !standings.dead.get(rank)).toList();
        if (!votes.keySet().containsAll(survivors)) {
            return false;
        }
        List<Integer> dead = any.members().stream().filter(standings.dead::get).toList();
        List<RankReport.Vote> counted =
                survivors.stream().map(rank -> requireNonNull(votes.get(rank))).toList();
        Notice decision = new Notice.Decision(
                any.context(),
                any.round(),
                survivors,
                counted.stream().map(RankReport.Vote::value).toList(),
                counted.stream()
                        .anyMatch(vote -> !Set.copyOf(vote.acknowledged()).containsAll(dead)));
        survivors.forEach(rank -> office.deliver(rank, decision));
        return true;
    }
}
