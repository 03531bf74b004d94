package io.weft.mpi;

import io.weft.internal.collective.schedule.Team;
import io.weft.internal.monitor.RankSummary;
import io.weft.internal.monitor.client.ContextNames;
import io.weft.internal.progress.Wait;
import io.weft.internal.shortpath.RequestCount;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The communicators of a rank, as far as reports need them. It needs the engine's lock. */
final class CommunicatorRegistry implements ContextNames {
    /** A program need not close its communicators, so the oldest are forgotten. */
    private static final int MOST_OPEN = 1024;

    private static final int MOST_CLOSED = 16;

    private final SequencedMap<Long, Teams> open = new LinkedHashMap<>();
    private final SequencedMap<Long, Teams> closed = new LinkedHashMap<>();

    final RequestCount requests = new RequestCount();

    void open(Teams teams) {
        open.putLast(teams.whole().context(), teams);
        if (open.size() > MOST_OPEN) {
            open.remove(open.keySet().stream()
                    .filter(context -> context != RankState.WORLD_CONTEXT)
                    .findFirst()
                    .orElseThrow());
        }
    }

    void close(Teams teams) {
        long context = teams.whole().context();
        if (open.remove(context, teams)) {
            closed.putLast(context, teams);
        }
        if (closed.size() > MOST_CLOSED) {
            closed.pollFirstEntry();
        }
    }

    @Override
    public String label(long context, long tag, long mask) {
        Teams teams = find(context);
        if (teams != null && context == teams.whole().collectiveContext()) {
            return "in " + teams.whole().titleOf((int) tag) + " on " + name(context);
        }
        return ((int) mask == 0 ? "with any tag" : "with tag " + (int) tag) + " on " + name(context);
    }

    @Override
    public String name(long context) {
        Teams teams = find(context);
        return teams == null ? "an unnamed communicator" : teams.whole().title();
    }

    @Override
    public boolean isOfProgram(long context) {
        return context % Team.CONTEXTS == 0;
    }

    @Override
    public Optional<String> soleDifference(Wait receive, UnexpectedMessage message) {
        if (!isOfProgram(receive.context()) || !isOfProgram(message.context())) {
            return Optional.empty();
        }
        List<String> differences = new ArrayList<>();
        if (receive.context() != message.context()) {
            differences.add("communicator");
        }
        if (receive.peer() != Wait.ANY_PEER && message.sender().id() != receive.peer()) {
            differences.add("source");
        }
        if ((int) ((receive.tag() ^ message.tag()) & receive.mask()) != 0) {
            differences.add("tag");
        }
        return differences.size() == 1 ? Optional.of(differences.getFirst()) : Optional.empty();
    }

    @Override
    public List<RankSummary.CollectiveHistory> collectiveHistories() {
        List<RankSummary.CollectiveHistory> collectiveHistories = new ArrayList<>();
        for (Map<Long, Teams> each : List.of(open, closed)) {
            for (Teams teams : each.values()) {
                if (!teams.isInter()) {
                    teams.whole().addHistoryTo(collectiveHistories);
                }
            }
        }
        return collectiveHistories;
    }

    @Override
    public int unawaited() {
        return requests.unawaited;
    }

    private @Nullable Teams find(long context) {
        long first = context & -Team.CONTEXTS;
        return open.getOrDefault(first, closed.get(first));
    }
}
