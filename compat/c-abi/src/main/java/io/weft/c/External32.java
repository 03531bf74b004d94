package io.weft.c;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.FloatFormat;
import io.weft.internal.buffer.WideNumbers;
import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Set;

/** The standard's portable form. It is big-endian, and gives each predefined type a size that need not be the machine's. */
final class External32 extends Representation {
    static final String NAME = "external32";
    static final External32 INSTANCE = new External32();

    private static final int WIDEST_PART = 16;
    private static final Set<NamedType> UNSIGNED = EnumSet.of(NamedType.UNSIGNED_LONG, NamedType.WCHAR);

    private External32() {}

    /** Converts an integer, a real number or a part of a complex one, between two little-endian forms. */
    private interface Conversion {
        void convert(MemorySegment from, MemorySegment to);
    }

    static External32 named(String name) {
        if (!name.equals(NAME)) {
            throw new Failure(Abi.ERR_UNSUPPORTED_DATAREP, "the portable form is external32, and not " + name);
        }
        return INSTANCE;
    }

    /** The other sizes are those of 64-bit Linux and of gfortran's defaults. */
    @Override
    long bytesOfNumber(Type number) {
        NamedType named = requireNonNull(number.base);
        return switch (named) {
            case LONG, UNSIGNED_LONG -> Integer.BYTES;
            case WCHAR -> Character.BYTES;
            default -> named.datatype.byteSize();
        };
    }

    @Override
    void encode(Region items, MemorySegment encoded) {
        if (differsOnlyInOrder(items.items())) {
            Packing.packExternal(items.buf(), Buf.of(encoded));
            return;
        }
        MemorySegment packed = onHeap(items.buf().byteSize());
        Packing.pack(items.buf(), Buf.of(packed));
        convert(items, packed, encoded, true);
    }

    @Override
    void decode(MemorySegment encoded, Region items) {
        if (differsOnlyInOrder(items.items())
                && encoded.byteSize() == items.buf().byteSize()) {
            Packing.unpackExternal(Buf.of(encoded), items.buf());
            return;
        }
        MemorySegment packed = onHeap(prefixOf(items, encoded.byteSize()).memoryBytes());
        convert(items, packed, encoded, false);
        Packing.unpack(Buf.of(packed), firstBytes(items, packed.byteSize()));
    }

    private boolean differsOnlyInOrder(Type type) {
        boolean[] same = {!WideNumbers.occurIn(type.datatype)};
        type.forEachNumberRun(1, (number, _) -> same[0] &= bytesOfNumber(number) == number.datatype.byteSize());
        return same[0];
    }

    /** It stops at the end of the packed numbers. */
    private void convert(Region items, MemorySegment packed, MemorySegment encoded, boolean encoding) {
        MemorySegment scratch = onHeap(WIDEST_PART);
        long[] packedAt = {0};
        long[] encodedAt = {0};
        items.items().forEachNumberRun(items.count(), (number, count) -> {
            FloatFormat format = WideNumbers.formatOf(number.datatype);
            long size = format == null ? number.datatype.byteSize() : format.bytes;
            long parts = number.datatype.byteSize() / size;
            MemorySegment portable = scratch.asSlice(0, bytesOfNumber(number) / parts);
            Conversion conversion = conversionOf(number, encoding);
            for (long part = 0; part < count * parts && packedAt[0] < packed.byteSize(); part++) {
                MemorySegment own = packed.asSlice(packedAt[0], size);
                MemorySegment bigEndian = encoded.asSlice(encodedAt[0], portable.byteSize());
                if (encoding) {
                    conversion.convert(own, portable);
                    reverse(portable, bigEndian);
                } else {
                    reverse(bigEndian, portable);
                    conversion.convert(portable, own);
                }
                packedAt[0] += size;
                encodedAt[0] += portable.byteSize();
            }
        });
    }

    private static Conversion conversionOf(Type number, boolean encoding) {
        NamedType named = requireNonNull(number.base);
        FloatFormat own = WideNumbers.formatOf(number.datatype);
        if (own == null) {
            return (from, to) -> resize(from, to, named);
        }
        FloatFormat portable =
                own == FloatFormat.X87 ? FloatFormat.QUAD : requireNonNull(WideNumbers.formatOf(named.datatype));
        if (own == portable) {
            return (from, to) -> to.copyFrom(from);
        }
        FloatFormat source = encoding ? own : portable;
        FloatFormat target = encoding ? portable : own;
        return (from, to) -> target.write(source.read(from, 0), to, 0);
    }

    private static void resize(MemorySegment from, MemorySegment to, NamedType named) {
        long kept = Math.min(from.byteSize(), to.byteSize());
        byte extension = (byte) (!UNSIGNED.contains(named) && from.get(JAVA_BYTE, kept - 1) < 0 ? -1 : 0);
        for (long i = kept; i < from.byteSize(); i++) {
            if (from.get(JAVA_BYTE, i) != extension) {
                throw new Failure(
                        Abi.ERR_CONVERSION,
                        "a value of " + named + " does not fit in " + kept + " bytes, as external32 demands");
            }
        }
        MemorySegment.copy(from, 0, to.fill(extension), 0, kept);
    }

    private static void reverse(MemorySegment from, MemorySegment to) {
        for (long i = 0; i < from.byteSize(); i++) {
            to.set(JAVA_BYTE, to.byteSize() - 1 - i, from.get(JAVA_BYTE, i));
        }
    }

    private static MemorySegment onHeap(long bytes) {
        return MemorySegment.ofArray(new long[Cell.counted(Math.ceilDiv(bytes, Long.BYTES))])
                .asSlice(0, bytes);
    }
}
