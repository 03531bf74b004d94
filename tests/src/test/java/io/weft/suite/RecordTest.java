package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Records with nested records and enums, in messages and reductions. */
class RecordTest extends Suite {
    private enum Kind {
        ION,
        ELECTRON {
            @Override
            public String toString() {
                return "a constant with a class of its own";
            }
        }
    }

    private enum Reordered {
        ELECTRON,
        ION
    }

    private record Vector(double x, float y) {}

    private record Particle(byte id, Vector position, Kind kind, Vector velocity) {}

    private record Swapped(byte id, Vector velocity, Kind kind, Vector position) {}

    private record Tagged(Kind kind) {}

    private record Retagged(Reordered kind) {}

    private record Best(double value, int rank, char mark) {}

    private record Pair(int value, int rank) {}

    private record Chain(int value, Chain rest) {}

    private record Outer(Inner inner) {}

    private record Inner(String name) {}

    private static Particle particle(int i) {
        Kind kind = i % 3 == 0 ? null : Kind.values()[i % 2];
        return new Particle((byte) i, new Vector(i, i + 1), kind, new Vector(-i, i / 2f));
    }

    @MpiTest(ranks = 2)
    void aReceiveIsSizedByTheMessageAndItsStatusCountsRecords(Communicator world) {
        for (int count : new int[] {0, 1, 20_000}) {
            Particle[] sent =
                    IntStream.range(0, count).mapToObj(RecordTest::particle).toArray(Particle[]::new);
            Request first = world.sendAsync(Buf.ofRecords(sent), next(world), TAG);
            Request second = world.sendAsync(Buf.ofRecords(sent), next(world), TAG);
            assertThat(world.probe(previous(world), TAG).count(Particle.class)).isEqualTo(count);
            assertThat(Arrays.mismatch(world.receiveArray(Particle[].class, Mpi.ANY_SOURCE, TAG), sent))
                    .isEqualTo(-1);
            Status status = world.receive(Buf.ofRecords(new Particle[count + 5]), previous(world), TAG);
            assertThat(status.count(Particle.class)).isEqualTo(count);
            Request.awaitAll(first, second);
        }
        assertThat(world.receiveArray(Particle[].class, Mpi.PROC_NULL, TAG)).isEmpty();
    }

    @MpiTest(ranks = 1)
    void aMessageOfOtherRecordsStaysToBeReceived(Communicator world) {
        world.send(Buf.ofRecords(new Particle[] {particle(1)}), 0, TAG);
        assertFails(ErrorClass.TYPE, () -> world.receiveArray(Swapped[].class, 0, TAG), "a receive of Swappeds found");
        assertFails(ErrorClass.TYPE, () -> world.receiveArray(short[].class, 0, TAG), "a receive of shorts found");
        assertFails(ErrorClass.TYPE, () -> world.receiveArray(Particle.class, 0, TAG), "no array");
        assertFails(ErrorClass.TYPE, () -> world.probe(0, TAG).count(Vector.class), "does not consist of Vectors");
        assertFails(ErrorClass.TYPE, () -> world.probe(0, TAG).count(Swapped.class), "does not consist of Swappeds");
        assertThat(world.receiveArray(Particle[].class, 0, TAG)).containsExactly(particle(1));
    }

    @MpiTest(ranks = 1)
    void aNullRecordIsSentAsZeros(Communicator world) {
        Vector zero = new Vector(0, 0);
        Vector one = new Vector(1, 1);
        world.send(Buf.ofRecords(new Particle[] {new Particle((byte) 1, null, Kind.ION, one), null}), 0, TAG);
        assertThat(world.receiveArray(Particle[].class, 0, TAG))
                .containsExactly(new Particle((byte) 1, zero, Kind.ION, one), new Particle((byte) 0, zero, null, zero));
    }

    @MpiTest(ranks = 1)
    void anEnumNeverArrivesAsAnotherConstant(Communicator world) {
        Buf ion = Buf.ofRecords(new Tagged[] {new Tagged(Kind.ION)});
        world.send(ion, 0, TAG);
        assertFails(ErrorClass.BUFFER, () -> world.receiveArray(Retagged[].class, 0, TAG), "is not number 0 of");
        world.send(new byte[] {99, 99, 0, 0}, 0, TAG);
        assertFails(ErrorClass.BUFFER, () -> world.receiveArray(Tagged[].class, 0, TAG), "the constant that was sent");
        assertFails(ErrorClass.OPERATION, () -> world.allReduce(ion, Op.SUM), "not defined");
    }

    @MpiTest(ranks = {1, 5})
    void theLeastAndTheGreatestRecordAreFound(Communicator world) {
        double[] values = {3, -1, 8, -1, 8};
        int rank = world.rank();
        boolean alone = world.size() == 1;
        Best own = new Best(values[rank], 10 - rank, (char) ('a' + rank));
        assertThat(world.allReduce(own, Op.MIN_LOCATION)).isEqualTo(alone ? own : new Best(-1, 7, 'd'));
        assertThat(world.allReduce(own, Op.MAX_LOCATION)).isEqualTo(alone ? own : new Best(8, 6, 'e'));
        assertThat(world.allReduce(new Best(0, 0, (char) (0x8001 - rank)), Op.MAX_LOCATION)
                        .mark())
                .isEqualTo((char) (0x8002 - world.size()));
        assertThat(world.allReduce(new Vector(0, 1), Op.MIN_LOCATION)).isEqualTo(new Vector(0, 1));
        assertThat(world.allReduce(new Pair(1, 2), Op.SUM)).isEqualTo(new Pair(world.size(), 2 * world.size()));

        Pair[] pairs = new Pair[5000];
        Arrays.setAll(pairs, i -> new Pair(i % world.size() == rank ? -i : 1, rank));
        world.allReduce(Buf.ofRecords(pairs), Op.MIN_LOCATION);
        assertThat(IntStream.range(0, pairs.length)).allMatch(i -> pairs[i].equals(new Pair(-i, i % world.size())));
    }

    @Test
    void aRecordThatHasNoFixedSizeIsRefused() {
        assertFails(ErrorClass.TYPE, () -> Buf.ofRecords(new Chain[0]), "Chain contains itself");
        assertFails(ErrorClass.TYPE, () -> Buf.ofRecords(new Outer[0]), "inner.name is a java.lang.String");
    }
}
