package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.mpi.Similarity;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;

/** The two groups are the even and the odd ranks. */
class IntercommunicatorTest extends Suite {
    private static Communicator evenAndOdd(Communicator world) {
        try (Communicator half = world.split(world.rank() % 2, 0)) {
            return half.link(0, world, 1 - world.rank() % 2, TAG);
        }
    }

    private static int[] others(Communicator world) {
        return IntStream.range(0, world.size())
                .filter(rank -> rank % 2 != world.rank() % 2)
                .toArray();
    }

    private static void assertJoinsTheHalves(Communicator world, Communicator inter) {
        int[] ranks = new int[inter.remoteSize()];
        inter.allGather(Buf.of(new int[] {world.rank()}), Buf.of(ranks));
        assertThat(ranks).isEqualTo(others(world));
    }

    @MpiTest(ranks = {2, 3, 5})
    void ranksNameTheOtherGroup(Communicator world) {
        Communicator inter = evenAndOdd(world);
        assertThat(inter.isInter()).isTrue();
        assertThat(inter.rank()).isEqualTo(world.rank() / 2);
        for (int peer = 0; peer < inter.remoteSize(); peer++) {
            inter.send(new int[] {world.rank()}, peer, TAG);
        }
        for (int i = 0; i < inter.remoteSize(); i++) {
            int[] got = new int[1];
            int source = inter.receive(got, Mpi.ANY_SOURCE, TAG).source();
            assertThat(got).containsExactly(others(world)[source]);
        }
        assertFails(ErrorClass.RANK, () -> inter.send(Buf.EMPTY, inter.remoteSize(), TAG), "rank");
    }

    @MpiTest(ranks = {2, 3, 5})
    void aRootServesTheOtherGroup(Communicator world) {
        Communicator inter = evenAndOdd(world);
        boolean odd = world.rank() % 2 == 1;
        int root = odd ? 0 : inter.rank() == 0 ? Mpi.ROOT : Mpi.PROC_NULL;
        int[] value = {world.rank() + 100};
        int[] sum = {-1};
        int[] each = new int[inter.remoteSize()];
        int[] back = {-1};
        inter.broadcast(value, root);
        inter.reduce(Buf.of(new int[] {world.rank()}), Buf.of(sum), Op.SUM, root);
        inter.gather(Buf.of(new int[] {world.rank()}), Buf.of(each), root);
        inter.scatter(Buf.of(each), Buf.of(back), root);
        assertThat(value).containsExactly(odd ? 100 : world.rank() + 100);
        assertThat(sum)
                .containsExactly(root == Mpi.ROOT ? Arrays.stream(others(world)).sum() : -1);
        assertThat(back).containsExactly(odd ? world.rank() : -1);
    }

    @MpiTest(ranks = {2, 3, 5})
    void eachGroupGetsTheOthersData(Communicator world) {
        Communicator inter = evenAndOdd(world);
        int sum = Arrays.stream(others(world)).sum();
        inter.barrier();
        assertJoinsTheHalves(world, inter);
        assertThat(inter.allReduce(world.rank(), Op.SUM)).isEqualTo(sum);

        int[] sent = Arrays.stream(others(world))
                .map(peer -> 10 * world.rank() + peer)
                .toArray();
        int[] got = new int[sent.length];
        inter.async(calls -> calls.allToAll(Buf.of(sent), Buf.of(got))).await();
        assertThat(got)
                .isEqualTo(Arrays.stream(others(world))
                        .map(peer -> 10 * peer + world.rank())
                        .toArray());

        int[] whole = new int[inter.size() * inter.remoteSize()];
        int[] share = new int[inter.remoteSize()];
        Arrays.fill(whole, world.rank());
        inter.reduceScatter(Buf.of(whole), Buf.of(share), Op.SUM);
        assertThat(share).containsOnly(sum);
        assertFails(ErrorClass.COMMUNICATOR, () -> inter.scan(Buf.of(share), Op.SUM), "intercommunicator");
    }

    @MpiTest(ranks = {2, 4})
    void itIsDuplicatedSplitAndMerged(Communicator world) {
        Communicator inter = evenAndOdd(world);
        Communicator copy = inter.duplicate();
        assertThat(copy.compare(inter)).isEqualTo(Similarity.CONGRUENT);
        assertJoinsTheHalves(world, copy);
        assertThat(inter.split(inter.rank(), 0).allReduce(world.rank(), Op.SUM)).isEqualTo(world.rank() ^ 1);
        Communicator oddFirst = inter.merge(world.rank() % 2 == 0);
        assertThat(oddFirst.allGatherObjects(world.rank()))
                .containsExactly(world.size() == 2 ? new Integer[] {1, 0} : new Integer[] {1, 3, 0, 2});
    }

    @MpiTest(ranks = {2, 3})
    void groupsMeetAtAPortThatHasAPublishedName(Communicator world) {
        Mpi mpi = world.mpi();
        String service = world.broadcastObject("service " + UUID.randomUUID(), 0);
        Communicator half = world.split(world.rank() % 2, 0);
        Port port = world.rank() == 0 ? mpi.openPort() : null;
        if (port != null) {
            mpi.publish(service, port.name());
        }
        world.barrier();
        Communicator inter = world.rank() % 2 == 0 ? half.accept(port, 0) : half.connect(mpi.lookUp(service), 0);
        assertJoinsTheHalves(world, inter);
        inter.disconnect();
        if (port != null) {
            mpi.withdraw(service);
            port.close();
        }
        world.barrier();
        assertFails(ErrorClass.NAME, () -> mpi.lookUp(service), service);
        assertFails(ErrorClass.PORT, () -> half.connect("no port", 0), "does not begin with weft:");
    }
}
