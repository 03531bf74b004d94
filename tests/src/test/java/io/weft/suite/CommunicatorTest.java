package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class CommunicatorTest extends Suite {
    @MpiTest(ranks = {1, 3})
    void messagesOfADuplicateDoNotMixWithTheOriginal(Communicator world) {
        try (Communicator copy = world.duplicate()) {
            copy.send(new int[] {1}, next(world), TAG);
            world.send(new int[] {2}, next(world), TAG);
            assertThat(world.receiveInts(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).containsExactly(2);
            assertThat(copy.receiveInts(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).containsExactly(1);
        }
    }

    @MpiTest(ranks = {1, 4, 7})
    void aSplitOrdersItsRanksByKey(Communicator world) {
        List<Integer> alike = IntStream.range(0, world.size())
                .filter(rank -> rank % 2 == world.rank() % 2)
                .boxed()
                .toList();
        try (Communicator half = world.split(world.rank() % 2, -world.rank());
                Communicator tied = half.split(0, 0)) {
            assertThat(half.allGatherObjects(world.rank())).isEqualTo(alike.reversed());
            assertThat(tied.rank()).isEqualTo(half.rank());
            assertThat(tied.allReduce(1, Op.SUM)).isEqualTo(alike.size());
            half.send(Buf.EMPTY, next(half), TAG);
            assertThat(half.receive(Buf.EMPTY, Mpi.ANY_SOURCE, TAG).source()).isEqualTo(previous(half));
        }
    }

    @MpiTest(ranks = 3)
    void moreCommunicatorsThanGetSharedMemoryAllWork(Communicator world) {
        List<Communicator> copies = Stream.generate(world::duplicate).limit(40).toList();
        for (Communicator copy : copies) {
            assertThat(copy.allReduce(copy.rank(), Op.SUM)).isEqualTo(3);
        }
        copies.forEach(Communicator::close);
    }

    @MpiTest
    void aRequestOutlivesItsCommunicator(Communicator world) {
        Request receive;
        Request send;
        byte[] got = new byte[300_000];
        try (Communicator copy = world.duplicate()) {
            receive = copy.receiveAsync(got, previous(world), TAG);
            send = copy.sendAsync(Data.bytes(1, got.length), next(world), TAG);
        }
        Request.awaitAll(receive, send);
        Data.assertSame("the message", got, Data.bytes(1, got.length));
    }
}
