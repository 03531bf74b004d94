package io.weft.collective.schedule;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A team's members in groups that share memory, such as those of a host, as one member sees them. Islands are numbered in
 * the order of their first members.
 */
public final class Islands {
    private final int[] islandOf;
    private final int[] firsts;
    private final long[] sizes;
    private final long[] starts;
    private final int[] own;
    private final int member;
    private final boolean areRuns;

    /** Takes any number for each member, which is the same for those of an island. */
    public Islands(int[] labels, int member) {
        Map<Integer, Integer> firstOfLabel = new LinkedHashMap<>();
        for (int i = 0; i < labels.length; i++) {
            firstOfLabel.putIfAbsent(labels[i], i);
        }
        this.member = member;
        this.firsts = firstOfLabel.values().stream().mapToInt(first -> first).toArray();
        this.islandOf = Arrays.stream(labels)
                .map(label -> Arrays.binarySearch(firsts, firstOfLabel.getOrDefault(label, 0)))
                .toArray();
        this.own = IntStream.range(0, labels.length)
                .filter(i -> labels[i] == labels[member])
                .toArray();
        this.starts = Arrays.stream(firsts).asLongStream().toArray();
        this.sizes = new long[firsts.length];
        Arrays.stream(islandOf).forEach(island -> sizes[island]++);
        this.areRuns = IntStream.range(1, firsts.length)
                .allMatch(island -> firsts[island] == firsts[island - 1] + sizes[island - 1]);
    }

    public int count() {
        return firsts.length;
    }

    /** Tells whether two levels differ from one: there are several islands, and not all are one member. */
    public boolean makeLevels() {
        return count() > 1 && count() < islandOf.length;
    }

    /** Tells whether each island is a run of consecutive members, so that going island by island keeps their order. */
    public boolean areRuns() {
        return areRuns;
    }

    public int of(int other) {
        return islandOf[other];
    }

    /** Returns who speaks for this member's island: the root if it is there, and otherwise the first. */
    public int leader(int root) {
        return islandOf[root] == islandOf[member] ? root : own[0];
    }

    public boolean leads(int root) {
        return leader(root) == member;
    }

    /** Makes the following steps those of this member's island, and returns its leader's number there. */
    public int enter(Schedule schedule, int root) {
        schedule.among(own, Arrays.binarySearch(own, member));
        return Arrays.binarySearch(own, leader(root));
    }

    /** Makes the following steps those of the leaders, of whom this member is one. */
    public void meet(Schedule schedule, int root) {
        int[] leaders = firsts;
        if (firsts[islandOf[root]] != root) {
            leaders = firsts.clone();
            leaders[islandOf[root]] = root;
        }
        schedule.among(leaders, islandOf[member]);
    }

    /** Cuts equal blocks of the members into one part for each island. The islands must be runs. */
    public Partition parts(Partition partition, long blockBytes) {
        return partition.irregular(sizes, starts, islandOf.length, blockBytes);
    }
}
