package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks. It is immutable, needs no communication, and means something only to the rank that made it. */
public final class Group {
    /** No ranks. */
    public static final Group EMPTY = new Group(new int[0], -1);

    /** By their numbers in the job. */
    final int[] members;

    private final int self;

    Group(int[] members, int self) {
        this.members = members;
        this.self = self;
    }

    /** Returns the number of ranks. */
    public int size() {
        return members.length;
    }

    /** Returns this rank's number in the group, if it is a member. */
    public OptionalInt rank() {
        return find(self);
    }

    /** Returns the number that a member has in another group, if it is a member there. */
    public OptionalInt translate(int rank, Group other) {
        return other.find(member(rank));
    }

    /** Compares the ranks of two groups and their order. */
    public Similarity compare(Group other) {
        if (Arrays.equals(members, other.members)) {
            return Similarity.IDENTICAL;
        }
        return asSet().equals(other.asSet()) ? Similarity.SIMILAR : Similarity.UNEQUAL;
    }

    /** Returns these ranks, and then those of the other group that are not among them. */
    public Group union(Group other) {
        return new Group(
                IntStream.concat(Arrays.stream(members), Arrays.stream(other.members))
                        .distinct()
                        .toArray(),
                Math.max(self, other.self));
    }

    /** Returns those of these ranks that are in the other group. */
    public Group intersection(Group other) {
        return those(other.asSet()::get);
    }

    /** Returns those of these ranks that are not in the other group. */
    public Group difference(Group other) {
        BitSet theirs = other.asSet();
        return those(member -> !theirs.get(member));
    }

    /** Returns some of these ranks, in the given order. None may be named twice. */
    public Group include(int... ranks) {
        Group chosen = new Group(Arrays.stream(ranks).map(this::member).toArray(), self);
        if (chosen.asSet().cardinality() < ranks.length) {
            throw new WeftException(ErrorClass.RANK, "a rank is named twice in " + Arrays.toString(ranks));
        }
        return chosen;
    }

    /** Returns these ranks without some. None may be named twice. */
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /** Is {@link #include} of ranges, each of which is a first rank, a last one, and a stride that may be negative. */
    public Group includeRanges(int[]... ranges) {
        return include(Arrays.stream(ranges).flatMapToInt(this::expand).toArray());
    }

    /** Is {@link #exclude} of ranges as for {@link #includeRanges}. */
    public Group excludeRanges(int[]... ranges) {
        return difference(includeRanges(ranges));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && Arrays.equals(members, group.members);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(members);
    }

    /** Returns the ranks by their numbers in the job. */
    @Override
    public String toString() {
        return Arrays.toString(members);
    }

    private IntStream expand(int[] range) {
        if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    Arrays.toString(range) + " is not a first rank, a last rank and a stride that leads there");
        }
        int steps = (int) (((long) range[1] - range[0]) / range[2]);
        int _ = member(range[0]);
        int _ = member(range[0] + steps * range[2]);
        return IntStream.rangeClosed(0, steps).map(step -> range[0] + step * range[2]);
    }

    private Group those(IntPredicate kept) {
        return new Group(Arrays.stream(members).filter(kept).toArray(), self);
    }

    private int member(int rank) {
        if (rank < 0 || rank >= members.length) {
            throw new WeftException(ErrorClass.RANK, "there is no rank " + rank + " in a group of " + members.length);
        }
        return members[rank];
    }

    private OptionalInt find(int member) {
        return IntStream.range(0, members.length)
                .filter(rank -> members[rank] == member)
                .findFirst();
    }

    private BitSet asSet() {
        BitSet set = new BitSet();
        Arrays.stream(members).forEach(set::set);
        return set;
    }
}
