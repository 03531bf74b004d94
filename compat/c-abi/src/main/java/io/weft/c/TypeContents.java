package io.weft.c;

import io.weft.memory.Datatype;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The call that made a datatype, with its arguments sorted as {@code MPI_Type_get_contents} returns them. */
final class TypeContents {
    final int combiner;
    final List<Type> types = new ArrayList<>();
    long[] integers = {};
    long[] addresses = {};
    long[] largeCounts = {};
    /** Repeats the call on layouts of the older types. */
    Function<List<Datatype>, Datatype> constructor = List::getFirst;

    private final CountWidth width;

    TypeContents(CountWidth width, int combiner) {
        this.width = width;
        this.combiner = combiner;
    }

    TypeContents integers(long... values) {
        integers = joined(integers, values);
        return this;
    }

    TypeContents counts(long... values) {
        return width == CountWidth.LARGE ? large(values) : integers(values);
    }

    TypeContents distances(long... values) {
        if (width == CountWidth.LARGE) {
            return large(values);
        }
        addresses = joined(addresses, values);
        return this;
    }

    /** Makes the type from one older one. */
    Type makes(Type old, UnaryOperator<Datatype> call) {
        return makes(List.of(old), List.of(old), layouts -> call.apply(layouts.getFirst()));
    }

    /** Makes the type from several, of which some may have blocks of no items. */
    Type makes(List<Type> all, List<Type> used, Function<List<Datatype>, Datatype> call) {
        constructor = call;
        types.addAll(all);
        Set<NamedType> parts = EnumSet.noneOf(NamedType.class);
        used.forEach(type -> parts.addAll(type.parts));
        boolean setsBounds = combiner == Abi.COMBINER_RESIZED
                || combiner == Abi.COMBINER_SUBARRAY
                || combiner == Abi.COMBINER_DARRAY;
        return new Type(
                call.apply(all.stream().map(type -> type.datatype).toList()),
                parts,
                this,
                setsBounds ? BoundMarkers.BOTH : BoundMarkers.of(used));
    }

    /** Returns the items of a struct's member. */
    long blockLength(int member) {
        return (width == CountWidth.LARGE ? largeCounts : integers)[1 + member];
    }

    private TypeContents large(long[] values) {
        largeCounts = joined(largeCounts, values);
        return this;
    }

    private static long[] joined(long[] first, long[] second) {
        long[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
