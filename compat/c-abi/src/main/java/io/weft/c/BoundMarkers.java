package io.weft.c;

import io.weft.memory.Datatype;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Which bounds of a datatype were set by hand. Only {@code MPI_LB} and {@code MPI_UB}, which MPI 3.0 removed, can set one alone. */
record BoundMarkers(boolean lower, boolean upper) {
    static final BoundMarkers NONE = new BoundMarkers(false, false);
    static final BoundMarkers BOTH = new BoundMarkers(true, true);

    static BoundMarkers of(List<Type> types) {
        return new BoundMarkers(
                types.stream().anyMatch(type -> type.markers.lower),
                types.stream().anyMatch(type -> type.markers.upper));
    }

    /** Makes a struct from the layouts of its members. A bound with no marker follows from the data. */
    static Datatype struct(long[] lengths, long[] places, List<Type> members, List<Datatype> layouts) {
        Datatype[] parts = layouts.toArray(Datatype[]::new);
        Datatype whole = Datatype.struct(lengths, places, parts);
        if (members.stream().allMatch(member -> member.markers.lower == member.markers.upper)) {
            return whole;
        }
        long[] lowerSet = lengthsOf(lengths, members, BoundMarkers::lower);
        long[] upperSet = lengthsOf(lengths, members, BoundMarkers::upper);
        long lower = isEmpty(lowerSet)
                ? whole.trueLowerBound()
                : Datatype.struct(lowerSet, places, parts).lowerBound();
        if (isEmpty(upperSet)) {
            long extent = whole.trueLowerBound() + whole.trueExtent() - lower;
            return whole.resized(lower, extent + Math.floorMod(-extent, alignmentOf(whole)));
        }
        Datatype upper = Datatype.struct(upperSet, places, parts);
        return whole.resized(lower, upper.lowerBound() + upper.extent() - lower);
    }

    private static long[] lengthsOf(long[] lengths, List<Type> members, Predicate<BoundMarkers> chosen) {
        return IntStream.range(0, lengths.length)
                .mapToLong(i -> chosen.test(members.get(i).markers) ? lengths[i] : 0)
                .toArray();
    }

    private static boolean isEmpty(long[] lengths) {
        return IntStream.range(0, lengths.length).allMatch(i -> lengths[i] == 0);
    }

    /** It is the padding that one more byte costs a named type. */
    private static long alignmentOf(Datatype type) {
        if (type.combiner() != Datatype.Combiner.NAMED) {
            return type.types().stream()
                    .mapToLong(BoundMarkers::alignmentOf)
                    .max()
                    .orElse(1);
        }
        return Datatype.struct(new long[] {1, 1}, new long[] {0, type.extent()}, type, Datatype.BYTE)
                        .extent()
                - type.extent();
    }
}
