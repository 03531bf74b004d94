package io.weft.internal.binding;

import io.weft.mpi.Communicator;
import java.util.Arrays;
import java.util.OptionalInt;

/** MPI's map calls. Ranks keep their order in a topology, so those beyond its size are left out. */
public final class RankMapping {
    private RankMapping() {}

    public static OptionalInt inGrid(Communicator ranks, int[] dimensions) {
        return inGraph(ranks, (long) Arrays.stream(dimensions).asDoubleStream().reduce(1, (a, b) -> a * b));
    }

    public static OptionalInt inGraph(Communicator ranks, long nodes) {
        return ranks.rank() < nodes ? OptionalInt.of(ranks.rank()) : OptionalInt.empty();
    }
}
