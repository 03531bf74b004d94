package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** A pair of ranks takes the short path only once it has exchanged some messages, so each test warms it up first. */
class ShortPathTest extends Suite {
    private static void warmUp(Communicator world) {
        for (int i = 0; i < 200; i++) {
            int other = 1 - world.rank();
            world.sendReceive(Buf.of(new int[1]), other, 0, Buf.of(new int[1]), other, 0);
            world.barrier();
            assertThat(world.allReduce(i, Op.MAX)).isEqualTo(i);
        }
    }

    @MpiTest(ranks = 2)
    void shortAndOtherMessagesKeepTheirOrder(Communicator world) {
        warmUp(world);
        Random sizes = new Random(1);
        Random ways = new Random(world.rank());
        for (int i = 0; i < 3000; i++) {
            int length = 1 + sizes.nextInt(sizes.nextInt(8) == 0 ? 6000 : 10);
            long[] values = new long[length + world.rank()];
            if (world.rank() == 0) {
                values[0] = i;
                values[length - 1] = i;
                world.send(Buf.of(values), 1, 5, ways.nextInt(20) == 0 ? SendMode.SYNCHRONOUS : SendMode.STANDARD);
                continue;
            }
            Status status = switch (ways.nextInt(10)) {
                case 0 -> world.receive(values, Mpi.ANY_SOURCE, 5);
                case 1 -> world.receiveAsync(values, 0, 5).await();
                default -> world.receive(values, 0, 5);
            };
            assertThat(new long[] {values[0], values[length - 1], values[length]})
                    .containsExactly(i, i, 0);
            assertThat(status).hasToString(length + (length == 1 ? " long" : " longs") + " from rank 0 with tag 5");
        }
    }

    @MpiTest(ranks = 2)
    void anEarlierReceiveAndAnEarlierMessageComeFirst(Communicator world) {
        warmUp(world);
        for (int round = 0; round < 200; round++) {
            if (world.rank() == 0) {
                for (int value = 1; value <= 5; value++) {
                    world.send(new int[] {value}, 1, value == 4 ? 8 : 7);
                }
            } else {
                int[][] got = new int[5][1];
                Request first = world.receiveAsync(got[0], 0, 7);
                world.receive(got[1], 0, 7);
                first.await();
                world.receive(got[3], 0, 8);
                world.receive(got[2], 0, 7);
                world.receive(got[4], 0, 7);
                assertThat(got).isDeepEqualTo(new int[][] {{1}, {2}, {3}, {4}, {5}});
            }
            world.barrier();
        }
    }

    @MpiTest(ranks = 2)
    void mistakesAreTheSameErrorsAndSendNothing(Communicator world) {
        warmUp(world);
        int other = 1 - world.rank();
        Arena arena = Arena.ofShared();
        Buf gone = Buf.of(arena.allocate(8)).as(ElementType.LONG);
        arena.close();
        Buf one = Buf.of(new long[1]);
        assertFails(ErrorClass.BUFFER, () -> world.send(gone, other, 0), "closed");
        assertFails(ErrorClass.BUFFER, () -> world.sendReceive(one, other, 0, gone, other, 0), "closed");
        assertFails(ErrorClass.RANK, () -> world.sendReceive(one, other, 0, one, 2, 0), "rank 2");
        assertFails(ErrorClass.TAG, () -> world.send(one, other, -1), "tag -1");
        assertFails(ErrorClass.BUFFER, () -> world.allReduce(gone, Op.SUM), "closed");
        assertFails(ErrorClass.OPERATION, () -> world.allReduce(1.0, Op.BIT_AND), "not defined");
        world.send(new long[] {1, 2}, other, 0);
        world.send(new long[] {3}, other, 0);
        world.send(new long[] {4}, other, 0);
        assertFails(ErrorClass.TRUNCATED, () -> world.receive(one, other, 0), "2 longs");
        assertFails(ErrorClass.TYPE, () -> world.receive(new double[1], other, 0), "types differ");
        assertFails(ErrorClass.BUFFER, () -> world.receive(gone, other, 0), "closed");
        assertThat(world.receiveLongs(other, 0)).containsExactly(4);
    }

    @MpiTest(ranks = 2)
    void aClosedCommunicatorRefusesEveryCall(Communicator world) {
        Communicator copy = world.duplicate();
        warmUp(copy);
        copy.close();
        assertFails(ErrorClass.COMMUNICATOR, () -> copy.send(new int[1], 1 - world.rank(), 0), "closed");
        assertFails(ErrorClass.COMMUNICATOR, () -> copy.receive(new int[1], Mpi.PROC_NULL, 0), "closed");
        assertFails(ErrorClass.COMMUNICATOR, copy::barrier, "closed");
        assertFails(ErrorClass.COMMUNICATOR, () -> copy.allReduce(1, Op.MAX), "closed");
    }

    @MpiTest(ranks = {2, 3})
    void broadcastsAndAllGathersStayWithinTheirSlices(Communicator world) {
        for (int round = 0; round < 40; round++) {
            int root = round % world.size();
            int[] told = {-1, world.rank() + round, -1};
            world.broadcast(Buf.of(told, 1, 1), root);
            assertThat(told).containsExactly(-1, root + round, -1);
            int[] all = new int[world.size() + 2];
            int[] own = {0, 1 + world.rank()};
            // Each rank may take either path.
            if (round % 3 == world.rank()) {
                all[1 + world.rank()] = own[1];
                world.allGather(Buf.of(all, 1, world.size()));
            } else {
                world.allGather(Buf.of(own, 1, 1), Buf.of(all, 1, world.size() + 1));
            }
            assertThat(all)
                    .isEqualTo(
                            Arrays.copyOf(IntStream.rangeClosed(0, world.size()).toArray(), all.length));
        }
        Buf one = Buf.of(new int[1]);
        assertFails(ErrorClass.ROOT, () -> world.broadcast(one, world.size()), "root");
        assertFails(ErrorClass.COUNT, () -> world.allGather(one, Buf.of(new int[1])), "holds 1");
        assertFails(ErrorClass.TYPE, () -> world.allGather(one, Buf.of(new float[3])), "floats");
    }

    @MpiTest(ranks = 2)
    void awaitAllReportsTheOneMisfitAmongReceivesThatSucceed(Communicator world) {
        warmUp(world);
        int other = 1 - world.rank();
        int[][] got = new int[3][1];
        Request[] requests = {
            world.receiveAsync(got[0], Mpi.ANY_SOURCE, 1),
            world.receiveAsync(got[1], other, 2),
            world.receiveAsync(got[2], other, Mpi.ANY_TAG),
            world.sendAsync(new int[] {7}, other, 1),
            world.sendAsync(new int[] {8, 8}, other, 2),
            world.sendAsync(new int[] {9}, other, 3)
        };
        assertFails(ErrorClass.TRUNCATED, () -> Request.awaitAll(requests), "2 ints");
        assertThat(requests).noneMatch(Request::isActive);
        assertThat(new int[] {got[0][0], got[2][0], requests[2].await().tag()}).containsExactly(7, 9, 3);
    }

    @MpiTest(ranks = {2, 3, 5, 6})
    void aShortAllReduceHasTheBitsOfANonBlockingOne(Communicator world) {
        Random random = new Random(world.rank());
        for (int count = 1; count <= 15; count++) {
            for (Op op : new Op[] {Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX}) {
                double[] doubles = random.doubles(count, -1e3, 1e3).toArray();
                float[] floats = new float[count];
                int[] ints = random.ints(count).toArray();
                long[] longs = random.longs(count).toArray();
                for (int i = 0; i < count; i++) {
                    floats[i] = (float) doubles[i];
                }
                Object[] actual = {doubles, floats, ints, longs};
                Object[] expected = {doubles.clone(), floats.clone(), ints.clone(), longs.clone()};
                for (int i = 0; i < actual.length; i++) {
                    Buf general = Buf.ofArray(expected[i]);
                    world.async(all -> all.allReduce(general, op)).await();
                    world.allReduce(Buf.ofArray(actual[i]), op);
                }
                assertThat(actual).isEqualTo(expected);
            }
        }
    }
}
