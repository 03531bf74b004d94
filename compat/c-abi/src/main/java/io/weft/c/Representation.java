package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;

/** A form of data other than the machine's own. Its numbers follow each other with no padding. */
abstract class Representation {
    /** The first whole numbers of some items, and the bytes that they take in memory. */
    record Prefix(long numbers, long memoryBytes) {}

    /** Returns the size of a predefined type that is no pair. */
    abstract long bytesOfNumber(Type number);

    abstract void encode(Region items, MemorySegment encoded);

    /** The encoded numbers may end before the items do. */
    abstract void decode(MemorySegment encoded, Region items);

    final long bytesOf(Type type, long count) {
        if (count < 0) {
            throw new Failure(Abi.ERR_COUNT, "a count of " + count);
        }
        long[] bytes = {0};
        type.forEachNumberRun(1, (number, numbers) -> bytes[0] += numbers * bytesOfNumber(number));
        return bytes[0] * count;
    }

    /** Returns how a datatype lies in a file. Strides in items are scaled, and those in bytes are not. */
    final Datatype layoutOf(Type type) {
        return type.remade(predefined -> Datatype.BYTE.contiguous(bytesOf(predefined, 1)));
    }

    final Prefix prefixOf(Region items, long encodedBytes) {
        long[] left = {encodedBytes};
        long[] numbers = {0};
        long[] memoryBytes = {0};
        items.items().forEachNumberRun(items.count(), (number, count) -> {
            long size = bytesOfNumber(number);
            long whole = Math.clamp(left[0] / size, 0, count);
            numbers[0] += whole;
            memoryBytes[0] += whole * number.datatype.byteSize();
            left[0] -= count * size;
        });
        return new Prefix(numbers[0], memoryBytes[0]);
    }

    static Buf firstBytes(Region items, long bytes) {
        return items.buf().as(ElementType.BYTE).slice(0, bytes);
    }
}
