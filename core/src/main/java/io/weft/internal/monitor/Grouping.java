package io.weft.internal.monitor;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** Keeps reports short by saying once what holds for many ranks. */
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
     * Returns lines that give the phrases of some ranks: once if they are the same, or the same but for the distance to
     * the peer, and otherwise by examples.
     *
     * @param named whether the reader already knows which ranks these are
     */
    static List<String> tell(String verb, NavigableMap<Integer, List<Phrase>> phrases, int size, boolean named) {
        Map<List<String>, List<Integer>> absolute = new LinkedHashMap<>();
        Map<List<String>, List<Integer>> relative = new LinkedHashMap<>();
        phrases.forEach((rank, own) -> {
            absolute.computeIfAbsent(own.stream().map(Phrase::toString).toList(), _ -> new ArrayList<>())
                    .add(rank);
            relative.computeIfAbsent(
                            own.stream()
                                    .map(phrase -> seenFrom(rank, phrase, size))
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

    /** Distances go round the ends, so that a ring is one group. */
    private static String seenFrom(int rank, Phrase phrase, int size) {
        int ahead = Math.floorMod(phrase.peer() - rank, size);
        return phrase.peer() < 0
                ? phrase.toString()
                : phrase.about(ahead <= size / 2 ? "its own rank + " + ahead : "its own rank - " + (size - ahead));
    }
}
