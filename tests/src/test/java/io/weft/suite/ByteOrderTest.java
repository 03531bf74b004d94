package io.weft.suite;

import static io.weft.testing.OrderedItems.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.buffer.Span;
import io.weft.junit.MpiTest;
import io.weft.junit.MpiTransports;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.OrderedItems;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Buffers keep their values whatever their byte order and layout, and wherever a transfer is cut. */
@MpiTransports({"shm", "tcp"})
class ByteOrderTest {
    private static final int[] COUNTS = {1, 7, 2000, 20_000};
    private static final int TRIALS = 8;

    /** The ranks agree on the fields and the count, and each lays its items out in its own way. */
    private record Case(List<ElementType> fields, int count, SplittableRandom own) {
        static List<Case> all(int rank, boolean integers) {
            return IntStream.range(0, TRIALS)
                    .mapToObj(seed -> new Case(
                            integers
                                    ? List.of(List.of(ElementType.SHORT, ElementType.INT, ElementType.LONG)
                                            .get(seed % 3))
                                    : OrderedItems.randomFields(new SplittableRandom(seed)),
                            COUNTS[seed % COUNTS.length],
                            new SplittableRandom(100L * seed + rank)))
                    .toList();
        }

        OrderedItems items() {
            return new OrderedItems(own, fields, count);
        }

        /** Returns a layout whose runs, being odd in length, make a window cut inside the elements. */
        Datatype bytesWithGaps(long bytes) {
            return Datatype.struct(
                    new long[] {1, bytes % 3},
                    new long[] {0, bytes / 3 * 4},
                    Datatype.BYTE.vector(bytes / 3, 3, 4),
                    Datatype.BYTE);
        }
    }

    private static IntToLongFunction sumOfRanks(int ranks) {
        return index -> LongStream.range(0, ranks)
                .map(rank -> numbers(rank).applyAsLong(index))
                .sum();
    }

    @Test
    void piecesMayEndAnywhereAndComeInAnyOrder() {
        for (int seed = 0; seed < 300; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            OrderedItems items = new OrderedItems(random, OrderedItems.randomFields(random), COUNTS[seed % 3]);
            byte[] packed = items.pack(numbers(seed), ByteOrder.nativeOrder());
            List<Integer> cuts = items.cuts(random);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(1, cuts.size()).boxed().toList());
            Collections.shuffle(order, random);
            byte[] read = new byte[packed.length];
            for (int piece : order) {
                int start = cuts.get(piece - 1);
                int length = cuts.get(piece) - start;
                Span part = new Span().wrapSlice(Span.of(items.buffer()), start, length);
                part.write(0, MemorySegment.ofArray(packed), start, length);
                part.read(0, MemorySegment.ofArray(read), start, length);
            }
            items.assertHolds(numbers(seed));
            assertThat(read).isEqualTo(packed);
        }
    }

    @Test
    void packingGivesNativeOrderAndExternal32BigEndian() {
        for (Case trial : Case.all(0, false)) {
            OrderedItems items = trial.items().fill(numbers(0));
            byte[] packed = new byte[(int) items.buffer().byteSize()];
            Packing.pack(items.buffer(), Buf.of(packed));
            assertThat(packed).isEqualTo(items.pack(numbers(0), ByteOrder.nativeOrder()));
            Packing.packExternal(items.buffer(), Buf.of(packed));
            assertThat(packed).isEqualTo(items.pack(numbers(0), ByteOrder.BIG_ENDIAN));
            OrderedItems unpacked = trial.items();
            Packing.unpackExternal(Buf.of(packed), unpacked.buffer());
            unpacked.assertHolds(numbers(0));
        }
    }

    @MpiTest
    void messagesKeepTheValues(Communicator world) {
        for (Case trial : Case.all(world.rank(), false)) {
            int other = 1 - world.rank();
            OrderedItems received = trial.items();
            world.sendReceive(
                    trial.items().fill(numbers(world.rank())).buffer(), other, 0, received.buffer(), other, 0);
            received.assertHolds(numbers(other));
        }
    }

    @MpiTest(ranks = 5)
    void collectivesKeepTheValues(Communicator world) {
        for (Case trial : Case.all(world.rank(), false)) {
            OrderedItems items = trial.items().fill(numbers(world.rank()));
            world.broadcast(items.buffer(), 3);
            items.assertHolds(numbers(3));
        }
        for (Case trial : Case.all(world.rank(), true)) {
            OrderedItems sums = trial.items();
            world.allReduce(trial.items().fill(numbers(world.rank())).buffer(), sums.buffer(), Op.SUM);
            sums.assertHolds(sumOfRanks(world.size()));
        }
    }

    @MpiTest
    void putsAndGetsKeepTheValues(Communicator world) {
        for (Case trial : Case.all(world.rank(), false)) {
            int other = 1 - world.rank();
            OrderedItems data = trial.items().fill(numbers(world.rank()));
            OrderedItems fetched = trial.items();
            long bytes = data.buffer().byteSize();
            Target target = Target.at(other, 1).as(trial.bytesWithGaps(bytes), 1);
            try (Window window = Window.create(world, Buf.of(new byte[2 * (int) bytes + 8]), 1)) {
                window.fence();
                window.put(data.buffer(), target);
                window.fence();
                window.get(fetched.buffer(), target);
                window.fence();
            }
            fetched.assertHolds(numbers(world.rank()));
        }
    }

    @MpiTest
    void accumulatesKeepTheValuesOfOriginAndTarget(Communicator world) {
        for (Case trial : Case.all(world.rank(), true)) {
            int other = 1 - world.rank();
            OrderedItems exposed = trial.items().fill(numbers(world.rank()));
            OrderedItems data = trial.items().fill(numbers(world.rank()));
            OrderedItems old = trial.items();
            try (Window window = Window.create(world, exposed.buffer(), 1)) {
                window.fence();
                window.getAndAccumulate(data.buffer(), old.buffer(), Target.at(other, 0), Op.SUM);
                window.fence();
            }
            old.assertHolds(numbers(other));
            exposed.assertHolds(sumOfRanks(2));
        }
    }

    @MpiTest(ranks = 3)
    void filesKeepTheValues(Communicator world) {
        Path path = Path.of(
                System.getProperty("java.io.tmpdir"), world.broadcastObject("weft-test-" + UUID.randomUUID(), 0));
        try (ParallelFile file = ParallelFile.open(
                world, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE, FileMode.DELETE_ON_CLOSE)) {
            for (Case trial : Case.all(world.rank(), false)) {
                OrderedItems items = trial.items().fill(numbers(world.rank()));
                long bytes = items.buffer().byteSize();
                file.writeAll(items.buffer(), Place.at(1 + world.rank() * bytes));
                world.barrier();
                byte[] stored = new byte[(int) bytes];
                file.read(Buf.of(stored), Place.at(1));
                assertThat(stored).isEqualTo(items.pack(numbers(0), ByteOrder.nativeOrder()));
                file.readAll(items.buffer(), Place.at(1 + Suite.next(world) * bytes));
                items.assertHolds(numbers(Suite.next(world)));
                world.barrier();
            }
        }
    }

    @MpiTest
    void symmetricArraysKeepTheValues(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(shmem.pe());
        for (int trial = 0; trial < TRIALS; trial++) {
            int count = COUNTS[trial % COUNTS.length];
            SymmetricLongs array = shmem.allocateLongs(count);
            array.put(
                    new OrderedItems(random, List.of(ElementType.LONG), count)
                            .fill(numbers(0))
                            .buffer(),
                    0,
                    Suite.next(shmem));
            shmem.world().barrier();
            assertThat(array.get(count - 1)).isEqualTo(numbers(0).applyAsLong(count - 1));
            OrderedItems fetched = new OrderedItems(random, List.of(ElementType.LONG), count);
            array.get(fetched.buffer(), 0, Suite.next(shmem));
            fetched.assertHolds(numbers(0));
        }
    }
}
