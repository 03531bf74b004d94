package io.weft.c;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.internal.binding.BasicElements;
import io.weft.internal.buffer.WideNumbers;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A datatype. */
final class Type extends Holder {
    private static final Buf MEMORY = Buf.of(C.MEMORY);
    private static final int RECENT_BITS = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** A program uses the same few buffers again and again. Views are immutable, so threads may race. */
    private static final @Nullable Buf[] RECENT = new Buf[1 << RECENT_BITS];

    private static final BasicElements ELEMENTS = basicElements();

    static {
        for (NamedType named : NamedType.values()) {
            predefine(named, named.datatype);
        }
    }

    /** Is set for good once the program has loaded libcuda. The run time orders that before the calls that need it. */
    static boolean mayBeOnDevice;

    final Datatype datatype;
    final TypeContents contents;

    /** The predefined types of its elements. */
    final Set<NamedType> parts;

    /** The one of its parts, or null if it has several or none. */
    final @Nullable NamedType base;

    /** Null unless an item is one element of Java's, which needs no datatype. */
    final @Nullable ElementType plain;

    final BoundMarkers markers;
    private final long size;

    Type(Datatype datatype, Set<NamedType> parts, TypeContents contents, BoundMarkers markers) {
        super(Handler.FATAL, Map.of());
        this.markers = markers;
        this.datatype = datatype;
        this.parts = parts;
        this.contents = contents;
        this.base = parts.size() == 1 ? parts.iterator().next() : null;
        this.plain = datatype.equals(Datatype.of(datatype.elementType())) ? datatype.elementType() : null;
        this.size = datatype.byteSize();
    }

    static void predefine(NamedType named, Datatype datatype) {
        Type type = new Type(
                datatype,
                datatype.byteSize() > 0 ? EnumSet.of(named) : Set.of(),
                new TypeContents(CountWidth.SMALL, Abi.COMBINER_NAMED),
                new BoundMarkers(named == NamedType.LB, named == NamedType.UB));
        type.setName(named.toString());
        type.define(named.handle);
    }

    private static BasicElements basicElements() {
        Set<Datatype> numbers = new HashSet<>();
        for (NamedType named : NamedType.values()) {
            if (!named.isPair()) {
                numbers.add(named.datatype);
            }
        }
        return new BasicElements(numbers);
    }

    static Type of(long number) {
        return find(number, Type.class, Abi.ERR_TYPE, "datatype");
    }

    /** Views the program's items. */
    Buf at(long address, long count) {
        if (isPlain(address, count)) {
            return view(address, count * size, requireNonNull(plain));
        }
        if (count > 0 && size > 0 && address + lowest(count) < C.LOWEST_ADDRESS) {
            throw new Failure(
                    Abi.ERR_BUFFER,
                    "the buffer of " + count + " items is null, or a constant that this call does not take");
        }
        Buf onHost = MEMORY.as(datatype, count, address);
        return mayBeOnDevice && onHost.byteSize() > 0
                ? requireNonNullElse(DevicePointers.view(this, address, count), onHost)
                : onHost;
    }

    /** Views bytes that have no type yet. */
    static Buf memoryAt(long address, long bytes) {
        Buf onDevice = mayBeOnDevice && bytes > 0 ? DevicePointers.view(address, bytes) : null;
        return onDevice != null ? onDevice : MEMORY.slice(address, bytes);
    }

    /** Does {@link #at} with no type, which any message matches. */
    Buf bytesAt(long address, long count) {
        return isPlain(address, count)
                ? view(address, count * size, ElementType.BYTE)
                : at(address, count).as(ElementType.BYTE);
    }

    private boolean isPlain(long address, long count) {
        return plain != null && address >= C.LOWEST_ADDRESS && count >> Integer.SIZE == 0;
    }

    private static Buf view(long address, long bytes, ElementType elements) {
        if (mayBeOnDevice) {
            return memoryAt(address, bytes).as(elements);
        }
        int slot =
                (int) ((address * GOLDEN_RATIO) >>> (Long.SIZE - RECENT_BITS)) ^ (elements == ElementType.BYTE ? 1 : 0);
        Buf view = RECENT[slot];
        if (view == null
                || view.byteOffset() != address
                || view.byteSize() != bytes
                || view.elementType() != elements) {
            view = MEMORY.slice(address, bytes).as(elements);
            RECENT[slot] = view;
        }
        return view;
    }

    /** Returns the offset of the first byte of some items. */
    long lowest(long count) {
        return datatype.trueLowerBound() + Math.min(0, (count - 1) * datatype.extent());
    }

    /** Returns the distance from that to the end of the last. */
    long span(long count) {
        return datatype.trueExtent() + Math.abs((count - 1) * datatype.extent());
    }

    /** Counts the basic elements in the first bytes of a message, unless those end inside one. */
    OptionalLong elementsIn(long bytes) {
        return ELEMENTS.count(countable(), bytes);
    }

    /** Returns the bytes that the first basic elements of a message take. */
    long bytesOf(long elements) {
        return ELEMENTS.bytesOf(countable(), elements);
    }

    /** The engine sees more than two elements in a pair of wide numbers, so pairs become structs. */
    private Datatype countable() {
        return WideNumbers.occurIn(datatype) ? remade(Type::asStruct) : datatype;
    }

    private Datatype asStruct() {
        Datatype[] members = requireNonNull(base).members().stream()
                .map(member -> of(member.handle).datatype)
                .toArray(Datatype[]::new);
        return members.length == 0
                ? datatype
                : Datatype.struct(new long[] {1, 1}, new long[] {0, members[0].byteSize()}, members);
    }

    /** Shows the numbers of some items in their order, as runs of a predefined type. A pair is two numbers. */
    void forEachNumberRun(long items, ObjLongConsumer<Type> visitor) {
        List<Type> older = contents.types;
        if (size == 0 || items == 0) {
            return;
        } else if (older.isEmpty()) {
            forEachMember(items, visitor);
        } else if (contents.combiner != Abi.COMBINER_STRUCT) {
            older.getFirst().forEachNumberRun(items * (size / older.getFirst().size), visitor);
        } else {
            for (long item = 0; item < items; item++) {
                for (int i = 0; i < older.size(); i++) {
                    older.get(i).forEachNumberRun(contents.blockLength(i), visitor);
                }
            }
        }
    }

    private void forEachMember(long items, ObjLongConsumer<Type> visitor) {
        List<NamedType> members = requireNonNull(base).members();
        if (members.isEmpty()) {
            visitor.accept(this, items);
            return;
        }
        for (long item = 0; item < items; item++) {
            members.forEach(member -> visitor.accept(of(member.handle), 1));
        }
    }

    /** Makes the datatype again, with other layouts in place of the predefined types. */
    Datatype remade(Function<Type, Datatype> predefined) {
        if (contents.types.isEmpty()) {
            return size == 0 ? datatype : predefined.apply(this);
        }
        return contents.constructor.apply(
                contents.types.stream().map(older -> older.remade(predefined)).toList());
    }
}
