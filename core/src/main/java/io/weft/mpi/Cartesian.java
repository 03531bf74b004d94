package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A grid of ranks in row-major order, as one of them sees it. Its neighbors come by dimension, the lower one first. */
public final class Cartesian implements Topology {
    private final int[] dimensions;
    private final boolean[] periodic;
    private final int rank;
    private final int size;

    /**
     * The two ranks of a shift, either of which may be {@link Mpi#PROC_NULL}.
     *
     * @param source the rank to receive from
     * @param destination the rank to send to
     */
    public record Shift(int source, int destination) {}

    Cartesian(int[] dimensions, boolean[] periodic, int rank, int mostRanks) {
        if (dimensions.length != periodic.length || Arrays.stream(dimensions).anyMatch(length -> length < 1)) {
            throw new WeftException(
                    ErrorClass.DIMENSIONS,
                    Arrays.toString(dimensions) + " and " + Arrays.toString(periodic)
                            + " are not the positive lengths and the periods of one grid");
        }
        double product = Arrays.stream(dimensions).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (product > mostRanks) {
            throw new WeftException(
                    ErrorClass.DIMENSIONS,
                    "a grid of " + Arrays.toString(dimensions) + " needs more than the " + mostRanks
                            + " ranks that there are");
        }
        this.dimensions = dimensions.clone();
        this.periodic = periodic.clone();
        this.rank = rank;
        this.size = (int) product;
    }

    /**
     * Chooses the lengths of a grid: MPI's dims-create. Those given as 0 are made as equal as can be, the longest first.
     *
     * @throws WeftException if the other lengths do not divide the ranks
     */
    public static int[] balance(int ranks, int... dimensions) {
        double fixed = Arrays.stream(dimensions)
                .filter(length -> length != 0)
                .asDoubleStream()
                .reduce(1, (a, b) -> a * b);
        int free = (int) Arrays.stream(dimensions).filter(length -> length == 0).count();
        if (ranks < 1
                || Arrays.stream(dimensions).anyMatch(length -> length < 0)
                || ranks % fixed != 0
                || (free == 0 && fixed != ranks)) {
            throw new WeftException(
                    ErrorClass.DIMENSIONS, ranks + " ranks make no grid of " + Arrays.toString(dimensions));
        }
        Iterator<Integer> chosen = Factors.balanced((int) (ranks / fixed), free).iterator();
        return Arrays.stream(dimensions)
                .map(length -> length == 0 ? chosen.next() : length)
                .toArray();
    }

    /** Returns the length of each dimension. */
    public int[] dimensions() {
        return dimensions.clone();
    }

    /** Returns for each dimension whether it wraps around. */
    public boolean[] periodic() {
        return periodic.clone();
    }

    /** Returns this rank's place. */
    public int[] coordinates() {
        return coordinatesOf(rank);
    }

    /** Returns a rank's place. */
    public int[] coordinatesOf(int member) {
        if (member < 0 || member >= size) {
            throw new WeftException(ErrorClass.RANK, "there is no rank " + member + " in a grid of " + size);
        }
        int[] coordinates = new int[dimensions.length];
        int left = member;
        for (int i = dimensions.length - 1; i >= 0; i--) {
            coordinates[i] = left % dimensions[i];
            left /= dimensions[i];
        }
        return coordinates;
    }

    /** Returns the rank at a place. A coordinate may lie outside a dimension that wraps around. */
    public int rankAt(int... coordinates) {
        int found = coordinates.length == dimensions.length ? locate(i -> coordinates[i]) : Mpi.PROC_NULL;
        if (found == Mpi.PROC_NULL) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    Arrays.toString(coordinates) + " is no place in a grid of " + Arrays.toString(dimensions));
        }
        return found;
    }

    /** Returns the ranks that lie a distance before and after this one along a dimension. */
    public Shift shift(int dimension, int distance) {
        if (dimension < 0 || dimension >= dimensions.length) {
            throw new WeftException(
                    ErrorClass.DIMENSIONS,
                    "there is no dimension " + dimension + " in a grid of " + Arrays.toString(dimensions));
        }
        return new Shift(along(dimension, -(long) distance), along(dimension, distance));
    }

    @Override
    public int[] sources() {
        return IntStream.range(0, 2 * dimensions.length)
                .map(i -> along(i / 2, i % 2 == 0 ? -1 : 1))
                .toArray();
    }

    @Override
    public int[] destinations() {
        return sources();
    }

    int size() {
        return size;
    }

    /** Returns the first rank of the slice through this rank that keeps some dimensions. */
    int firstOfSlice(boolean[] kept) {
        if (kept.length != dimensions.length) {
            throw new WeftException(
                    ErrorClass.DIMENSIONS,
                    "a slice of a grid of " + dimensions.length + " dimensions with " + kept.length + " choices");
        }
        int[] own = coordinates();
        return locate(i -> kept[i] ? 0 : own[i]);
    }

    Cartesian slice(boolean[] kept, int newRank) {
        int[] chosen = IntStream.range(0, kept.length).filter(i -> kept[i]).toArray();
        boolean[] periods = new boolean[chosen.length];
        for (int i = 0; i < chosen.length; i++) {
            periods[i] = periodic[chosen[i]];
        }
        return new Cartesian(Arrays.stream(chosen).map(i -> dimensions[i]).toArray(), periods, newRank, size);
    }

    private int along(int dimension, long distance) {
        int[] own = coordinates();
        return locate(i -> own[i] + (i == dimension ? distance : 0));
    }

    private int locate(IntToLongFunction coordinates) {
        int found = 0;
        for (int i = 0; i < dimensions.length; i++) {
            long coordinate = coordinates.applyAsLong(i);
            if (!periodic[i] && (coordinate < 0 || coordinate >= dimensions[i])) {
                return Mpi.PROC_NULL;
            }
            found = found * dimensions[i] + Math.floorMod(coordinate, dimensions[i]);
        }
        return found;
    }
}
