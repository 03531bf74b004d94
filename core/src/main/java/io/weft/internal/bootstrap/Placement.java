package io.weft.internal.bootstrap;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Maps each rank to a numbered place, such as a host or a process. Its text is PMI's process mapping: {@code
 * (vector,(0,4,2))} gives two ranks to each of four places from 0 on, and the list repeats while ranks are left.
 */
public final class Placement {
    private static final Pattern ITEM = Pattern.compile(
            "\\G,?(?:(\\[)|(?:(])|\\((\\d{1,9}),([1-9]\\d{0,8}),([1-9]\\d{0,8})\\)|(\\d{1,9}))(?:x(\\d{1,6}))?)");
    private static final String OPENING = "(vector";
    private static final int MOST_RUNS = 1 << 20;

    private final List<Run> runs;

    private record Run(int first, int places, int ranksEach) {
        /** Linking a record's own {@code equals} would delay every job by 10 ms. */
        boolean isLike(Run other) {
            return first == other.first && places == other.places && ranksEach == other.ranksEach;
        }

        @Override
        public String toString() {
            return "(" + first + "," + places + "," + ranksEach + ")";
        }
    }

    private Placement(List<Run> runs) {
        this.runs = runs;
    }

    /** Returns the placement of all ranks in one place. */
    public static Placement together() {
        return apart(1);
    }

    /** Returns the placement of each rank in a place of its own. */
    public static Placement apart(int ranks) {
        return new Placement(List.of(new Run(0, ranks, 1)));
    }

    public static Placement of(int[] placeOfRank) {
        List<Run> runs = new ArrayList<>();
        for (int rank = 0, end; rank < placeOfRank.length; rank = end) {
            end = rank;
            while (end < placeOfRank.length && placeOfRank[end] == placeOfRank[rank]) {
                end++;
            }
            Run last = runs.isEmpty() ? null : runs.getLast();
            if (last != null && last.ranksEach == end - rank && last.first + last.places == placeOfRank[rank]) {
                runs.set(runs.size() - 1, new Run(last.first, last.places + 1, last.ranksEach));
            } else {
                runs.add(new Run(placeOfRank[rank], 1, end - rank));
            }
        }
        boolean repeats = !runs.isEmpty() && runs.stream().allMatch(runs.getFirst()::isLike);
        return new Placement(repeats ? List.of(runs.getFirst()) : runs);
    }

    /**
     * Also reads what Hydra adds to the form: a lone number is one rank's place, and {@code x2} repeats an item or a list
     * in brackets. It throws {@link IllegalArgumentException} for any other text.
     */
    public static Placement parse(String text) {
        if (!text.startsWith(OPENING) || !text.endsWith(")")) {
            throw new IllegalArgumentException("the process mapping " + text + " is no vector");
        }
        String items = text.substring(OPENING.length(), text.length() - 1);
        List<Run> runs = new ArrayList<>();
        Deque<Integer> brackets = new ArrayDeque<>();
        int end = 0;
        for (Matcher item = ITEM.matcher(items);
                item.find() && (item.group(2) == null || !brackets.isEmpty());
                end = item.end()) {
            if (item.group(1) != null) {
                brackets.push(runs.size());
            } else {
                add(runs, item, item.group(2) == null ? runs.size() : brackets.pop());
            }
        }
        if (runs.isEmpty() || end < items.length() || !brackets.isEmpty()) {
            throw new IllegalArgumentException("the process mapping " + text + " cannot be read");
        }
        return new Placement(runs);
    }

    private static void add(List<Run> runs, Matcher item, int start) {
        if (item.group(3) != null) {
            runs.add(new Run(
                    Integer.parseInt(item.group(3)), Integer.parseInt(item.group(4)), Integer.parseInt(item.group(5))));
        } else if (item.group(6) != null) {
            runs.add(new Run(Integer.parseInt(item.group(6)), 1, 1));
        }
        List<Run> repeated = List.copyOf(runs.subList(start, runs.size()));
        for (int times = item.group(7) == null ? 1 : Integer.parseInt(item.group(7));
                times > 1 && runs.size() < MOST_RUNS;
                times--) {
            runs.addAll(repeated);
        }
    }

    /** Returns the place of each of a job's first ranks. */
    public int[] places(int ranks) {
        int[] places = new int[ranks];
        int rank = 0;
        while (rank < ranks) {
            for (Run run : runs) {
                for (int i = 0; i < run.places && rank < ranks; i++) {
                    int end = (int) Math.min(ranks, (long) rank + run.ranksEach);
                    Arrays.fill(places, rank, end, run.first + i);
                    rank = end;
                }
            }
        }
        return places;
    }

    /** Tells whether all ranks are in one place, however many they are. */
    public boolean isOnePlace() {
        return runs.stream().allMatch(run -> run.places == 1 && run.first == runs.getFirst().first);
    }

    /** Tells whether each rank is known to be in a place of its own. */
    public boolean isApart(int ranks) {
        return runs.getFirst().ranksEach == 1 && runs.getFirst().places >= ranks;
    }

    /** Counts the ranks that share a place with the given rank, including that rank. */
    public int countWith(int rank, int ranks) {
        if (isOnePlace()) {
            return ranks;
        }
        int[] places = places(ranks);
        return (int)
                Arrays.stream(places).filter(place -> place == places[rank]).count();
    }

    @Override
    public String toString() {
        return runs.stream().map(Run::toString).collect(Collectors.joining(",", "(vector,", ")"));
    }
}
