package io.weft.internal.monitor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats a deadlock report, or the output of {@code weft stack}. Each line begins with a line break. */
final class ReportFormatter {
    private static final int MOST_PLACES = 16;
    private static final int MOST_RANKS_OF_CYCLE = 8;

    private final RankStates states;
    private final NavigableMap<Integer, List<ThreadReport>> threadReports;
    private final StringBuilder text = new StringBuilder();

    private record Place(String call, List<String> frames) {}

    ReportFormatter(RankStates states, NavigableMap<Integer, List<ThreadReport>> threadReports) {
        this.states = states;
        this.threadReports = threadReports;
    }

    String ofDeadlock() {
        addPlaces(1);
        addOtherRanks();
        List<String> cycle =
                cycle().stream().map(rank -> "rank " + rank).collect(Collectors.toCollection(ArrayList::new));
        if (cycle.size() > MOST_RANKS_OF_CYCLE) {
            cycle.subList(MOST_RANKS_OF_CYCLE / 2, cycle.size() - 2).clear();
            cycle.add(MOST_RANKS_OF_CYCLE / 2, "...");
        }
        if (!cycle.isEmpty()) {
            text.append("\n  cycle: ").append(String.join(" -> ", cycle));
        }
        return text.toString();
    }

    String ofStacks() {
        addPlaces(Integer.MAX_VALUE);
        addOtherRanks();
        return text.toString();
    }

    private void addPlaces(int depth) {
        Map<Place, NavigableMap<Integer, List<ThreadReport>>> places = new LinkedHashMap<>();
        threadReports.forEach((rank, own) -> own.forEach(threadReport -> places.computeIfAbsent(
                        new Place(
                                threadReport.call(),
                                threadReport.frames().stream().limit(depth).toList()),
                        _ -> new TreeMap<>())
                .computeIfAbsent(rank, _ -> new ArrayList<>())
                .add(threadReport)));
        places.entrySet().stream().limit(MOST_PLACES).forEach(place -> addPlace(place.getKey(), place.getValue()));
        addLine(
                places.values().stream()
                        .skip(MOST_PLACES)
                        .flatMap(there -> there.keySet().stream())
                        .toList(),
                "at other places");
    }

    private void addPlace(Place place, NavigableMap<Integer, List<ThreadReport>> there) {
        addLine(
                there.keySet(),
                (place.call.isEmpty() ? "in the program" : "in " + place.call)
                        + (place.frames.isEmpty() ? "" : " at " + place.frames.getFirst()));
        place.frames.stream()
                .skip(1)
                .forEach(frame -> text.append("\n      from ").append(frame));
        addReportLines("waits for ", there, ThreadReport::needs);
        addReportLines("has, unmatched, ", there, ThreadReport::nearMisses);
    }

    private void addReportLines(
            String verb,
            NavigableMap<Integer, List<ThreadReport>> there,
            Function<ThreadReport, List<ReportLine>> part) {
        NavigableMap<Integer, List<ReportLine>> reportLines = new TreeMap<>();
        there.forEach((rank, own) -> reportLines.put(
                rank,
                own.stream()
                        .flatMap(threadReport -> part.apply(threadReport).stream())
                        .distinct()
                        .toList()));
        Grouping.describe(verb, reportLines, states.size, true)
                .forEach(line -> text.append("\n    ").append(line));
    }

    private void addOtherRanks() {
        addLine(states.closed.keySet(), "finalized, and will send and receive nothing more");
        addLine(states.dead.stream().boxed().toList(), "dead");
        addLine(
                Arrays.stream(states.working())
                        .filter(rank -> !threadReports.containsKey(rank))
                        .boxed()
                        .toList(),
                "no answer: stopped, or not yet in Mpi.init() or MPI.Init()");
    }

    private void addLine(Collection<Integer> ranks, String words) {
        if (!ranks.isEmpty()) {
            text.append("\n  ").append(Grouping.name(ranks)).append(": ").append(words);
        }
    }

    /** Returns ranks that each wait for the next, with the first again at the end, or none. */
    private List<Integer> cycle() {
        Set<Integer> deadEnds = new HashSet<>();
        for (int start : threadReports.keySet()) {
            LinkedHashSet<Integer> path = new LinkedHashSet<>(List.of(start));
            while (!path.isEmpty()) {
                Optional<Integer> next = threadReports.getOrDefault(path.getLast(), List.of()).stream()
                        .flatMap(threadReport -> threadReport.needs().stream())
                        .map(ReportLine::peer)
                        .filter(peer -> !deadEnds.contains(peer))
                        .findFirst();
                if (next.isEmpty()) {
                    deadEnds.add(path.removeLast());
                } else if (!path.add(next.get())) {
                    return Stream.concat(path.stream().dropWhile(rank -> !rank.equals(next.get())), next.stream())
                            .toList();
                }
            }
        }
        return List.of();
    }
}
