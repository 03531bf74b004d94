package mpi;

import io.weft.mpi.Similarity;
import java.util.Arrays;

/** An ordered set of ranks. */
public class Group implements Freeable {
    final io.weft.mpi.Group members;

    Group(io.weft.mpi.Group members) {
        this.members = members;
    }

    /** Returns the number of ranks. */
    public int Size() {
        return members.size();
    }

    /** Returns this rank's number in it, or {@link MPI#UNDEFINED}. */
    public int Rank() {
        return members.rank().orElse(MPI.UNDEFINED);
    }

    @Override
    public void free() {}

    /** Returns the numbers that ranks of the first group have in the second, or {@link MPI#UNDEFINED}. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
        return Session.get(() -> Arrays.stream(ranks1)
                .map(rank -> group1.members.translate(rank, group2.members).orElse(MPI.UNDEFINED))
                .toArray());
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) {
        return code(group1.members.compare(group2.members));
    }

    /** Returns the ranks of either group, those of the first leading. */
    public static Group Union(Group group1, Group group2) {
        return new Group(group1.members.union(group2.members));
    }

    /** Returns the ranks of both groups, in the order of the first. */
    public static Group Intersection(Group group1, Group group2) {
        return new Group(group1.members.intersection(group2.members));
    }

    /** Returns the ranks of the first group alone. */
    public static Group Difference(Group group1, Group group2) {
        return new Group(group1.members.difference(group2.members));
    }

    /** Returns some of the ranks, in the given order. */
    public Group Incl(int[] ranks) {
        return new Group(Session.get(() -> members.include(ranks)));
    }

    /** Returns the other ranks. */
    public Group Excl(int[] ranks) {
        return new Group(Session.get(() -> members.exclude(ranks)));
    }

    /** Returns the ranks from a first to a last by a stride, for each such triple. */
    public Group Range_incl(int[][] ranges) {
        return new Group(Session.get(() -> members.includeRanges(ranges)));
    }

    /** Returns the ranks outside such triples. */
    public Group Range_excl(int[][] ranges) {
        return new Group(Session.get(() -> members.excludeRanges(ranges)));
    }

    static int code(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> MPI.IDENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
            case CONGRUENT -> MPI.CONGRUENT;
        };
    }
}
