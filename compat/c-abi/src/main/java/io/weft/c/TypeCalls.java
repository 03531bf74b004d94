package io.weft.c;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What can be asked of a datatype, and packing. */
final class TypeCalls {
    /** Packed bytes, and how many of them have been used. */
    record Packed(long address, long size, Cell position) {
        Buf next(long bytes) {
            if (position.get() < 0 || bytes > size - position.get()) {
                throw new Failure(
                        Abi.ERR_TRUNCATE,
                        bytes + " bytes from position " + position.get() + " on do not lie in a buffer that holds "
                                + size);
            }
            Buf next = Type.of(NamedType.BYTE.handle).at(address + position.get(), bytes);
            position.set(position.get() + bytes);
            return next;
        }

        Buf nextExternal(Region items) {
            return next(External32.INSTANCE.bytesOf(items.items(), items.count()));
        }
    }

    private TypeCalls() {}

    /** A datatype is flattened when it is made. */
    static void typeCommit(Cell type) {
        var _ = Type.of(type.get());
    }

    static void typeFree(Cell variable) {
        Type type = Type.of(variable.get());
        type.requireFreeable(Abi.ERR_TYPE);
        if (type.isLastReference()) {
            type.deleteAttributes();
        }
        type.free(variable, Abi.DATATYPE_NULL);
    }

    static long typeSize(Type type) {
        return type.datatype.byteSize();
    }

    static void typeGetExtent(Type type, Cell lowerBound, Cell extent) {
        lowerBound.set(type.datatype.lowerBound());
        extent.set(type.datatype.extent());
    }

    static void typeGetTrueExtent(Type type, Cell lowerBound, Cell extent) {
        lowerBound.set(type.datatype.trueLowerBound());
        extent.set(type.datatype.trueExtent());
    }

    static int typeGetEnvelope(Type type, Cell integers, Cell addresses, Cell types) {
        TypeContents contents = small(type);
        integers.set(contents.integers.length);
        addresses.set(contents.addresses.length);
        types.set(contents.types.size());
        return contents.combiner;
    }

    static int typeGetEnvelopeC(Type type, Cell integers, Cell addresses, Cell largeCounts, Cell types) {
        integers.set(type.contents.integers.length);
        addresses.set(type.contents.addresses.length);
        largeCounts.set(type.contents.largeCounts.length);
        types.set(type.contents.types.size());
        return type.contents.combiner;
    }

    static void typeGetContents(
            Type type,
            long mostIntegers,
            long mostAddresses,
            long mostTypes,
            Cell integers,
            Cell addresses,
            Cell types) {
        var _ = small(type);
        typeGetContentsC(
                type, new Room(mostIntegers, mostAddresses, 0, mostTypes), integers, addresses, addresses, types);
    }

    /** The lengths of the arrays for a type's contents. */
    record Room(long integers, long addresses, long largeCounts, long types) {}

    static void typeGetContentsC(Type type, Room room, Cell integers, Cell addresses, Cell largeCounts, Cell types) {
        TypeContents contents = type.contents;
        if (contents.combiner == Abi.COMBINER_NAMED) {
            throw new Failure(Abi.ERR_TYPE, "a predefined datatype has no contents");
        }
        fill(integers, room.integers, contents.integers);
        fill(addresses, room.addresses, contents.addresses);
        fill(largeCounts, room.largeCounts, contents.largeCounts);
        fill(types, room.types, contents.types.stream().mapToLong(Type::retain).toArray());
    }

    static void pack(Region data, Packed packed) {
        Buf items = data.buf();
        Packing.pack(items, packed.next(items.byteSize()));
    }

    static void unpack(Packed packed, Region buffer) {
        Buf items = buffer.buf();
        Packing.unpack(packed.next(items.byteSize()), items);
    }

    static long packSize(long count, Type type) {
        if (count < 0) {
            throw new Failure(Abi.ERR_COUNT, "a count of " + count);
        }
        return count * type.datatype.byteSize();
    }

    static void packExternal(String form, Region data, Packed packed) {
        External32 external = External32.named(form);
        Span place = Span.of(packed.nextExternal(data));
        MemorySegment encoded = onHost(place);
        external.encode(data, encoded);
        if (place.isOnDevice()) {
            place.write(0, encoded, 0, place.bytes());
        }
    }

    static void unpackExternal(String form, Packed packed, Region buffer) {
        External32 external = External32.named(form);
        Span place = Span.of(packed.nextExternal(buffer));
        MemorySegment encoded = onHost(place);
        if (place.isOnDevice()) {
            place.read(0, encoded, 0, place.bytes());
        }
        external.decode(encoded, buffer);
    }

    /** Returns the program's own bytes, or room for a copy of those on a device. */
    private static MemorySegment onHost(Span place) {
        return place.isOnDevice()
                ? Arena.ofAuto().allocate(place.bytes())
                : C.MEMORY.asSlice(place.offset(), place.bytes());
    }

    static long packExternalSize(String form, long count, Type type) {
        return External32.named(form).bytesOf(type, count);
    }

    private static TypeContents small(Type type) {
        if (type.contents.largeCounts.length > 0) {
            throw new Failure(
                    Abi.ERR_TYPE,
                    "the datatype was made with large counts, and needs the form of this function for those");
        }
        return type.contents;
    }

    private static void fill(Cell array, long room, long[] values) {
        if (values.length > room) {
            throw new Failure(Abi.ERR_ARG, values.length + " values do not fit in an array of " + room);
        }
        for (int i = 0; i < values.length; i++) {
            array.set(i, values[i]);
        }
    }
}
