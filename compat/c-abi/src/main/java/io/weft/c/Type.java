package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.util.EnumSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A datatype. */
final class Type extends Holder {
    private static final Buf MEMORY = Buf.of(C.MEMORY);

    static {
        for (NamedType named : NamedType.values()) {
            Type type = new Type(named.datatype, EnumSet.of(named), new Recipe(Width.SMALL, Abi.COMBINER_NAMED), false);
            type.setName(named.toString());
            type.define(named.handle);
        }
    }

    final Datatype datatype;
    final Recipe recipe;

    /** The predefined types of its elements. */
    final Set<NamedType> parts;

    /** Whether its bounds, or those of a part, were set by hand. */
    final boolean resized;

    /** The one of its parts, or null if it has several or none. */
    final @Nullable NamedType base;

    /** Null unless an item is one element of Java's, which needs no datatype. */
    private final @Nullable ElementType plain;

    private final long size;

    Type(Datatype datatype, Set<NamedType> parts, Recipe recipe, boolean resized) {
        super(Handler.FATAL, Map.of());
        this.datatype = datatype;
        this.parts = parts;
        this.recipe = recipe;
        this.resized = resized;
        this.base = parts.size() == 1 ? parts.iterator().next() : null;
        this.plain = datatype.equals(Datatype.of(datatype.elementType())) ? datatype.elementType() : null;
        this.size = datatype.size();
    }

    static Type of(long number) {
        return find(number, Type.class, Abi.ERR_TYPE, "datatype");
    }

    /** Views the program's items. */
    Buf at(long address, long count) {
        if (plain != null && address >= C.LOWEST_ADDRESS && count >> Integer.SIZE == 0) {
            return MEMORY.slice(address, count * size).as(plain);
        }
        if (count > 0 && size > 0 && address + lowest(count) < C.LOWEST_ADDRESS) {
            throw new Failure(
                    Abi.ERR_BUFFER,
                    "the buffer of " + count + " items is null, or a constant that this call does not take");
        }
        return MEMORY.as(datatype, count, address);
    }

    /** Returns the offset of the first byte of some items. */
    long lowest(long count) {
        return datatype.trueLowerBound() + Math.min(0, (count - 1) * datatype.extent());
    }

    /** Returns the distance from that to the end of the last. */
    long span(long count) {
        return datatype.trueExtent() + Math.abs((count - 1) * datatype.extent());
    }

    /** Counts the elements in the first bytes of a message, unless those end inside one. A complex number is one. */
    OptionalLong elementsIn(long bytes) {
        if (base == null || (base.isPair() && !base.isForeign())) {
            return datatype.elementsIn(bytes);
        }
        long each = base.datatype.size();
        return bytes % each == 0 ? OptionalLong.of(bytes / each * (base.isPair() ? 2 : 1)) : OptionalLong.empty();
    }

    /** Undoes {@link #elementsIn}. */
    long bytesOf(long elements) {
        long perItem = elementsIn(size).orElseThrow();
        if (perItem == 0) {
            return 0;
        }
        if (base != null && !base.isPair()) {
            return elements * base.datatype.size();
        }
        long[] bytes = {elements / perItem * size};
        long[] left = {elements % perItem};
        datatype.forEachElementRun(left[0] > 0 ? 1 : 0, (type, count) -> {
            long taken = Math.min(count, left[0]);
            bytes[0] += taken * type.size();
            left[0] -= taken;
        });
        return bytes[0];
    }

    void requirePortable() {
        for (NamedType part : parts) {
            if (!part.isPortable()) {
                throw Failure.unsupported("external32 form of " + part);
            }
        }
    }
}
