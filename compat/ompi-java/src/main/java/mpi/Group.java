package mpi;

import io.weft.ErrorClass;
import io.weft.mpi.Similarity;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks. */
public final class Group implements Freeable {
    private io.weft.mpi.@Nullable Group members;

    Group(io.weft.mpi.Group members) {
        this.members = members;
    }

    /** Returns the number of ranks. */
    public int getSize() throws MPIException {
        return Session.get(() -> of(this).size());
    }

    /** Returns this rank's number in it, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Session.get(() -> of(this).rank().orElse(MPI.UNDEFINED));
    }

    @Override
    public void free() throws MPIException {
        members = equals(MPI.GROUP_EMPTY) ? members : null;
    }

    /** Tells whether it has been freed. */
    public boolean isNull() {
        return members == null;
    }

    /** Returns the numbers that ranks of the first group have in the second, or {@link MPI#UNDEFINED}. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Session.get(() -> Arrays.stream(ranks1)
                .map(rank -> rank == MPI.PROC_NULL
                        ? rank
                        : of(group1).translate(rank, of(group2)).orElse(MPI.UNDEFINED))
                .toArray());
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return Session.get(() -> code(of(group1).compare(of(group2))));
    }

    /** Returns the ranks of the first group, and then the others of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return group1.derive(group -> group.union(of(group2)));
    }

    /** Returns the ranks of the first group that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return group1.derive(group -> group.intersection(of(group2)));
    }

    /** Returns the ranks of the first group that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return group1.derive(group -> group.difference(of(group2)));
    }

    /** Returns the given ranks, in their order. */
    public Group incl(int[] ranks) throws MPIException {
        return derive(group -> group.include(ranks));
    }

    /** Returns all but the given ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return derive(group -> group.exclude(ranks));
    }

    /** Returns the ranks of ranges, each of which is a first rank, a last one and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return derive(group -> group.includeRanges(ranges));
    }

    /** Returns all but the ranks of ranges. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return derive(group -> group.excludeRanges(ranges));
    }

    static io.weft.mpi.Group of(@Nullable Group group) {
        if (group == null || group.members == null) {
            throw Session.error(ErrorClass.GROUP, "the group is null or has been freed");
        }
        return group.members;
    }

    static int code(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    private Group derive(UnaryOperator<io.weft.mpi.Group> maker) throws MPIException {
        return Session.get(() -> new Group(maker.apply(of(this))));
    }
}
