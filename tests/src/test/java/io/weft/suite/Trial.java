package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.testing.Data;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One random call of a collective, checked against {@link Serial}. All ranks draw the same numbers from the seed. */
final class Trial {
    private static final int TRIALS = 16;
    private static final int[] LARGEST_COUNTS = {0, 1, 8, 70, 1500, 20_000};
    private static final Op COMPOSE = Op.ofLongs(Serial::compose);

    private final Communicator world;
    private final int rank;
    private final int size;
    private final long seed;
    private final SplittableRandom random;
    private final int root;
    private final int count;
    private final boolean inPlace;
    private final boolean irregular;

    private Trial(Communicator world, long seed, int number) {
        this.world = world;
        this.rank = world.rank();
        this.size = world.size();
        this.seed = seed;
        this.random = new SplittableRandom(seed);
        this.root = random.nextInt(size);
        int largest = LARGEST_COUNTS[number % LARGEST_COUNTS.length];
        this.count = random.nextInt(Math.ceilDiv(largest, 2), largest + 1);
        this.inPlace = random.nextBoolean();
        this.irregular = random.nextInt(3) == 0;
    }

    static void repeat(Communicator world, long firstSeed, Consumer<Trial> call) {
        for (int number = 0; number < TRIALS; number++) {
            call.accept(new Trial(world, (firstSeed * 16 + world.size()) * TRIALS + number, number));
        }
    }

    /** No rank may leave before the root, which is late, has sent it the message that is then looked for. */
    void barrier() {
        Request note = rank == root ? null : world.receiveAsync(Buf.EMPTY, root, 0);
        if (rank == root) {
            LockSupport.parkNanos(200_000);
            IntStream.range(0, size)
                    .filter(other -> other != root)
                    .forEach(other -> world.send(Buf.EMPTY, other, 0, SendMode.SYNCHRONOUS));
        }
        world.barrier();
        assertThat(note == null || note.test()).as("%s", this).isTrue();
    }

    void broadcast() {
        long[] buffer = rank == root ? input(root, count) : Serial.unwritten(count);
        world.broadcast(buffer, root);
        check(buffer, input(root, count));
    }

    void reduce() {
        long[] data = input(rank, count);
        long[] result = inPlace ? data : Serial.unwritten(count);
        if (inPlace) {
            world.reduce(Buf.of(data), COMPOSE, root);
        } else {
            world.reduce(Buf.of(data), rank == root ? Buf.of(result) : null, COMPOSE, root);
        }
        check(rank == root ? result : data, rank == root ? reduced(size, count) : input(rank, count));
    }

    void allReduce() {
        check(
                apply(
                        buffer -> world.allReduce(buffer, COMPOSE),
                        (data, result) -> world.allReduce(data, result, COMPOSE)),
                reduced(size, count));
    }

    void scan() {
        check(
                apply(buffer -> world.scan(buffer, COMPOSE), (data, result) -> world.scan(data, result, COMPOSE)),
                reduced(rank + 1, count));
    }

    void exclusiveScan() {
        long[] untouched = inPlace ? input(0, count) : Serial.unwritten(count);
        check(
                apply(
                        buffer -> world.exclusiveScan(buffer, COMPOSE),
                        (data, result) -> world.exclusiveScan(data, result, COMPOSE)),
                rank == 0 ? untouched : reduced(rank, count));
    }

    void reduceScatter() {
        Blocks blocks = Blocks.of(counts());
        int total = (int) blocks.extent();
        long[] data = input(rank, total);
        long[] result = inPlace ? data : Serial.unwritten(blocks.count(rank));
        choose(
                () -> world.reduceScatter(Buf.of(data), Buf.of(result), COMPOSE),
                () -> world.reduceScatter(Buf.of(data), COMPOSE),
                () -> world.reduceScatter(Buf.of(data), blocks, Buf.of(result), COMPOSE),
                () -> world.reduceScatter(Buf.of(data), blocks, COMPOSE));
        int first = (int) blocks.offset(rank);
        int own = (int) blocks.count(rank);
        check(Arrays.copyOf(result, own), Arrays.copyOfRange(reduced(size, total), first, first + own));
    }

    void gather() {
        Blocks blocks = arrange(counts());
        Buf data = Buf.of(block(blocks, rank));
        long[] all = startOfGather(blocks);
        Buf whole = rank == root ? Buf.of(all) : null;
        Blocks known = rank == root ? blocks : null;
        choose(
                () -> world.gather(data, whole, root),
                () -> world.gather(rank == root ? whole : data, root),
                () -> world.gather(data, whole, known, root),
                () -> world.gather(rank == root ? whole : data, known, root));
        check(all, rank == root ? gathered(blocks) : startOfGather(blocks));
    }

    void allGather() {
        Blocks blocks = arrange(counts());
        Buf data = Buf.of(block(blocks, rank));
        long[] all = startOfGather(blocks);
        choose(
                () -> world.allGather(data, Buf.of(all)),
                () -> world.allGather(Buf.of(all)),
                () -> world.allGather(data, Buf.of(all), blocks),
                () -> world.allGather(Buf.of(all), blocks));
        check(all, gathered(blocks));
    }

    void scatter() {
        Blocks blocks = arrange(counts());
        long[] all = gathered(blocks);
        long[] own = Serial.unwritten(blocks.count(rank));
        Buf whole = rank == root ? Buf.of(all) : null;
        Blocks known = rank == root ? blocks : null;
        choose(
                () -> world.scatter(whole, Buf.of(own), root),
                () -> world.scatter(rank == root ? whole : Buf.of(own), root),
                () -> world.scatter(whole, known, Buf.of(own), root),
                () -> world.scatter(rank == root ? whole : Buf.of(own), known, root));
        check(all, gathered(blocks));
        check(own, inPlace && rank == root ? Serial.unwritten(own.length) : block(blocks, rank));
    }

    /** In place, two ranks must send each other as much. */
    void allToAll() {
        long[][] counts = Stream.generate(this::counts).limit(size).toArray(long[][]::new);
        IntBinaryOperator amount =
                (from, to) -> (int) (inPlace ? counts[Math.min(from, to)][Math.max(from, to)] : counts[from][to]);
        Blocks sent = arrange(IntStream.range(0, size)
                .mapToLong(to -> amount.applyAsInt(rank, to))
                .toArray());
        Blocks received = inPlace
                ? sent
                : arrange(IntStream.range(0, size)
                        .mapToLong(from -> amount.applyAsInt(from, rank))
                        .toArray());
        long[] data = Serial.place(size, sent, to -> input(rank * size + to, amount.applyAsInt(rank, to)));
        long[] result = inPlace ? data : Serial.unwritten(received.extent());
        choose(
                () -> world.allToAll(Buf.of(data), Buf.of(result)),
                () -> world.allToAll(Buf.of(data)),
                () -> world.allToAll(Buf.of(data), sent, Buf.of(result), received),
                () -> world.allToAll(Buf.of(data), sent));
        check(result, Serial.place(size, received, from -> input(from * size + rank, amount.applyAsInt(from, rank))));
    }

    private void choose(Runnable equal, Runnable equalInPlace, Runnable unequal, Runnable unequalInPlace) {
        List.of(equal, equalInPlace, unequal, unequalInPlace)
                .get((irregular ? 2 : 0) + (inPlace ? 1 : 0))
                .run();
    }

    private long[] apply(Consumer<Buf> onOne, BiConsumer<Buf, Buf> onTwo) {
        long[] data = input(rank, count);
        if (inPlace) {
            onOne.accept(Buf.of(data));
            return data;
        }
        long[] result = Serial.unwritten(count);
        onTwo.accept(Buf.of(data), Buf.of(result));
        check(data, input(rank, count));
        return result;
    }

    private long[] counts() {
        return LongStream.generate(() -> irregular ? Math.max(0, random.nextInt(-count / 2 - 1, count + 1)) : count)
                .limit(size)
                .toArray();
    }

    /** Irregular blocks lie in reverse order, with gaps. */
    private Blocks arrange(long[] counts) {
        if (!irregular) {
            return Blocks.of(counts);
        }
        long[] offsets = new long[size];
        for (int member = size - 2; member >= 0; member--) {
            offsets[member] = offsets[member + 1] + counts[member + 1] + random.nextInt(3);
        }
        return Blocks.of(counts, offsets);
    }

    private long[] startOfGather(Blocks blocks) {
        return Serial.place(
                size,
                blocks,
                member -> inPlace && member == rank ? block(blocks, member) : Serial.unwritten(blocks.count(member)));
    }

    private long[] gathered(Blocks blocks) {
        return Serial.place(size, blocks, member -> block(blocks, member));
    }

    private long[] block(Blocks blocks, int member) {
        return input(member, (int) blocks.count(member));
    }

    private long[] reduced(int ranks, int length) {
        return Serial.reduce(ranks, member -> input(member, length), Serial::compose);
    }

    private long[] input(int owner, int length) {
        return Data.longs(seed * 1000 + owner, length);
    }

    private void check(long[] actual, long[] expected) {
        Data.assertSame(this, actual, expected);
    }

    @Override
    public String toString() {
        return "seed %d: count %d, root %d, in place %b, irregular %b".formatted(seed, count, root, inPlace, irregular);
    }
}
