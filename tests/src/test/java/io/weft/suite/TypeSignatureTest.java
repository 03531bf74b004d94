package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.junit.MpiTransports;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.PartitionedRequest;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.testing.OrderedItems;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Items are received only as items with the same elements in the same order. */
class TypeSignatureTest {
    record Particle(long id, double mass) {}

    record Body(long number, double weight) {}

    record Sample(double mass, long id) {}

    record Point(double x, double y) {}

    record Turned(double y, double x) {}

    record Cell(int index, double value) {}

    private static Buf bytesAs(Datatype type, int count) {
        return Buf.of(new byte[(int) type.extent() * count]).as(type, count);
    }

    private static void assertRefused(Communicator world, Buf sent, Buf buffer, String cause) {
        int other = 1 - world.rank();
        List<Consumer<Buf>> receives = List.of(
                into -> world.receive(into, other, 0),
                into -> world.receiveAsync(into, other, 0).await(),
                into -> world.claim(other, 0).receive(into),
                into -> {
                    PersistentRequest request = world.prepareReceive(into, other, 0);
                    request.start();
                    request.await();
                });
        for (Consumer<Buf> receive : receives) {
            Request sending = world.sendAsync(sent, other, 0);
            assertFails(ErrorClass.TYPE, () -> receive.accept(buffer), cause);
            sending.await();
        }
        assertFails(ErrorClass.TYPE, () -> world.sendReceive(sent, other, 0, buffer, other, 0), cause);
    }

    @MpiTest
    @MpiTransports({"shm", "tcp"})
    void everyFormOfReceiveRefusesOtherItems(Communicator world) {
        for (int count : new int[] {1, 20_000}) {
            Buf particles = Buf.ofRecords(new Particle[count]);
            assertRefused(world, particles, Buf.ofRecords(new Sample[count]), "the types differ");
            assertRefused(world, particles, Buf.of(new long[2 * count]), "the types differ");
            assertRefused(world, Buf.of(new long[2 * count]), particles, "the types differ");
            assertRefused(
                    world, bytesAs(Datatype.DOUBLE_INT, count), bytesAs(Datatype.LONG_INT, count), "the types differ");
            assertRefused(world, Buf.ofRecords(new Point[count]), Buf.ofRecords(new Turned[count]), "different orders");
        }
        assertRefused(world, Buf.of(new double[3]), Buf.ofRecords(new Point[2]), "ends inside a record");
    }

    @MpiTest(ranks = 1)
    void aPartitionedReceiveComparesTheWholeBuffers(Communicator world) {
        Point[] points = new Point[2];
        transfer(world, Buf.of(new double[] {1, 2, 3, 4}), 4, Buf.ofRecords(points));
        assertThat(points).containsExactly(new Point(1, 2), new Point(3, 4));
        world.preparePartitionedSend(Buf.of(new long[4]), 4, 0, 1).free();
        PartitionedRequest receive = world.preparePartitionedReceive(Buf.ofRecords(new Particle[2]), 1, 0, 1);
        assertFails(
                ErrorClass.TYPE,
                () -> {
                    receive.start();
                    receive.await();
                },
                "the types differ");
    }

    private static void transfer(Communicator world, Buf data, int partitions, Buf buffer) {
        PartitionedRequest send = world.preparePartitionedSend(data, partitions, 0, 0);
        PartitionedRequest receive = world.preparePartitionedReceive(buffer, 1, 0, 0);
        send.start();
        receive.start();
        IntStream.range(0, partitions).forEach(send::ready);
        send.await();
        receive.await();
    }

    @MpiTest(ranks = 1)
    void recordsMatchOtherNamesArraysAndBytes(Communicator world) {
        Buf sent = Buf.ofRecords(new Particle[] {new Particle(7, 2.5)});
        Body[] bodies = new Body[3];
        world.sendReceive(sent, 0, 0, Buf.ofRecords(bodies), 0, 0);
        assertThat(bodies).containsExactly(new Body(7, 2.5), null, null);
        byte[] bytes = new byte[16];
        world.sendReceive(sent, 0, 0, Buf.of(bytes), 0, 0);
        world.sendReceive(Buf.of(bytes), 0, 0, Buf.ofRecords(bodies).slice(1, 2), 0, 0);
        assertThat(bodies[1]).isEqualTo(new Body(7, 2.5));
        world.send(Buf.ofRecords(new Point[] {new Point(1, 2)}), 0, 0);
        assertThat(world.receiveDoubles(0, 0)).containsExactly(1, 2);
        world.send(sent, 0, 0);
        assertFails(ErrorClass.TYPE, () -> world.receiveDoubles(0, 0), "a receive of doubles");
        world.receive(bytes, 0, 0);
    }

    /** Nests structs at random, which leaves the elements and their order as they are. */
    private static Datatype grouped(SplittableRandom random, List<ElementType> elements) {
        if (elements.size() < 3) {
            return OrderedItems.packed(elements);
        }
        int cut = random.nextInt(1, elements.size());
        Datatype first = grouped(random, elements.subList(0, cut));
        return Datatype.struct(
                new long[] {1, 1},
                new long[] {0, first.extent() + random.nextInt(3)},
                first,
                grouped(random, elements.subList(cut, elements.size())));
    }

    private static List<ElementType> repeated(List<ElementType> elements, int times) {
        return Collections.nCopies(times, elements).stream()
                .flatMap(List::stream)
                .toList();
    }

    @MpiTest(ranks = 1)
    void aMessageMatchesExactlyTheBuffersThatBeginWithItsElements(Communicator world) {
        List<ElementType> types = List.of(ElementType.INT, ElementType.FLOAT, ElementType.LONG, ElementType.DOUBLE);
        for (int seed = 0; seed < 200; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<ElementType> item = random.ints(random.nextInt(1, 6), 0, types.size())
                    .mapToObj(types::get)
                    .toList();
            int count = random.nextInt(1, 9);
            Buf sent = bytesAs(grouped(random, item), count);
            List<ElementType> longer = new ArrayList<>(repeated(item, count));
            longer.add(types.get(random.nextInt(types.size())));
            for (Buf buffer : List.of(
                    bytesAs(grouped(random, longer), 1),
                    bytesAs(grouped(random, repeated(item, 3)), count),
                    bytesAs(grouped(random, item).vector(count + 1, 2, 3), 1))) {
                assertThat(world.sendReceive(sent, 0, 0, buffer, 0, 0).byteSize())
                        .isEqualTo(sent.byteSize());
            }
            int changed = random.nextInt(longer.size() - 1);
            longer.set(changed, types.get(types.indexOf(longer.get(changed)) ^ 1));
            Buf other = bytesAs(grouped(random, longer), 1);
            assertFails(ErrorClass.TYPE, () -> world.sendReceive(sent, 0, 0, other, 0, 0), "the types differ");
        }
    }

    @MpiTest
    void collectivesAndWindowsRefuseOtherItems(Communicator world) {
        Buf particles = Buf.ofRecords(new Particle[2]);
        Buf samples = Buf.ofRecords(new Sample[4]);
        assertFails(ErrorClass.TYPE, () -> world.allGather(particles, samples), "the types differ");
        assertFails(ErrorClass.TYPE, () -> world.allToAll(particles, samples), "the types differ");
        assertFails(
                ErrorClass.TYPE,
                () -> world.allReduce(bytesAs(Datatype.DOUBLE_INT, 1), bytesAs(Datatype.LONG_INT, 1), Op.MIN_LOCATION),
                "the types differ");
        assertFails(
                ErrorClass.OPERATION,
                () -> world.allReduce(particles, Op.ofItems(samples.datatype(), (_, _, _) -> {})),
                "is not defined");
        try (Window window = Window.allocate(world, 64, 1)) {
            window.fence();
            Target target = Target.at(0, 0).as(samples.datatype(), 2);
            assertFails(ErrorClass.TYPE, () -> window.put(particles, target), "put of 2 items");
            assertFails(ErrorClass.TYPE, () -> window.get(particles, target), "get of 2 items");
            window.fence();
        }
        Buf pairs = bytesAs(world.rank() == 0 ? Datatype.DOUBLE_INT : Datatype.LONG_INT, 1);
        assertFails(ErrorClass.MISMATCH, () -> world.allReduce(pairs, Op.MIN_LOCATION), "another size, type");
    }

    @MpiTest(ranks = 1)
    void aTeamRefusesOtherItems(Shmem shmem) {
        assertFails(
                ErrorClass.TYPE,
                () -> shmem.world().broadcast(Buf.ofRecords(new Particle[1]), Buf.ofRecords(new Sample[1]), 0),
                "the types differ");
    }

    @MpiTest(ranks = 5)
    void aLongBroadcastPassesOnRecordsThatItsBlocksCut(Communicator world) {
        Cell[] expected =
                IntStream.range(0, 5003).mapToObj(i -> new Cell(i + 1, i + 0.1)).toArray(Cell[]::new);
        Cell[] cells = world.rank() == 0 ? expected.clone() : new Cell[expected.length];
        world.async(all -> all.broadcast(Buf.ofRecords(cells), 0)).await();
        assertThat(Arrays.mismatch(cells, expected)).isEqualTo(-1);
    }
}
