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

/** Compares the ledgers of a job's ranks. */
final class MismatchCheck {
    private final NavigableMap<Integer, RankSummary> ledgers;
    private final Map<Integer, Map<Integer, RankSummary.Traffic>> traffic = new HashMap<>();

    private record Entry(int rank, RankSummary.Course course) {}

    MismatchCheck(NavigableMap<Integer, RankSummary> ledgers) {
        this.ledgers = ledgers;
        ledgers.forEach((rank, ledger) -> {
            Map<Integer, RankSummary.Traffic> byPeer = new HashMap<>();
            ledger.traffic().forEach(each -> byPeer.put(each.peer(), each));
            traffic.put(rank, byPeer);
        });
    }

    private RankSummary.Traffic seenBy(int monitor, int other) {
        return traffic.getOrDefault(monitor, Map.of())
                .getOrDefault(other, new RankSummary.Traffic(other, 0, 0, 0, 0, false, ""));
    }

    /** Names two ranks between which something is under way, of those that could still take it. */
    Optional<String> framesUnderWay(IntPredicate listens) {
        for (Map.Entry<Integer, RankSummary> sender : ledgers.entrySet()) {
            for (RankSummary.Traffic sent : sender.getValue().traffic()) {
                RankSummary.Traffic received = seenBy(sent.peer(), sender.getKey());
                if (listens.test(sent.peer()) && !received.lost() && received.framesIn() != sent.framesOut()) {
                    return Optional.of("from rank " + sender.getKey() + " to rank " + sent.peer());
                }
            }
        }
        return Optional.empty();
    }

    /** Names two ranks that made different calls at the same place in the order of a communicator's collectives. */
    Optional<String> mismatch() {
        for (List<Entry> entries : courses()) {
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

    private List<List<Entry>> courses() {
        Map<Long, List<Entry>> byContext = new LinkedHashMap<>();
        ledgers.forEach((rank, ledger) -> ledger.courses()
                .forEach(course -> byContext
                        .computeIfAbsent(course.context(), _ -> new ArrayList<>())
                        .add(new Entry(rank, course))));
        List<List<Entry>> sound = new ArrayList<>(byContext.values());
        sound.removeIf(entries -> entries.stream().anyMatch(entry -> entry.course.broken()));
        return sound;
    }

    private static Entry longest(List<Entry> entries) {
        Entry longest = entries.getFirst();
        for (Entry entry : entries) {
            longest = entry.course.count() > longest.course.count() ? entry : longest;
        }
        return longest;
    }

    private static Optional<String> compare(Entry one, Entry other) {
        long end = Math.min(one.course.count(), other.course.count());
        for (long number = Math.max(one.course.first(), other.course.first()); number < end; number++) {
            RankSummary.Step own = one.course.step(number);
            RankSummary.Step theirs = other.course.step(number);
            if (own.signature() != theirs.signature()) {
                return Optional.of("on " + one.course.name() + ", rank " + one.rank + " called " + own.title()
                        + ", but rank " + other.rank + " called "
                        + (own.title().equals(theirs.title())
                                ? "it with another size, type or reduction"
                                : theirs.title()));
            }
        }
        return one.course.count() == other.course.count() && one.course.digest() != other.course.digest()
                ? Optional.of("on " + one.course.name() + ", ranks " + one.rank + " and " + other.rank
                        + " called different collectives, before the last "
                        + one.course.latest().size())
                : Optional.empty();
    }

    /** Returns what each rank has left undone, once all have closed. */
    NavigableMap<Integer, List<Phrase>> leftovers() {
        NavigableMap<Integer, List<Phrase>> all = new TreeMap<>();
        BiConsumer<Integer, Phrase> list = (rank, phrase) ->
                all.computeIfAbsent(rank, _ -> new ArrayList<>()).add(phrase);
        ledgers.forEach((rank, ledger) -> {
            ledger.leftovers().forEach(phrase -> list.accept(rank, phrase));
            for (RankSummary.Traffic sent : ledger.traffic()) {
                long late = sent.messagesOut() - seenBy(sent.peer(), rank).messagesIn();
                if (late > 0 && !sent.lastSent().isEmpty() && ledgers.containsKey(sent.peer())) {
                    list.accept(
                            sent.peer(),
                            late == 1
                                    ? new Phrase("never received a message from", rank, sent.lastSent())
                                    : new Phrase(
                                            "never received " + late + " messages from",
                                            rank,
                                            "and the last of them came " + sent.lastSent()));
                }
            }
        });
        for (List<Entry> entries : courses()) {
            Entry longest = longest(entries);
            for (Entry entry : entries) {
                long next = entry.course.count();
                if (next < longest.course.count()) {
                    String call = next < longest.course.first()
                            ? "collectives"
                            : longest.course.step(next).title();
                    list.accept(
                            entry.rank,
                            new Phrase(
                                    "never called the " + call + " that",
                                    longest.rank,
                                    "called on " + entry.course.name()));
                }
            }
        }
        return all;
    }
}
