package io.weft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Items in a {@code ByteBuffer} of a random byte order and layout, which are written and read without Weft. */
public final class OrderedItems {
    private static final List<ElementType> NUMBERS = List.of(
            ElementType.CHAR,
            ElementType.SHORT,
            ElementType.INT,
            ElementType.LONG,
            ElementType.FLOAT,
            ElementType.DOUBLE);

    private final List<ElementType> fields;
    private final int count;
    private final int[] offsets;
    private final int extent;
    private final int origin;
    private final ByteBuffer memory;
    private final Buf buffer;

    public OrderedItems(SplittableRandom random, List<ElementType> fields, int count) {
        this.fields = fields;
        this.count = count;
        this.offsets = new int[fields.size()];
        boolean gaps = random.nextBoolean();
        int end = 0;
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = end;
            end += fields.get(i).byteSize() + (gaps ? random.nextInt(6) : 0);
        }
        this.extent = end;
        this.origin = random.nextInt(9);
        int bytes = origin + count * extent;
        this.memory = (random.nextBoolean() ? ByteBuffer.allocate(bytes) : ByteBuffer.allocateDirect(bytes))
                .order(random.nextInt(4) == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        Datatype item = Datatype.struct(
                        fields.stream().mapToLong(_ -> 1).toArray(),
                        Arrays.stream(offsets).asLongStream().toArray(),
                        fields.stream().map(Datatype::of).toArray(Datatype[]::new))
                .resized(0, extent);
        Buf whole = Buf.of(memory).as(item, count, origin);
        int cut = random.nextInt(count + 1);
        this.buffer = random.nextInt(4) == 0
                ? Buf.join(whole.slice(0, cut), whole.slice(cut, count - cut)).as(packed(fields), count)
                : whole;
    }

    /** Returns the type of one element, or the types of a struct. */
    public static List<ElementType> randomFields(SplittableRandom random) {
        return random.ints(random.nextBoolean() ? 1 : 3, 0, NUMBERS.size())
                .mapToObj(NUMBERS::get)
                .toList();
    }

    /** Returns the datatype of fields with no gaps. */
    public static Datatype packed(List<ElementType> fields) {
        long[] starts = new long[fields.size()];
        long end = 0;
        for (int i = 0; i < starts.length; i++) {
            starts[i] = end;
            end += fields.get(i).byteSize();
        }
        return Datatype.struct(
                        fields.stream().mapToLong(_ -> 1).toArray(),
                        starts,
                        fields.stream().map(Datatype::of).toArray(Datatype[]::new))
                .resized(0, end);
    }

    /** Returns numbers that differ in every byte. */
    public static IntToLongFunction numbers(long seed) {
        return index -> (seed + index + 1) * 0x9E3779B97F4A7C15L;
    }

    public Buf buffer() {
        return buffer;
    }

    /** Gives each element the low bits of a value. */
    public OrderedItems fill(IntToLongFunction values) {
        for (int i = 0; i < elements(); i++) {
            put(memory, offsetOf(i), sizeOf(i), values.applyAsLong(i));
        }
        return this;
    }

    /** Checks the elements, and that the gaps are untouched. */
    public void assertHolds(IntToLongFunction values) {
        ByteBuffer expected = ByteBuffer.allocate(memory.capacity()).order(memory.order());
        for (int i = 0; i < elements(); i++) {
            put(expected, offsetOf(i), sizeOf(i), values.applyAsLong(i));
        }
        assertThat(memory.mismatch(expected))
                .as(
                        "the first wrong byte of %d items of %s, %d bytes apart in %s",
                        count, fields, extent, memory.order())
                .isEqualTo(-1);
    }

    /** Returns such elements with no gaps. */
    public byte[] pack(IntToLongFunction values, ByteOrder order) {
        ByteBuffer packed = ByteBuffer.allocate((int) buffer.byteSize()).order(order);
        for (int i = 0, at = 0; i < elements(); at += sizeOf(i), i++) {
            put(packed, at, sizeOf(i), values.applyAsLong(i));
        }
        return packed.array();
    }

    /** Returns the starts of pieces that end anywhere, and last the end of the bytes. */
    public List<Integer> cuts(SplittableRandom random) {
        List<Integer> cuts = new ArrayList<>();
        for (int at = 0; at < buffer.byteSize(); at += 1 + random.nextInt(random.nextInt(4) == 0 ? 9000 : 13)) {
            cuts.add(at);
        }
        cuts.add((int) buffer.byteSize());
        return cuts;
    }

    private int elements() {
        return count * fields.size();
    }

    private int offsetOf(int element) {
        return origin + element / fields.size() * extent + offsets[element % fields.size()];
    }

    private int sizeOf(int element) {
        return fields.get(element % fields.size()).byteSize();
    }

    private static void put(ByteBuffer target, int at, int size, long value) {
        switch (size) {
            case Short.BYTES -> target.putShort(at, (short) value);
            case Integer.BYTES -> target.putInt(at, (int) value);
            default -> target.putLong(at, value);
        }
    }
}
