package io.weft.internal.collective.schedule;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A team's members in groups that share memory, such as those of a host, as one member sees them. Nodes are numbered in
 * the order of their first members.
 */
public final class NodeTopology {
    private final int[] nodeOf;
    private final int[] firsts;
    private final long[] sizes;
    private final long[] starts;
    private final int[] own;
    private final int member;
    private final boolean areConsecutive;

    /** Takes any number for each member, which is the same for those of a node. */
    public NodeTopology(int[] labels, int member) {
        Map<Integer, Integer> firstOfLabel = new LinkedHashMap<>();
        for (int i = 0; i < labels.length; i++) {
            firstOfLabel.putIfAbsent(labels[i], i);
        }
        this.member = member;
        this.firsts = firstOfLabel.values().stream().mapToInt(first -> first).toArray();
        this.nodeOf = Arrays.stream(labels)
                .map(label -> Arrays.binarySearch(firsts, firstOfLabel.getOrDefault(label, 0)))
                .toArray();
        this.own = IntStream.range(0, labels.length)
                .filter(i -> labels[i] == labels[member])
                .toArray();
        this.starts = Arrays.stream(firsts).asLongStream().toArray();
        this.sizes = new long[firsts.length];
        Arrays.stream(nodeOf).forEach(node -> sizes[node]++);
        this.areConsecutive =
                IntStream.range(1, firsts.length).allMatch(node -> firsts[node] == firsts[node - 1] + sizes[node - 1]);
    }

    public int count() {
        return firsts.length;
    }

    /** Tells whether two levels differ from one: there are several nodes, and not all are one member. */
    public boolean hasTwoLevels() {
        return count() > 1 && count() < nodeOf.length;
    }

    /** Tells whether each node is a run of consecutive members, so that going node by node keeps their order. */
    public boolean areConsecutive() {
        return areConsecutive;
    }

    public int of(int other) {
        return nodeOf[other];
    }

    /** Returns the leader of this member's node: the root if it is there, and otherwise the first. */
    public int leader(int root) {
        return nodeOf[root] == nodeOf[member] ? root : own[0];
    }

    public boolean leads(int root) {
        return leader(root) == member;
    }

    /** Makes the following steps those of this member's node, and returns its leader's number there. */
    public int selectOwnNode(Schedule schedule, int root) {
        schedule.among(own, Arrays.binarySearch(own, member));
        return Arrays.binarySearch(own, leader(root));
    }

    /** Makes the following steps those of the leaders, of whom this member is one. */
    public void selectLeaders(Schedule schedule, int root) {
        int[] leaders = firsts;
        if (firsts[nodeOf[root]] != root) {
            leaders = firsts.clone();
            leaders[nodeOf[root]] = root;
        }
        schedule.among(leaders, nodeOf[member]);
    }

    /** Cuts equal blocks of the members into one part for each node. The members of each node must be consecutive. */
    public Partition parts(Partition partition, long blockBytes) {
        return partition.irregular(sizes, starts, nodeOf.length, blockBytes);
    }
}
