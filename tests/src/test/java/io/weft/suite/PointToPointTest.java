package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import io.weft.testing.Data;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

class PointToPointTest extends Suite {
    @MpiTest
    void theReceiverGivesBackASendThatItHasNotMatched(Communicator world) {
        Request kept = world.sendAsync(Buf.of(new int[] {1}), next(world), TAG, SendMode.SYNCHRONOUS);
        Request recalled = world.sendAsync(Buf.of(new int[] {2}), next(world), TAG, SendMode.SYNCHRONOUS);
        Request matched = world.sendAsync(Buf.of(new int[] {3}), next(world), TAG + 1, SendMode.SYNCHRONOUS);
        world.probe(previous(world), TAG + 1);
        int[] got = new int[1];
        Request receive = world.receiveAsync(got, previous(world), TAG + 1);
        world.barrier();
        matched.requestCancel();
        recalled.requestCancel();
        assertThat(recalled.await().isCancelled()).isTrue();
        assertThat(matched.await().isCancelled()).isFalse();
        receive.await();
        assertThat(got).containsExactly(3);

        world.barrier();
        world.receive(got, previous(world), TAG);
        assertThat(got).containsExactly(1);
        assertThat(kept.await().isCancelled()).isFalse();
        assertThat(world.tryProbe(previous(world), TAG)).isEmpty();
    }

    @MpiTest(ranks = {1, 2, 3})
    void aMessageOfAnySizeArrivesWhole(Communicator world) {
        for (int size : SIZES) {
            byte[] got = new byte[size];
            Status status = world.sendReceive(
                    Buf.of(Data.bytes(world.rank(), size)), next(world), TAG, Buf.of(got), previous(world), TAG);
            Data.assertSame(size, got, Data.bytes(previous(world), size));
            assertThat(status.source()).isEqualTo(previous(world));
            assertThat(status.tag()).isEqualTo(TAG);
            assertThat(status.count()).isEqualTo(size);
        }
    }

    @MpiTest
    void aMessageThatComesBeforeItsReceiveIsKept(Communicator world) {
        for (int size : SIZES) {
            if (world.rank() == 0) {
                world.send(Data.bytes(size, size), 1, TAG);
            } else {
                assertThat(world.probe(0, TAG).byteSize()).isEqualTo(size);
                Data.assertSame(size, world.receiveBytes(0, TAG), Data.bytes(size, size));
            }
        }
    }

    @MpiTest(ranks = {1, 2})
    void aSendOf128KiBNeedsNoReceive(Communicator world) {
        for (int i = 0; i < 20; i++) {
            world.send(Data.bytes(i, 128 * 1024), next(world), TAG);
        }
        for (int i = 0; i < 20; i++) {
            Data.assertSame(i, world.receiveBytes(previous(world), TAG), Data.bytes(i, 128 * 1024));
        }
    }

    @MpiTest
    void aShortMessageLeavesTheRestOfTheBufferAlone(Communicator world) {
        int[] buffer = {-1, -1, -1, -1};
        Status status =
                world.sendReceive(Buf.of(new int[] {5}), next(world), TAG, Buf.of(buffer), previous(world), TAG);
        assertThat(buffer).containsExactly(5, -1, -1, -1);
        assertThat(status.count()).isOne();
    }

    @MpiTest(ranks = 1)
    void nobodyAsThePeerTouchesNoBuffer(Communicator world) {
        int[] buffer = {1, 1, 1, 1};
        world.send(buffer, Mpi.PROC_NULL, TAG);
        Status status = world.receive(buffer, Mpi.PROC_NULL, TAG);
        assertThat(buffer).containsOnly(1);
        assertThat(status.source()).isEqualTo(Mpi.PROC_NULL);
        assertThat(status.tag()).isEqualTo(Mpi.ANY_TAG);
        assertThat(status.count()).isZero();
        assertThat(world.receiveAsync(buffer, Mpi.PROC_NULL, TAG).await().source())
                .isEqualTo(Mpi.PROC_NULL);
        assertThat(world.probe(Mpi.PROC_NULL, TAG).source()).isEqualTo(Mpi.PROC_NULL);
    }

    @MpiTest
    void aSynchronousSendEndsOnlyOnceItsReceiveHasBegun(Communicator world) {
        if (world.rank() == 0) {
            Request send = world.sendAsync(Buf.of(new int[] {3}), 1, TAG, SendMode.SYNCHRONOUS);
            world.receive(Buf.EMPTY, 1, 0);
            assertThat(send.test()).isFalse();
            world.send(Buf.EMPTY, 1, 0);
            send.await();
            world.send(Buf.EMPTY, 1, TAG, SendMode.SYNCHRONOUS);
        } else {
            world.probe(0, TAG);
            world.send(Buf.EMPTY, 0, 0);
            world.receive(Buf.EMPTY, 0, 0);
            assertThat(world.receiveInts(0, TAG)).containsExactly(3);
            assertThat(world.receiveInts(0, TAG)).isEmpty();
        }
    }

    @MpiTest(ranks = {2, 3})
    void sendAndReceiveMayShareOneBuffer(Communicator world) {
        for (int size : SIZES) {
            byte[] buffer = Data.bytes(world.rank(), size);
            world.sendReceive(Buf.of(buffer), next(world), TAG, Buf.of(buffer), previous(world), TAG);
            Data.assertSame(size, buffer, Data.bytes(previous(world), size));
        }
    }

    @MpiTest(ranks = {2, 4, 9})
    void wildcardsTellTheSourceAndTheTag(Communicator world) {
        if (world.rank() > 0) {
            world.send(new int[] {world.rank()}, 0, Integer.MAX_VALUE - world.rank());
            return;
        }
        Set<Integer> sources = new HashSet<>();
        for (int i = 1; i < world.size(); i++) {
            int[] value = new int[1];
            Status status = world.receive(value, Mpi.ANY_SOURCE, Mpi.ANY_TAG);
            assertThat(status.source()).isEqualTo(value[0]).isEqualTo(Integer.MAX_VALUE - status.tag());
            sources.add(status.source());
        }
        assertThat(sources).hasSize(world.size() - 1);
    }

    @MpiTest
    void aProbeDescribesAMessageAndLeavesIt(Communicator world) {
        assertThat(world.tryProbe(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).isEmpty();
        world.barrier();
        world.send(new double[] {1, 2, 3}, next(world), TAG);
        while (world.tryProbe(Mpi.ANY_SOURCE, Mpi.ANY_TAG).isEmpty()) {
            Thread.onSpinWait();
        }
        Status found = world.probe(previous(world), TAG);
        assertThat(found.elementType()).isEqualTo(ElementType.DOUBLE);
        assertThat(found.count()).isEqualTo(3);
        assertThat(world.tryProbe(previous(world), TAG + 1)).isEmpty();
        assertThat(world.receiveDoubles(previous(world), TAG)).containsExactly(1, 2, 3);
    }

    @MpiTest(settings = "unexpected_budget=64k")
    void aFloodDoesNotHideTheMessageThatIsAwaited(Communicator world) {
        int flood = 3000;
        if (world.rank() == 0) {
            List<Request> sends = IntStream.range(0, flood)
                    .mapToObj(i -> world.sendAsync(Data.bytes(i, 1024), 1, TAG))
                    .toList();
            world.send(new int[] {42}, 1, TAG + 1);
            Request.awaitAll(sends);
        } else {
            assertThat(world.receiveInts(0, TAG + 1)).containsExactly(42);
            for (int i = 0; i < flood; i++) {
                Data.assertSame(i, world.receiveBytes(0, TAG), Data.bytes(i, 1024));
            }
        }
    }

    @MpiTest(ranks = {2, 3})
    void aRankThatHasFallenAsleepIsWoken(Communicator world) throws InterruptedException {
        for (int sleeper = 0; sleeper < world.size(); sleeper++) {
            if (world.rank() == sleeper) {
                Thread.sleep(30);
            }
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
            if (world.rank() == sleeper) {
                Thread.sleep(30);
            }
            world.sendObject(sleeper, next(world), TAG);
            assertThat(world.receiveObject(Integer.class, previous(world), TAG)).isEqualTo(sleeper);
        }
    }

    @MpiTest(settings = "interruptible=off")
    void anInterruptCanBeMadeToEndNoCallAndStaySet(Communicator world) throws InterruptedException {
        if (world.rank() == 0) {
            Thread.sleep(30);
        }
        Thread.currentThread().interrupt();
        world.send(new int[] {1}, next(world), TAG);
        assertThat(world.receiveInts(previous(world), TAG)).containsExactly(1);
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        assertThat(Thread.interrupted()).isTrue();
    }

    @MpiTest
    void aReceiveOfBytesLearnsTheSendersType(Communicator world) {
        world.send(new long[1], next(world), TAG);
        world.send(new double[1], next(world), TAG);
        assertThat(world.receive(new byte[8], previous(world), TAG).sentElementType())
                .isEqualTo(ElementType.LONG);
        assertThat(world.receiveAsync(new byte[8], previous(world), TAG).await().sentElementType())
                .isEqualTo(ElementType.DOUBLE);
    }
}
