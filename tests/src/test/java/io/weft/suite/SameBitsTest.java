package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.PersistentRequest;
import io.weft.testing.Command;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A floating-point sum has the bits of one serial sum, in every form of its call. */
public class SameBitsTest {
    /** Per rank: the last makes every collective choose its algorithm for long vectors. */
    private static final int[] BLOCKS = {1, 20, 1500};

    private static final List<Op> SUMS =
            List.of(Op.SUM, Op.ofDoubles(Double::sum), Op.ofItems(Datatype.DOUBLE, (left, right, count) -> {
                for (long i = 0; i < count; i++) {
                    right.setAtIndex(
                            ValueLayout.JAVA_DOUBLE,
                            i,
                            left.getAtIndex(ValueLayout.JAVA_DOUBLE, i) + right.getAtIndex(ValueLayout.JAVA_DOUBLE, i));
                }
            }));

    record Triple(double x, double y, double z) {}

    private static double[] operand(int rank, int count) {
        return new SplittableRandom(rank)
                .doubles(count)
                .map(x -> Math.exp(20 * x))
                .toArray();
    }

    /** The ranks beyond a power of two add in pairs at the low end, and then all do. */
    private static double[] serialSum(int ranks, int count) {
        List<double[]> terms = new ArrayList<>(
                IntStream.range(0, ranks).mapToObj(rank -> operand(rank, count)).toList());
        for (int pairs = ranks - Integer.highestOneBit(ranks); terms.size() > 1; pairs = terms.size() / 2) {
            for (int pair = 0; pair < pairs; pair++) {
                double[] left = terms.get(pair);
                double[] right = terms.remove(pair + 1);
                Arrays.setAll(left, i -> left[i] + right[i]);
            }
        }
        return terms.getFirst();
    }

    private static Buf memory(int kind, double[] values) {
        int count = values.length;
        Buf buffer = switch (kind % 4) {
            case 0 -> Buf.of(new double[count]);
            case 1 -> Buf.of(ByteBuffer.allocateDirect(count * Double.BYTES).asDoubleBuffer());
            case 2 -> Buf.of(new double[2 * count]).as(Datatype.DOUBLE.resized(0, 2 * Double.BYTES), count);
            default -> Buf.join(Buf.of(new double[count / 2]), Buf.of(new double[count - count / 2]));
        };
        Packing.unpack(Buf.of(values), buffer);
        return buffer;
    }

    private static double[] read(Buf buffer) {
        double[] values = new double[(int) (buffer.byteSize() / Double.BYTES)];
        Packing.pack(buffer, Buf.of(values));
        return values;
    }

    private static void run(Communicator world, int form, Consumer<CollectiveOperations> call) {
        if (form == 0) {
            call.accept(world);
        } else if (form == 1) {
            world.async(call).await();
        } else {
            PersistentRequest request = world.prepare(call);
            request.start();
            request.await();
        }
    }

    private static void assertSame(double[] actual, double[] expected, String call) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first sum that differs in " + call)
                .isEqualTo(-1);
    }

    /** Makes each reduction in a form, in place or not, with one of the sums and on one kind of memory. */
    private static void check(Communicator world, int block, int variant) {
        int rank = world.rank();
        int count = block * world.size();
        int root = variant % world.size();
        Op op = SUMS.get(variant / 3 % SUMS.size());
        boolean inPlace = variant % 2 == 0;
        double[] sums = serialSum(world.size(), count);
        BiConsumer<Reduction, Consumer<double[]>> attempt = (reduction, checker) -> {
            Buf data = memory(variant / 2 + rank, operand(rank, count));
            Buf result = inPlace ? data : memory(variant + rank, new double[count]);
            run(world, variant % 3, all -> reduction.make(all, data, result));
            checker.accept(read(result));
        };
        attempt.accept(
                inPlace ? (all, data, _) -> all.allReduce(data, op) : (all, data, to) -> all.allReduce(data, to, op),
                got -> assertSame(got, sums, "allReduce"));
        attempt.accept(
                inPlace
                        ? (all, data, _) -> all.reduce(data, op, root)
                        : (all, data, to) -> all.reduce(data, to, op, root),
                got -> assertSame(world.broadcastObject(got, root), sums, "reduce"));
        attempt.accept(
                inPlace
                        ? (all, data, _) -> all.reduceScatter(data, op)
                        : (all, data, to) -> all.reduceScatter(data, to, op),
                got -> assertSame(
                        Arrays.copyOf(got, block),
                        Arrays.copyOfRange(sums, rank * block, (rank + 1) * block),
                        "reduceScatter"));
        double[] scanned = operand(rank, count);
        world.scan(Buf.of(scanned), Op.SUM);
        attempt.accept(
                inPlace ? (all, data, _) -> all.scan(data, op) : (all, data, to) -> all.scan(data, to, op),
                got -> assertSame(got, scanned, "scan"));
    }

    private interface Reduction {
        void make(CollectiveOperations all, Buf data, Buf result);
    }

    @ParameterizedTest
    @CsvSource({"2, shm", "3, local", "5, shm", "5, tcp", "6, local", "11, local"})
    void everyFormGivesTheBitsOfTheSerialSum(int ranks, String transport) {
        Mpi.run(ranks, Map.of("tls", transport), world -> {
            assertThat(world.allReduce(operand(world.rank(), 1)[0], Op.SUM)).isEqualTo(serialSum(ranks, 1)[0]);
            for (int block : BLOCKS) {
                for (int variant = 0; variant < 9; variant++) {
                    check(world, block, variant + 9 * (block % 2));
                }
            }
            Buf triples = Buf.ofRecords(new Triple[2003]);
            Packing.unpack(Buf.of(operand(world.rank(), 3 * 2003)), triples);
            world.async(all -> all.allReduce(triples, Op.SUM)).await();
            assertSame(read(triples), serialSum(ranks, 3 * 2003), "allReduce of records");
        });
    }

    @Test
    void aCommunicatorThatGetsNoSharedMemoryGivesTheSameBits() {
        Mpi.run(5, world -> {
            for (int made = 0; made < 20; made++) {
                double[] values = operand(world.rank(), 100);
                world.duplicate().allReduce(values, Op.SUM);
                assertSame(values, serialSum(5, 100), "communicator " + made);
            }
        });
    }

    @Test
    void ranksThatShareJvmsButNoMemoryGiveTheSameBits() {
        List<String> words = new ArrayList<>(List.of("-np", "5", "--ranks-per-jvm", "4", "-x", "UCX_TLS=tcp"));
        words.add("-J=" + Command.QUICK_START);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), SameBitsTest.class.getName()));
        assertThat(Command.of("bin/mpirun", words).run().succeeded().lines())
                .hasSize(5)
                .containsOnly("passed");
    }

    public static void main(String[] arguments) {
        try (Mpi mpi = Mpi.init()) {
            check(mpi.world(), 20, 0);
            System.out.println("passed");
        }
    }
}
