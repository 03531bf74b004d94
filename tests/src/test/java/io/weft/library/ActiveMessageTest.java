package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.ActiveMessage;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ActiveMessageTest extends Connected {
    private static final int ASK = 1;
    private static final int ANSWER = -2;

    @Test
    void aHandlerChoosesTheBufferAndRepliesWithTheHeader() throws InterruptedException {
        server.onActiveMessage(ASK, message -> {
            byte[] data = new byte[(int) message.byteSize()];
            message.receive(Buf.of(data))
                    .whenDone((_, _) -> message.source().sendActive(Buf.of(data), ANSWER, Buf.of(message.header())));
        });
        BlockingQueue<ActiveMessage> answers = keepAll(client, ANSWER);
        for (int size : SIZES) {
            toServer.sendActive(Buf.of(Data.bytes(size, size)), ASK, header(size))
                    .await();
            ActiveMessage answer = answers.take();
            byte[] got = new byte[size];
            assertThat(answer.receive(Buf.of(got)).await().tag()).isEqualTo(ANSWER);
            assertThat(answer.header().getLong()).isEqualTo(size);
            assertThat(answer.source()).isSameAs(toServer);
            assertThat(answer.hasData()).isEqualTo(size <= 65_536);
            Data.assertSame(size, got, Data.bytes(size, size));
        }
    }

    @Test
    void handlersRunInOrderEvenWhenEveryMessageMustBeFetched() throws InterruptedException {
        reconnect(Threading.PROGRESS_THREAD, Threading.PROGRESS_THREAD, "rndv_thresh", "0");
        BlockingQueue<ActiveMessage> messages = keepAll(server, ASK);
        for (int i = 0; i < 600; i++) {
            toServer.sendActive(Buf.of(Data.bytes(i, i % 100 == 0 ? 100_000 : i)), ASK, header(i));
        }
        for (int i = 0; i < 600; i++) {
            ActiveMessage message = messages.take();
            assertThat(message.header().getLong()).isEqualTo(i);
            if (message.hasData()) {
                assertThat(message.data()).isEqualTo(ByteBuffer.wrap(Data.bytes(i, i)));
            } else {
                assertFails(ErrorClass.STATE, message::data, "call receive");
                assertFails(ErrorClass.COUNT, () -> message.receive(word(0)), "100000 bytes");
                message.discard();
            }
        }
    }

    @Test
    void dataThatNobodyAsksForDoesNotKeepItsSenderWaiting() {
        reconnect(Threading.PROGRESS_THREAD, Threading.PROGRESS_THREAD, "log_level", "error");
        AtomicInteger calls = new AtomicInteger();
        server.onActiveMessage(ASK, _ -> {
            throw new IllegalStateException("call " + calls.incrementAndGet());
        });
        for (int id : new int[] {ASK, 99, ASK}) {
            toServer.sendActive(Buf.of(new byte[200_000]), id, Buf.EMPTY).await();
        }
        assertThat(calls).hasValue(2);
    }

    @Test
    void messagesThatWereSentBeforeACloseAreHandledBeforeItIsReported() {
        List<String> events = new CopyOnWriteArrayList<>();
        server.onActiveMessage(ASK, _ -> events.add("message"));
        CompletableFuture<Boolean> closed = toClient.closed().future().thenApply(_ -> events.add("closed"));
        for (int i = 0; i < 1000; i++) {
            toServer.sendActive(word(i), ASK, Buf.EMPTY);
        }
        toServer.close();
        closed.join();
        assertThat(events).hasSize(1001).endsWith("closed");
    }

    @Test
    void aHeaderHasALimit() {

        assertFails(
                ErrorClass.COUNT, () -> toServer.sendActive(Buf.EMPTY, ASK, Buf.of(new byte[4097])), "limit is 4096");
    }

    private static BlockingQueue<ActiveMessage> keepAll(Worker worker, int id) {
        BlockingQueue<ActiveMessage> messages = new LinkedBlockingQueue<>();
        worker.onActiveMessage(id, message -> {
            message.keep();
            messages.add(message);
        });
        return messages;
    }

    @Test
    void aBufferThatRefusesItsDataIsTheErrorOfTheReceive() {
        CompletableFuture<ActiveMessage> message = new CompletableFuture<>();
        server.onActiveMessage(1, message::complete);
        toServer.sendActive(word(0), 1, Buf.EMPTY);
        assertFails(ErrorClass.BUFFER, message.join().receive(choosy())::await, "it is not positive");
    }

    private static Buf header(long value) {
        return Buf.of(ByteBuffer.allocate(Long.BYTES).putLong(value).flip());
    }
}
