package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Message;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class TaggedTest extends Connected {
    @Test
    void messagesOfEverySizeArriveWholeAndInOrder() {
        List<Operation<Void>> sends = Arrays.stream(SIZES)
                .mapToObj(size -> toServer.send(Buf.of(Data.bytes(size, size)), TAG))
                .toList();
        for (int size : SIZES) {
            byte[] got = new byte[size];
            Received received = server.receive(Buf.of(got), TAG).await();
            assertThat(List.of(received.source(), received.tag(), received.byteSize()))
                    .containsExactly(toClient, TAG, (long) size);
            Data.assertSame(size, got, Data.bytes(size, size));
        }
        sends.forEach(Operation::await);
    }

    @Test
    void aMaskChoosesTheOldestMessageThatAgreesInItsBits() {
        for (long tag : new long[] {0x1A, 0x2B, 0x1C, -1}) {
            toServer.send(Buf.EMPTY, tag).await();
        }
        catchUp();
        assertThat(server.receive(Buf.EMPTY, 0x20, 0xF0).await().tag()).isEqualTo(0x2B);
        assertThat(server.receive(Buf.EMPTY, 0xFF0C, 0x0F).await().tag()).isEqualTo(0x1C);
        assertThat(server.receive(Buf.EMPTY, 5, Worker.ANY_MASK).await().tag()).isEqualTo(0x1A);
        assertThat(server.receive(Buf.EMPTY, -1).await().tag()).isEqualTo(-1);
    }

    @Test
    void aProbeLeavesTheMessageAndAClaimReservesIt() {
        assertThat(server.tryProbe(TAG)).isEmpty();
        toServer.send(word(1), TAG);
        toServer.send(word(2), TAG);
        catchUp();
        assertThat(server.tryProbe(TAG).orElseThrow().byteSize()).isEqualTo(8);
        Message claimed = server.claim(TAG).await();
        long[] got = new long[2];
        server.receive(Buf.of(got, 1, 1), TAG).await();
        claimed.receive(Buf.of(got, 0, 1)).await();
        assertThat(got).containsExactly(1, 2);
        assertFails(ErrorClass.STATE, () -> claimed.receive(Buf.of(got)), "already");
    }

    @Test
    void aClaimThatWaitsSizesTheBufferOfAnyMessage() {
        for (int size : SIZES) {
            Operation<Message> claim = server.claim(0, Worker.ANY_MASK);
            Operation<Void> send = toServer.send(Buf.of(Data.bytes(1, size)), size);
            byte[] got = new byte[(int) claim.await().status().byteSize()];
            claim.await().receive(Buf.of(got)).await();
            send.await();
            Data.assertSame(size, got, Data.bytes(1, size));
        }
    }

    @Test
    void aSynchronousSendEndsOnlyWithItsReceive() {
        Operation<Void> send = toServer.sendSynchronous(word(1), TAG);
        catchUp();
        assertThat(send.test()).isFalse();
        server.claim(TAG).await().discard();
        send.await();
    }

    @Test
    void aLongMessageIsCutAndReported() {
        for (int size : new int[] {100, 300_000}) {
            byte[] got = new byte[12];
            toServer.send(Buf.of(Data.bytes(2, size)), TAG);
            assertFails(
                    ErrorClass.TRUNCATED, server.receive(Buf.of(got, 0, 10), TAG)::await, size + " bytes", "holds 10");
            assertThat(got).startsWith(Arrays.copyOf(Data.bytes(2, size), 10)).endsWith(0, 0);
        }
    }

    @Test
    void listsOfBuffersAreGatheredAndScattered() {
        byte[] data = Data.bytes(3, 400_000);
        MemorySegment middle = Arena.ofAuto()
                .allocate(200_000)
                .copyFrom(MemorySegment.ofArray(data).asSlice(5, 200_000));
        for (int size : new int[] {20, data.length}) {
            toServer.send(
                    Buf.join(Buf.of(data, 0, 5), Buf.EMPTY, Buf.of(middle), Buf.of(data, 200_005, 199_995))
                            .slice(0, size),
                    TAG);
            long[] head = new long[1];
            ByteBuffer tail = ByteBuffer.allocateDirect(size - 8);
            server.receive(Buf.join(Buf.of(head), Buf.join(Buf.EMPTY, Buf.of(tail))), TAG)
                    .await();
            assertThat(head[0])
                    .isEqualTo(
                            ByteBuffer.wrap(data).order(ByteOrder.nativeOrder()).getLong());
            assertThat(tail.mismatch(ByteBuffer.wrap(data, 8, size - 8))).isEqualTo(-1);
        }
    }

    @Test
    void aCancelledReceiveOrClaimTakesNoMessage() {
        long[] untouched = {-1};
        Operation<Received> receive = server.receive(Buf.of(untouched), TAG);
        Operation<Message> claim = server.claim(TAG);
        assertThat(List.of(receive.cancel(), claim.cancel(), receive.cancel())).containsExactly(true, true, false);
        assertFails(ErrorClass.CANCELLED, receive::await, "cancelled");
        toServer.send(word(5), TAG);
        assertThat(server.receive(word(0), TAG).await().byteSize()).isEqualTo(8);
        assertThat(untouched).containsExactly(-1);
    }

    @Test
    void aSendThatHasNotBegunCanBeCancelled() {
        Endpoint connecting = workers.make(Threading.SINGLE, "tls", transport).connect(server.address());
        Operation<Void> first = connecting.send(word(1), TAG);
        assertThat(first.cancel()).isTrue();
        connecting.send(word(2), TAG).await();
        long[] got = new long[1];
        server.receive(Buf.of(got), TAG).await();
        assertThat(got).containsExactly(2);
    }

    /** UCX issue 4490. */
    @Test
    void aLargeReceiveThatIsCancelledWhileDataMayArriveEndsOnceCancelledOrWhole() {
        byte[] data = Data.bytes(4, 10_000_000);
        for (int round = 0; round < 6; round++) {
            byte[] got = new byte[data.length];
            AtomicInteger ends = new AtomicInteger();
            Operation<Received> receive = server.receive(Buf.of(got), TAG);
            receive.whenDone((_, _) -> ends.incrementAndGet());
            Operation<Void> send = toServer.send(Buf.of(data), TAG);
            LockSupport.parkNanos(50_000L * round * round);
            if (receive.cancel()) {
                Data.assertSame("a cancelled buffer", got, new byte[data.length]);
                server.receive(Buf.of(got), TAG).await();
            } else {
                receive.await();
            }
            send.await();
            Data.assertSame(round, got, data);

            Workers.pollUntil(() -> ends.get() > 0, server);
            catchUp();
            assertThat(ends).hasValue(1);
        }
    }

    @Test
    void aBadBufferIsNamedAndNothingIsSent() {
        try (Arena arena = Arena.ofConfined()) {
            assertFails(
                    ErrorClass.BUFFER,
                    () -> toServer.send(Buf.join(word(1), Buf.of(arena.allocate(8))), TAG),
                    "confined",
                    "Threading.SINGLE");
        }
        assertFails(ErrorClass.BUFFER, () -> toServer.send(null, TAG), "null");
        assertFails(
                ErrorClass.BUFFER,
                () -> server.receive(Buf.of(ByteBuffer.allocate(8).asReadOnlyBuffer()), TAG),
                "read-only");
        catchUp();
        assertThat(server.tryProbe(0, Worker.ANY_MASK)).isEmpty();
    }
}
