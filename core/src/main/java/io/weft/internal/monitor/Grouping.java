package io.weft.internal.monitor;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** Shortens reports by printing once what holds for many ranks. */
final class Grouping {
    private static final int MOST_RUNS = 12;
    private static final int MOST_EXAMPLES = 4;

    private Grouping() {}

    /** Returns words such as "ranks 0-3, 7". */
    static String name(Collection<Integer> ranks) {
        BitSet set = new BitSet();
        ranks.forEach(set::set);
        List<String> runs = new ArrayList<>();
        int first = set.nextSetBit(0);
        for (; first >= 0 && runs.size() < MOST_RUNS; first = set.nextSetBit(set.nextClearBit(first))) {
            int last = set.nextClearBit(first) - 1;
            runs.add(last == first ? Integer.toString(first) : first + "-" + last);
        }
        return (set.cardinality() == 1 ? "rank " : "ranks ")
                + String.join(", ", runs)
                + (first < 0 ? "" : ", ... (" + set.cardinality() + " in all)");
    }

    /**
     * Formats the lines of several ranks. They are printed once if they are equal, or equal relative to each rank.
     * Otherwise only a few examples are.
     *
     * @param named whether the reader already knows which ranks these are
     */
    static List<String> describe(
            String verb, NavigableMap<Integer, List<ReportLine>> reportLines, int size, boolean named) {
        Map<List<String>, List<Integer>> absolute = new LinkedHashMap<>();
        Map<List<String>, List<Integer>> relative = new LinkedHashMap<>();
        reportLines.forEach((rank, own) -> {
            absolute.computeIfAbsent(own.stream().map(ReportLine::toString).toList(), _ -> new ArrayList<>())
                    .add(rank);
            relative.computeIfAbsent(
                            own.stream()
                                    .map(reportLine -> seenFrom(rank, reportLine, size))
                                    .toList(),
                            _ -> new ArrayList<>())
                    .add(rank);
        });
        Map<List<String>, List<Integer>> groups =
                absolute.size() > MOST_EXAMPLES && relative.size() < absolute.size() ? relative : absolute;
        List<String> lines = new ArrayList<>();
        List<Integer> others = new ArrayList<>();
        int shown = 0;
        for (Map.Entry<List<String>, List<Integer>> group : groups.entrySet()) {
            if (shown++ < MOST_EXAMPLES) {
                String who = named && groups.size() == 1 ? "" : name(group.getValue()) + ": ";
                group.getKey().forEach(text -> lines.add(who + verb + text));
            } else if (!group.getKey().isEmpty()) {
                others.addAll(group.getValue());
            }
        }
        if (!others.isEmpty()) {
            lines.add("and the like for " + name(others));
        }
        return lines;
    }

    /** Distances wrap around, so that a ring is one group. */
    private static String seenFrom(int rank, ReportLine reportLine, int size) {
        int ahead = Math.floorMod(reportLine.peer() - rank, size);
        return reportLine.peer() < 0
                ? reportLine.toString()
                : reportLine.about(ahead <= size / 2 ? "its own rank + " + ahead : "its own rank - " + (size - ahead));
    }
}
