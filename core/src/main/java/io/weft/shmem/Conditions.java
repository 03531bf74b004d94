package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.mpi.RmaTeam;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** One condition for each element of this PE's copy of an array. With no condition left, a wait returns at once. */
public final class Conditions {
    private final Place place;
    private final RmaTeam rma;
    private final int count;
    private final IntPredicate met;
    private final IntPredicate included;

    Conditions(Place place, IntPredicate met) {
        this(place, met, _ -> true);
    }

    private Conditions(Place place, IntPredicate met, IntPredicate included) {
        if (place.length() > Integer.MAX_VALUE) {
            throw place.peers()
                    .error(ErrorClass.COUNT, "conditions on " + place.amount(place.length()) + "; use a slice");
        }
        this.place = place;
        this.rma = place.peers().rma;
        this.count = (int) place.length();
        this.met = met;
        this.included = included;
    }

    /** Leaves out the elements whose entry is true. Each call reads the mask as it is then. */
    public Conditions except(boolean[] mask) {
        if (mask.length != count) {
            throw place.peers().error(ErrorClass.COUNT, "a mask of " + mask.length + " for " + place.amount(count));
        }
        return new Conditions(place, met, included.and(index -> !mask[index]));
    }

    /** Waits until each condition has held. */
    public void awaitAll() {
        indexes().forEach(index -> rma.awaitMemory(() -> met.test(index)));
    }

    /** Waits until a condition holds, and returns its index. Repeated calls eventually return every one that holds. */
    public OptionalInt awaitAny() {
        return anyOf(awaitSome());
    }

    /** Waits until a condition holds, and returns the indexes of all that do. */
    public int[] awaitSome() {
        int[][] found = {{}};
        if (indexes().findAny().isPresent()) {
            rma.awaitMemory(() -> {
                found[0] = holding();
                return found[0].length > 0;
            });
        }
        return found[0];
    }

    /** Tells whether all conditions hold. */
    public boolean testAll() {
        return rma.test(indexes().allMatch(met));
    }

    /** The non-blocking form of {@link #awaitAny}. */
    public OptionalInt testAny() {
        return anyOf(testSome());
    }

    /** The non-blocking form of {@link #awaitSome}. */
    public int[] testSome() {
        int[] found = holding();
        boolean _ = rma.test(found.length > 0);
        return found;
    }

    private IntStream indexes() {
        return IntStream.range(0, count).filter(included);
    }

    private int[] holding() {
        return indexes().filter(met).toArray();
    }

    private static OptionalInt anyOf(int[] indexes) {
        return indexes.length == 0
                ? OptionalInt.empty()
                : OptionalInt.of(indexes[ThreadLocalRandom.current().nextInt(indexes.length)]);
    }
}
