package io.weft.c;

import io.weft.mpi.Group;
import io.weft.mpi.Similarity;
import java.util.Arrays;

/** A group, and the functions on groups. */
final class GroupHandle extends Handle {
    private static final GroupHandle EMPTY = new GroupHandle(Group.EMPTY);
    private static final int RANGE_FIELDS = 3;

    static {
        EMPTY.define(Abi.GROUP_EMPTY);
    }

    final Group group;

    private GroupHandle(Group group) {
        this.group = group;
    }

    static GroupHandle of(long number) {
        return find(number, GroupHandle.class, Abi.ERR_GROUP, "group");
    }

    static GroupHandle holding(Group group) {
        return group.size() == 0 ? EMPTY : new GroupHandle(group);
    }

    static int constant(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> Abi.IDENT;
            case CONGRUENT -> Abi.CONGRUENT;
            case SIMILAR -> Abi.SIMILAR;
            case UNEQUAL -> Abi.UNEQUAL;
        };
    }

    static int groupSize(GroupHandle ranks) {
        return ranks.group.size();
    }

    static int groupRank(GroupHandle ranks) {
        return ranks.group.rank().orElse(Abi.UNDEFINED);
    }

    static void groupTranslateRanks(GroupHandle from, int count, Cell ranks, GroupHandle to, Cell results) {
        for (int i = 0; i < count; i++) {
            int rank = (int) ranks.get(i);
            results.set(
                    i,
                    rank == Abi.PROC_NULL
                            ? rank
                            : from.group.translate(rank, to.group).orElse(Abi.UNDEFINED));
        }
    }

    static int groupCompare(GroupHandle first, GroupHandle second) {
        return constant(first.group.compare(second.group));
    }

    static GroupHandle groupUnion(GroupHandle first, GroupHandle second) {
        return holding(first.group.union(second.group));
    }

    static GroupHandle groupIntersection(GroupHandle first, GroupHandle second) {
        return holding(first.group.intersection(second.group));
    }

    static GroupHandle groupDifference(GroupHandle first, GroupHandle second) {
        return holding(first.group.difference(second.group));
    }

    static GroupHandle groupIncl(GroupHandle ranks, int count, Cell chosen) {
        return holding(ranks.group.include(chosen.ints(count)));
    }

    static GroupHandle groupExcl(GroupHandle ranks, int count, Cell chosen) {
        return holding(ranks.group.exclude(chosen.ints(count)));
    }

    static GroupHandle groupRangeIncl(GroupHandle ranks, int count, long ranges) {
        return holding(ranks.group.includeRanges(ranges(count, ranges)));
    }

    static GroupHandle groupRangeExcl(GroupHandle ranks, int count, long ranges) {
        return holding(ranks.group.excludeRanges(ranges(count, ranges)));
    }

    static void groupFree(Cell variable) {
        of(variable.get()).free(variable, Abi.GROUP_NULL);
    }

    private static int[][] ranges(int count, long address) {
        int[][] ranges = new int[Cell.counted(count)][];
        Arrays.setAll(
                ranges,
                i -> Cell.ofInts(address + (long) i * RANGE_FIELDS * Integer.BYTES)
                        .ints(RANGE_FIELDS));
        return ranges;
    }
}
