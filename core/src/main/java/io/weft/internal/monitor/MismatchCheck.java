package io.weft.internal.monitor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;

/** Compares the ranks' summaries, to find mismatched collectives, frames in flight and unreceived messages. */
final class MismatchCheck {
    private final NavigableMap<Integer, RankSummary> summaries;
    private final Map<Integer, Map<Integer, RankSummary.Traffic>> traffic = new HashMap<>();

    private record Entry(int rank, RankSummary.CollectiveHistory history) {}

    MismatchCheck(NavigableMap<Integer, RankSummary> summaries) {
        this.summaries = summaries;
        summaries.forEach((rank, summary) -> {
            Map<Integer, RankSummary.Traffic> byPeer = new HashMap<>();
            summary.traffic().forEach(each -> byPeer.put(each.peer(), each));
            traffic.put(rank, byPeer);
        });
    }

    private RankSummary.Traffic seenBy(int rank, int other) {
        return traffic.getOrDefault(rank, Map.of())
                .getOrDefault(other, new RankSummary.Traffic(other, 0, 0, 0, 0, false, ""));
    }

    /** Names two ranks with a frame in flight between them, if its target can still receive it. */
    Optional<String> framesUnderWay(IntPredicate canReceive) {
        for (Map.Entry<Integer, RankSummary> sender : summaries.entrySet()) {
            for (RankSummary.Traffic sent : sender.getValue().traffic()) {
                RankSummary.Traffic received = seenBy(sent.peer(), sender.getKey());
                if (canReceive.test(sent.peer()) && !received.lost() && received.framesIn() != sent.framesOut()) {
                    return Optional.of("from rank " + sender.getKey() + " to rank " + sent.peer());
                }
            }
        }
        return Optional.empty();
    }

    /** Names two ranks that made different calls at the same place in the order of a communicator's collectives. */
    Optional<String> mismatch() {
        for (List<Entry> entries : histories()) {
            Entry longest = longest(entries);
            for (Entry entry : entries) {
                Optional<String> difference =
                        entry.rank < longest.rank ? compare(entry, longest) : compare(longest, entry);
                if (difference.isPresent()) {
                    return difference;
                }
            }
        }
        return Optional.empty();
    }

    private List<List<Entry>> histories() {
        Map<Long, List<Entry>> byContext = new LinkedHashMap<>();
        summaries.forEach((rank, summary) -> summary.histories()
                .forEach(history -> byContext
                        .computeIfAbsent(history.context(), _ -> new ArrayList<>())
                        .add(new Entry(rank, history))));
        List<List<Entry>> intact = new ArrayList<>(byContext.values());
        intact.removeIf(entries -> entries.stream().anyMatch(entry -> entry.history.broken()));
        return intact;
    }

    private static Entry longest(List<Entry> entries) {
        Entry longest = entries.getFirst();
        for (Entry entry : entries) {
            longest = entry.history.count() > longest.history.count() ? entry : longest;
        }
        return longest;
    }

    private static Optional<String> compare(Entry one, Entry other) {
        long end = Math.min(one.history.count(), other.history.count());
        for (long number = Math.max(one.history.first(), other.history.first()); number < end; number++) {
            RankSummary.CollectiveCall own = one.history.call(number);
            RankSummary.CollectiveCall theirs = other.history.call(number);
            if (own.signature() != theirs.signature()) {
                return Optional.of("on " + one.history.name() + ", rank " + one.rank + " called " + own.title()
                        + ", but rank " + other.rank + " called "
                        + (own.title().equals(theirs.title())
                                ? "it with another size, type or reduction"
                                : theirs.title()));
            }
        }
        return one.history.count() == other.history.count() && one.history.digest() != other.history.digest()
                ? Optional.of("on " + one.history.name() + ", ranks " + one.rank + " and " + other.rank
                        + " called different collectives, before the last "
                        + one.history.latest().size())
                : Optional.empty();
    }

    /** Returns what each rank has left undone, once all have closed. */
    NavigableMap<Integer, List<ReportLine>> leftovers() {
        NavigableMap<Integer, List<ReportLine>> all = new TreeMap<>();
        BiConsumer<Integer, ReportLine> list = (rank, reportLine) ->
                all.computeIfAbsent(rank, _ -> new ArrayList<>()).add(reportLine);
        summaries.forEach((rank, summary) -> {
            summary.leftovers().forEach(reportLine -> list.accept(rank, reportLine));
            for (RankSummary.Traffic sent : summary.traffic()) {
                long late = sent.messagesOut() - seenBy(sent.peer(), rank).messagesIn();
                if (late > 0 && !sent.lastSent().isEmpty() && summaries.containsKey(sent.peer())) {
                    list.accept(
                            sent.peer(),
                            late == 1
                                    ? new ReportLine("never received a message from", rank, sent.lastSent())
                                    : new ReportLine(
                                            "never received " + late + " messages from",
                                            rank,
                                            "and the last of them came " + sent.lastSent()));
                }
            }
        });
        for (List<Entry> entries : histories()) {
            Entry longest = longest(entries);
            for (Entry entry : entries) {
                long next = entry.history.count();
                if (next < longest.history.count()) {
                    String call = next < longest.history.first()
                            ? "collectives"
                            : longest.history.call(next).title();
                    list.accept(
                            entry.rank,
                            new ReportLine(
                                    "never called the " + call + " that",
                                    longest.rank,
                                    "called on " + entry.history.name()));
                }
            }
        }
        return all;
    }
}
