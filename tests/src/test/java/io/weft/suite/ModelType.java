package io.weft.suite;

import io.weft.memory.Datatype;
import io.weft.memory.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A datatype beside its type map as the standard writes it: a plain list of elements and bound markers.
 *
 * @param recipe the calls that made it, for the message of a failure
 */
record ModelType(Datatype type, List<Entry> map, String recipe) {
    private static final int LOWER_MARKER = -1;
    private static final int UPPER_MARKER = -2;

    /** The end of a part's extent, which the standard forgets and Open MPI keeps. It matters only if the part is not aligned. */
    private static final int END_OF_PADDING = -3;

    private static final List<Datatype> BASICS =
            List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.LONG, Datatype.DOUBLE);

    /** An element of so many bytes, or a marker. */
    record Entry(int bytes, long at) {}

    List<Entry> elements() {
        return map.stream().filter(entry -> entry.bytes > 0).toList();
    }

    long size() {
        return elements().stream().mapToLong(Entry::bytes).sum();
    }

    long firstByte() {
        return elements().stream().mapToLong(Entry::at).min().orElse(0);
    }

    long end() {
        return elements().stream()
                .mapToLong(entry -> entry.at + entry.bytes)
                .max()
                .orElse(0);
    }

    long lowerBound() {
        return markers(LOWER_MARKER).min().orElse(firstByte());
    }

    long extent() {
        long alignment = elements().stream().mapToLong(Entry::bytes).max().orElse(1);
        long filled = markers(END_OF_PADDING).max().orElse(end());
        long padded = Math.ceilDiv(filled - lowerBound(), alignment) * alignment;
        return markers(UPPER_MARKER).map(at -> at - lowerBound()).max().orElse(padded);
    }

    private LongStream markers(int kind) {
        return map.stream().filter(entry -> entry.bytes == kind).mapToLong(Entry::at);
    }

    /** Returns the entries of so many items, of which the first has its origin at a displacement. */
    List<Entry> items(long count, long displacement) {
        long extent = extent();
        long paddedEnd = lowerBound() + extent;
        boolean hasElements = size() > 0;
        List<Entry> entries = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            for (Entry entry : map) {
                entries.add(new Entry(entry.bytes, entry.at + displacement + i * extent));
            }
            if (hasElements) {
                entries.add(new Entry(END_OF_PADDING, paddedEnd + displacement + i * extent));
            }
        }
        return entries;
    }

    static ModelType random(Random random, int depth) {
        if (depth == 0) {
            Datatype basic = BASICS.get(random.nextInt(BASICS.size()));
            return new ModelType(basic, List.of(new Entry((int) basic.byteSize(), 0)), basic.toString());
        }
        ModelType inner = random(random, depth - 1);
        Datatype old = inner.type;
        int count = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
        long length = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
        long stride = random.nextInt(-6, 30);
        long[] lengths = random.longs(count, 0, 4).toArray();
        long[] equal = LongStream.range(0, count).map(_ -> length).toArray();
        long[] places = random.longs(count, -8, 40).toArray();
        long[] strides = LongStream.range(0, count).map(i -> i * stride).toArray();
        long extent = inner.extent();
        return switch (random.nextInt(11)) {
            case 0 -> inner.blocks(old.contiguous(count), new long[] {count}, new long[1], 1);
            case 1 -> inner.blocks(old.vector(count, length, stride), equal, strides, extent);
            case 2 -> inner.blocks(old.vectorInBytes(count, length, stride), equal, strides, 1);
            case 3 -> inner.blocks(old.indexed(lengths, places), lengths, places, extent);
            case 4 -> inner.blocks(old.indexedInBytes(lengths, places), lengths, places, 1);
            case 5 -> inner.blocks(old.indexed(length, places), equal, places, extent);
            case 6 -> inner.blocks(old.indexedInBytes(length, places), equal, places, 1);
            case 7 -> inner.bounded(old.resized(stride, 5 * length), inner.map, stride, 5 * length);
            case 8 -> inner.subarray(random);
            case 9 -> inner.distributed(random);
            default -> struct(random, depth, lengths, places);
        };
    }

    private ModelType derive(Datatype made, List<Entry> entries) {
        return new ModelType(made, entries, recipe + "." + made + Arrays.toString(made.numbers()));
    }

    private ModelType blocks(Datatype made, long[] lengths, long[] places, long unit) {
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            entries.addAll(items(lengths[i], places[i] * unit));
        }
        return derive(made, entries);
    }

    private ModelType bounded(Datatype made, List<Entry> entries, long lowerBound, long extent) {
        List<Entry> kept = new ArrayList<>(entries);
        kept.removeIf(entry -> entry.bytes < 0);
        kept.add(new Entry(LOWER_MARKER, lowerBound));
        kept.add(new Entry(UPPER_MARKER, lowerBound + extent));
        return derive(made, kept);
    }

    private static ModelType struct(Random random, int depth, long[] lengths, long[] places) {
        List<ModelType> parts = IntStream.range(0, lengths.length)
                .mapToObj(_ -> random(random, random.nextInt(depth)))
                .toList();
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            entries.addAll(parts.get(i).items(lengths[i], places[i]));
        }
        Datatype made = Datatype.struct(
                lengths, places, parts.stream().map(ModelType::type).toArray(Datatype[]::new));
        return new ModelType(
                made,
                entries,
                "struct" + Arrays.toString(made.numbers())
                        + parts.stream().map(ModelType::recipe).toList());
    }

    private ModelType subarray(Random random) {
        long[] sizes = random.longs(2, 1, 5).toArray();
        long[] starts = Arrays.stream(sizes).map(random::nextLong).toArray();
        long[] box = {random.nextLong(sizes[0] - starts[0]) + 1, random.nextLong(sizes[1] - starts[1]) + 1};
        Datatype.Order order = orderOf(random);
        return cells(
                type.subarray(sizes, box, starts, order),
                sizes,
                order,
                cell -> IntStream.of(0, 1).allMatch(i -> cell[i] >= starts[i] && cell[i] < starts[i] + box[i]));
    }

    private ModelType distributed(Random random) {
        long[] sizes = random.longs(2, 1, 7).toArray();
        int[] grid = random.ints(2, 1, 4).toArray();
        int rank = random.nextInt(grid[0] * grid[1]);
        long cycle = random.nextInt(1, 4);
        long block = Math.ceilDiv(sizes[1], grid[1]);
        Datatype.Order order = orderOf(random);
        Datatype made = type.distributed(
                rank, order, Distribution.cyclic(sizes[0], grid[0], cycle), Distribution.block(sizes[1], grid[1]));
        return cells(
                made,
                sizes,
                order,
                cell -> cell[0] / cycle % grid[0] == rank / grid[1] && cell[1] / block == rank % grid[1]);
    }

    private static Datatype.Order orderOf(Random random) {
        return random.nextBoolean() ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
    }

    /** Visits every cell of a matrix of this type in the order of memory, and keeps the chosen ones. */
    private ModelType cells(Datatype made, long[] sizes, Datatype.Order order, Predicate<long[]> chosen) {
        List<Entry> entries = new ArrayList<>();
        for (long i = 0; i < sizes[0] * sizes[1]; i++) {
            long[] cell = order == Datatype.Order.ROW_MAJOR
                    ? new long[] {i / sizes[1], i % sizes[1]}
                    : new long[] {i % sizes[0], i / sizes[0]};
            if (chosen.test(cell)) {
                entries.addAll(items(1, i * extent()));
            }
        }
        return bounded(made, entries, 0, sizes[0] * sizes[1] * extent());
    }
}
