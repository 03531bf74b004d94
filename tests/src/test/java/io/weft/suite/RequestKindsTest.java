package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.PartitionedRequest;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.ResultRequest;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import io.weft.testing.Data;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Send modes, and the requests that are more than one send or receive. */
class RequestKindsTest extends Suite {
    @MpiTest
    void aBufferedSendEndsBeforeItsReceiveAndKeepsACopy(Communicator world) {
        for (int size : SIZES) {
            byte[] data = Data.bytes(world.rank(), size);
            world.send(Buf.of(data), next(world), TAG, SendMode.BUFFERED);
            Arrays.fill(data, (byte) 0);
            world.barrier();
            Data.assertSame("the message", world.receiveBytes(previous(world), TAG), Data.bytes(previous(world), size));
        }
    }

    @MpiTest
    void aPersistentRequestReadsItsBufferAtEachStartInEveryMode(Communicator world) {
        for (SendMode mode : SendMode.values()) {
            for (int count : new int[] {1, 40_000}) {
                long[] sent = new long[count];
                long[] got = new long[count];
                PersistentRequest send = world.prepareSend(Buf.of(sent), next(world), TAG, mode);
                PersistentRequest receive = world.prepareReceive(Buf.of(got), Mpi.ANY_SOURCE, TAG);
                for (int round = 0; round < 3; round++) {
                    System.arraycopy(Data.longs(round, count), 0, sent, 0, count);
                    receive.start();
                    world.barrier();
                    send.start();
                    Request.awaitAll(send, receive);
                    Data.assertSame(mode + " round " + round, got, sent);
                }
                assertThat(receive.isActive()).isFalse();
            }
        }
    }

    @MpiTest
    void aPersistentRequestKeepsItsBufferAlive(Communicator world) {
        PersistentRequest send = world.prepareSend(
                Buf.of(ByteBuffer.allocateDirect(200_000).put(0, Data.bytes(1, 200_000))),
                next(world),
                TAG,
                SendMode.STANDARD);
        System.gc();
        send.start();
        Data.assertSame("the message", world.receiveBytes(previous(world), TAG), Data.bytes(1, 200_000));
        send.await();
    }

    @MpiTest(ranks = 1)
    void aRequestThatIsActiveOrFreedCannotStart(Communicator world) {
        PersistentRequest receive = world.prepareReceive(Buf.of(new int[1]), 0, TAG);
        receive.start();
        assertFails(ErrorClass.REQUEST, receive::start, "still active");
        assertThat(receive.cancel()).isTrue();
        receive.await();
        receive.free();
        assertFails(ErrorClass.REQUEST, receive::start, "freed");
    }

    @MpiTest
    void aPartitionedReceiveMayBeLongerThanItsSend(Communicator world) {
        int[] got = {-1, -1, -1, -1, -1, -1};
        PartitionedRequest send = world.preparePartitionedSend(Buf.of(new int[] {7, 8, 9}), 3, next(world), TAG);
        PartitionedRequest receive = world.preparePartitionedReceive(Buf.of(got), 3, previous(world), TAG);
        PersistentRequest.startAll(send, receive);
        send.ready(2);
        while (!receive.hasArrived(1)) {
            Thread.onSpinWait();
        }
        assertThat(got[2]).isEqualTo(9);
        assertThat(receive.hasArrived(0)).isFalse();
        world.barrier();
        send.ready(0);
        send.ready(1);
        send.await();
        assertThat(receive.await().count()).isEqualTo(3);
        assertThat(got).containsExactly(7, 8, 9, -1, -1, -1);
    }

    @MpiTest
    void aPartitionThatGetsNoBytesArrivesWithItsMessage(Communicator world) {
        PartitionedRequest send = world.preparePartitionedSend(Buf.of(new int[0]), 2, next(world), TAG);
        PartitionedRequest receive = world.preparePartitionedReceive(Buf.of(new int[0]), 2, previous(world), TAG);
        for (int round = 0; round < 2; round++) {
            PersistentRequest.startAll(send, receive);
            world.barrier();
            assertThat(receive.hasArrived(1)).isFalse();
            world.barrier();
            send.ready(0);
            send.ready(1);
            while (!receive.hasArrived(1)) {
                Thread.onSpinWait();
            }
            Request.awaitAll(send, receive);
        }
    }

    @MpiTest
    void partitionsArriveOneByOneHoweverTheSidesCutThem(Communicator world) {
        for (int part : new int[] {1, 30_000}) {
            long[] sent = new long[4 * part];
            long[] got = new long[4 * part];
            PartitionedRequest send = world.preparePartitionedSend(Buf.of(sent), 4, next(world), TAG);
            PartitionedRequest receive = world.preparePartitionedReceive(Buf.of(got), 2, previous(world), TAG);
            for (int round = 0; round < 3; round++) {
                System.arraycopy(Data.longs(round, sent.length), 0, sent, 0, sent.length);
                PersistentRequest.startAll(send, receive);
                send.ready(3);
                send.ready(0);
                send.ready(2);
                while (!receive.hasArrived(1)) {
                    Thread.onSpinWait();
                }
                assertThat(got[3 * part]).isEqualTo(sent[3 * part]);
                assertThat(receive.hasArrived(0)).isFalse();
                assertFails(ErrorClass.ARGUMENT, () -> send.ready(4), "there are 4");
                world.barrier();
                send.ready(1);
                Request.awaitAll(send, receive);
                Data.assertSame("round " + round, got, sent);
            }
        }
    }

    @MpiTest
    void aClaimedMessageIsHiddenFromOtherReceives(Communicator world) {
        for (int size : SIZES) {
            Request first = world.sendAsync(Data.bytes(1, size), next(world), TAG);
            Request second = world.sendAsync(Data.bytes(2, 5), next(world), TAG);
            ClaimedMessage claimed = world.claim(Mpi.ANY_SOURCE, TAG);
            assertThat(world.receiveBytes(Mpi.ANY_SOURCE, TAG)).isEqualTo(Data.bytes(2, 5));
            byte[] got = new byte[(int) claimed.status().count()];
            claimed.receive(Buf.of(got));
            Data.assertSame("the claimed message", got, Data.bytes(1, size));
            Request.awaitAll(first, second);
        }
        world.barrier();
        assertThat(world.tryClaim(Mpi.ANY_SOURCE, Mpi.ANY_TAG)).isEmpty();
    }

    @MpiTest
    void aCancelledReceiveLeavesItsMessageToTheNext(Communicator world) {
        int[] untouched = {-1};
        Request receive = world.receiveAsync(untouched, previous(world), TAG);
        assertThat(receive.cancel()).isTrue();
        assertThat(receive.await().isCancelled()).isTrue();
        world.barrier();
        world.send(new int[] {5}, next(world), TAG);
        assertThat(world.receiveInts(previous(world), TAG)).containsExactly(5);
        assertThat(untouched).containsExactly(-1);
    }

    @MpiTest
    void aCancelledSendIsDeliveredOrNotAndSaysWhich(Communicator world) {
        for (int size : SIZES) {
            if (world.rank() == 0) {
                Request send = world.sendAsync(Data.bytes(size, size), 1, TAG);
                send.cancel();
                world.sendObject(send.await().isCancelled(), 1, TAG + 1);
            } else {
                byte[] got = new byte[size];
                Request receive = world.receiveAsync(got, 0, TAG);
                if (world.receiveObject(Boolean.class, 0, TAG + 1)) {
                    assertThat(receive.cancel()).isTrue();
                } else {
                    receive.await();
                    Data.assertSame("the message", got, Data.bytes(size, size));
                }
            }
            world.barrier();
        }
    }

    @MpiTest(ranks = 1)
    void aFutureIsARequestAmongOthers(Communicator world) {
        Request never = world.receiveAsync(new int[1], 0, TAG);
        Request generalized = world.requestOf(CompletableFuture.supplyAsync(
                () -> Status.of(3, 4, ElementType.INT, 20),
                CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS)));
        assertThat(Request.awaitAny(never, generalized)).isEqualTo(1);
        assertThat(generalized.await().tag()).isEqualTo(4);
        CompletableFuture<Void> future = new CompletableFuture<>();
        assertThat(world.requestOf(future).cancel()).isTrue();
        assertThat(future).isCancelled();
        never.cancel();
    }

    @MpiTest
    void aReceiveOfAnObjectThatStartedFirstTakesAnySize(Communicator world) {
        ResultRequest<long[]> receive = world.receiveObjectAsync(long[].class, previous(world), TAG);
        world.barrier();
        world.sendObject(Data.longs(1, 300_000), next(world), TAG);
        Data.assertSame("the object", receive.result(), Data.longs(1, 300_000));
    }
}
