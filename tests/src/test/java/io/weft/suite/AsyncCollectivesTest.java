package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.ResultRequest;
import io.weft.testing.Data;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Collectives that do not block, persistent ones, and the forms with a buffer for each rank. */
class AsyncCollectivesTest extends Suite {
    private static final Op NOT_COMMUTING = Op.ofLongs((left, _) -> left);

    /** Each takes one buffer of a block for each rank. The blocking calls are checked against serial code elsewhere. */
    private static List<BiConsumer<CollectiveOperations, Buf>> calls(Communicator world, int block) {
        int root = world.size() - 1;
        boolean isRoot = world.rank() == root;
        return List.of(
                (calls, _) -> calls.barrier(),
                (calls, data) -> calls.broadcast(data, root),
                (calls, data) -> calls.reduce(data, Op.SUM, root),
                (calls, data) -> calls.allReduce(data, Op.BIT_XOR),
                (calls, data) -> calls.allReduce(data, NOT_COMMUTING),
                (calls, data) -> calls.scan(data, Op.SUM),
                (calls, data) -> calls.exclusiveScan(data, Op.MAX),
                (calls, data) -> calls.gather(isRoot ? data : data.slice(0, block), root),
                (calls, data) -> calls.scatter(isRoot ? data : data.slice(0, block), root),
                (calls, data) -> calls.allGather(data),
                (calls, data) -> calls.allToAll(data),
                (calls, data) -> calls.reduceScatter(data, Op.SUM));
    }

    @MpiTest(ranks = {1, 3, 4})
    void allAtOnceTheyGiveWhatTheBlockingCallsGive(Communicator world) {
        for (int block : new int[] {1, 20_000}) {
            List<Request> requests = new ArrayList<>();
            List<Runnable> checks = new ArrayList<>();
            for (var call : calls(world, block)) {
                long[] data = Data.longs(world.rank(), block * world.size());
                long[] expected = data.clone();
                String what = "call " + requests.size();
                requests.add(world.async(calls -> call.accept(calls, Buf.of(data))));
                call.accept(world, Buf.of(expected));
                checks.add(() -> Data.assertSame(what, data, expected));
            }
            requests.reversed().forEach(Request::await);
            checks.forEach(Runnable::run);
        }
    }

    @MpiTest(ranks = {1, 3})
    void aPersistentCollectiveTakesNewDataAtEachStart(Communicator world) {
        for (var call : calls(world, 50)) {
            long[] data = new long[50 * world.size()];
            PersistentRequest request = world.prepare(calls -> call.accept(calls, Buf.of(data)));
            for (int round = 0; round < 3; round++) {
                long[] expected = Data.longs(10 * round + world.rank(), data.length);
                System.arraycopy(expected, 0, data, 0, data.length);
                request.start();
                call.accept(world, Buf.of(expected));
                request.await();
                Data.assertSame("round " + round, data, expected);
            }
        }
    }

    @MpiTest(ranks = 4)
    void aCollectiveAdvancesWhileItsRankWaitsForSomethingElse(Communicator world) {
        long[] sum = {world.rank()};
        Request request = world.async(calls -> calls.allReduce(Buf.of(sum), Op.SUM));
        if (world.rank() == 0) {
            request.await();
        } else {
            world.receive(Buf.EMPTY, previous(world), TAG);
        }
        if (next(world) != 0) {
            world.send(Buf.EMPTY, next(world), TAG);
        }
        request.await();
        assertThat(sum).containsExactly(6);
    }

    @MpiTest(ranks = {2, 5})
    void tenDuplicatesMadeAtOnceAreDistinct(Communicator world) {
        List<ResultRequest<Communicator>> requests =
                Stream.generate(world::duplicateAsync).limit(10).toList();
        List<Communicator> copies = requests.stream().map(ResultRequest::result).toList();
        for (int i = 0; i < copies.size(); i++) {
            copies.get(i).send(new int[] {i}, next(world), TAG);
        }
        for (int i = copies.size() - 1; i >= 0; i--) {
            assertThat(copies.get(i).receiveInts(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).containsExactly(i);
            assertThat(copies.get(i).allReduce(1, Op.SUM)).isEqualTo(world.size());
            copies.get(i).close();
        }
    }

    @MpiTest
    void itemsOfAnEmptyTypeMatchACountOfZero(Communicator world) {
        Buf emptyItems = Buf.of(new int[1]).as(Datatype.INT.contiguous(0), 5);
        Buf noItems = Buf.of(new int[0]);
        world.allToAll(List.of(emptyItems, emptyItems), List.of(noItems, noItems));
        world.allToAll(List.of(noItems, noItems), List.of(emptyItems, emptyItems));
        int[] got = new int[2];
        world.allToAll(
                List.of(Buf.of(new int[] {world.rank()}), Buf.of(new int[] {world.rank()})),
                List.of(Buf.of(got, 0, 1), Buf.of(got, 1, 1)));
        assertThat(got).containsExactly(0, 1);
        assertThat(world.tryProbe(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).isEmpty();
    }

    @MpiTest(ranks = 3)
    void unevenBlocksAreExchangedInPlace(Communicator world) {
        int me = world.rank();
        for (int unit : new int[] {1, 9000}) {
            List<long[]> parts = IntStream.range(0, 3)
                    .mapToObj(peer -> Data.longs(10 * me + peer, unit * (me + peer)))
                    .toList();
            List<Buf> buffers = parts.stream().map(Buf::of).toList();
            world.async(calls -> calls.allToAll(buffers, buffers)).await();
            for (int peer = 0; peer < 3; peer++) {
                Data.assertSame("from " + peer, parts.get(peer), Data.longs(10 * peer + me, unit * (me + peer)));
            }
        }
        int[] data = IntStream.range(0, 3 * me + 3).map(_ -> me).toArray();
        world.async(calls -> calls.allToAll(Buf.of(data), Blocks.of(me, me + 1L, me + 2L)))
                .await();
        assertThat(data)
                .isEqualTo(IntStream.range(0, 3)
                        .flatMap(peer -> IntStream.range(0, me + peer).map(_ -> peer))
                        .toArray());
    }

    @MpiTest(ranks = 3)
    void everyRankHasAnObjectForEveryOther(Communicator world) {
        int me = world.rank();
        assertThat(world.allToAllObjects(List.of(me + ">0", me + ">1", me + ">2")))
                .containsExactly("0>" + me, "1>" + me, "2>" + me);
    }
}
