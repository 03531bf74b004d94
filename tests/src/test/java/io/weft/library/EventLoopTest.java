package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** What a server with several clients and threads needs. */
class EventLoopTest extends Connected {
    @Test
    void aReceiveFromOneEndpointPassesOverTheOthers() {
        Workers.Pair second = Workers.connect(workers.make("tls", transport), server);
        for (int size : new int[] {8, 200_000}) {
            byte[] posted = new byte[size];
            byte[] late = new byte[size];
            byte[] other = new byte[size];
            Operation<Received> early = second.toClient().receive(Buf.of(posted), TAG);
            var _ = toServer.send(Buf.of(Data.bytes(1, size)), TAG);
            catchUp();
            assertThat(early.isDone()).isFalse();
            var _ = second.toServer().send(Buf.of(Data.bytes(2, size)), TAG);
            var _ = second.toServer().send(Buf.of(Data.bytes(3, size)), TAG + 1);
            second.toServer().send(Buf.EMPTY, 0).await();
            second.toClient().receive(Buf.EMPTY, 0).await();
            assertThat(early.await().source()).isEqualTo(second.toClient());
            assertThat(second.toClient()
                            .receive(Buf.of(late), 0, Worker.ANY_MASK)
                            .await()
                            .tag())
                    .isEqualTo(TAG + 1);
            toClient.receive(Buf.of(other), TAG).await();
            Data.assertSame("other", other, Data.bytes(1, size));
            Data.assertSame("posted", posted, Data.bytes(2, size));
            Data.assertSame("late", late, Data.bytes(3, size));
        }
    }

    @Test
    void theOldestReceiveOfEitherKindGetsAMessage() {
        long[][] words = new long[4][1];
        var _ = server.receive(Buf.of(words[0]), TAG);
        var _ = toClient.receive(Buf.of(words[1]), TAG);
        assertThat(toClient.receive(Buf.of(new long[1]), TAG).cancel()).isTrue();
        var _ = server.receive(Buf.of(words[2]), TAG);
        Operation<Received> last = toClient.receive(Buf.of(words[3]), TAG);
        for (int i = 0; i < words.length; i++) {
            toServer.send(word(i + 1), TAG).await();
        }
        last.await();
        assertThat(words).isDeepEqualTo(new long[][] {{1}, {2}, {3}, {4}});
    }

    @Test
    void aReceiveFromOneEndpointEndsWithIt() {
        Operation<Received> waiting = toClient.receive(Buf.EMPTY, 1);
        Operation<Received> suspended = toClient.receive(Buf.EMPTY, 2);
        assertFails(ErrorClass.TIMED_OUT, () -> suspended.await(Duration.ZERO), "takes nothing");
        toServer.send(word(9), TAG).await();
        toServer.close();
        assertFails(ErrorClass.PEER_FAILED, waiting::await, "has closed");
        assertFails(ErrorClass.PEER_FAILED, suspended::await, "has closed");
        long[] word = new long[1];
        toClient.receive(Buf.of(word), TAG).await();
        assertThat(word).containsExactly(9);
        assertFails(ErrorClass.PEER_FAILED, toClient.receive(Buf.of(word), TAG)::await, "has closed");
    }

    @Test
    void aWorkerFlushesAllItsEndpointsAndReportsWhatWasLost() {
        Worker slow = workers.make(Threading.MULTIPLE, "tls", transport);
        Endpoint toSlow = Workers.connect(client, slow).toServer();
        long[] near = new long[1];
        long[] far = new long[1];
        RegisteredMemory ofSlow = slow.register(MemorySegment.ofArray(far));
        var _ = toServer.remoteMemory(
                        server.register(MemorySegment.ofArray(near)).key())
                .put(word(1), 0);
        var _ = toSlow.remoteMemory(ofSlow.key()).put(word(2), 0);
        Operation<Void> flush = client.flush();
        toServer.flush().await();
        assertThat(flush.isDone()).isFalse();
        Workers.pollUntil(flush::isDone, slow);
        flush.await();
        assertThat(new long[] {near[0], far[0]}).containsExactly(1, 2);

        var _ = toSlow.remoteMemory(ofSlow.key()).put(word(3), 0);
        slow.close();
        Workers.pollUntil(toSlow.closed()::isDone);
        assertFails(ErrorClass.PEER_FAILED, client.flush()::await, "flush");
        client.flush().await();
    }

    @Test
    void aClientIsAcceptedOnAnotherWorkerAndOutlivesTheListeners() throws InterruptedException {
        BlockingQueue<ConnectionRequest> requests = new LinkedBlockingQueue<>();
        Worker front = workers.make();
        Listener listener = front.listen(Workers.ANY_PORT, requests::add);
        Endpoint caller = client.connect(listener.address());
        byte[] sent = Data.bytes(1, 200_000);
        var _ = caller.send(Buf.of(sent), TAG);
        ConnectionRequest request = requests.take();
        Worker closed = workers.make();
        closed.close();
        assertFails(ErrorClass.STATE, () -> request.accept(closed), "closed");
        Endpoint accepted = request.accept(server);
        front.close();
        byte[] received = new byte[sent.length];
        assertThat(server.receive(Buf.of(received), TAG).await().source()).isEqualTo(accepted);
        Data.assertSame("message", received, sent);
        assertThat(accepted.transport()).isEqualTo(transport);
        assertThat(accepted.socketAddress()).contains(request.clientAddress());
        accepted.close();
        caller.closed().await();
    }

    @Test
    void aLoopInASelectorIsWokenAndDoesAllWorkItself() throws IOException {
        reconnect(Threading.PROGRESS_THREAD, Threading.SINGLE);
        try (Selector selector = Selector.open();
                Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(200_000);
            for (int round = 0; round < 20; round++) {
                byte[] sent = Data.bytes(round, round % 2 == 0 ? 8 : 200_000);
                CompletableFuture<Thread> caller = new CompletableFuture<>();
                server.receive(Buf.of(buffer), TAG).whenDone((_, _) -> caller.complete(Thread.currentThread()));
                for (boolean asked = false; !caller.isDone(); server.progress()) {
                    if (server.arm(selector::wakeup)) {
                        var _ = asked ? null : toServer.send(Buf.of(sent), TAG);
                        asked = true;
                        selector.select();
                    }
                }
                assertThat(caller.join()).isEqualTo(Thread.currentThread());
                Data.assertSame(round, buffer.asSlice(0, sent.length).toArray(ValueLayout.JAVA_BYTE), sent);
            }
        }
    }

    /** The progress thread stands by for a millisecond after each poll of the program, unless that arms the worker. */
    @Test
    void anArmedWorkerHearsOfAMessageAtOnce() throws InterruptedException {
        Semaphore woken = new Semaphore(0);
        long quickest = Long.MAX_VALUE;
        for (int round = 0; round < 1_000 && quickest >= 1_000_000; round++) {
            Operation<Received> receive = server.receive(word(0), TAG);
            Workers.pollUntil(() -> server.arm(woken::release));
            long start = System.nanoTime();
            toServer.send(word(1), TAG);
            woken.acquire();
            quickest = Math.min(quickest, System.nanoTime() - start);
            receive.await();
        }
        assertThat(Duration.ofNanos(quickest)).isLessThan(Duration.ofMillis(1));
    }

    /** A worker with a progress thread runs the action for nothing else. */
    @Test
    void aMessageAWakeAndACloseEachRunTheAction() throws InterruptedException {
        for (Runnable event : new Runnable[] {() -> toServer.send(word(1), TAG), server::wake, server::close}) {
            Semaphore woken = new Semaphore(0);
            server.wake();
            assertThat(server.arm(woken::release)).isFalse();
            Workers.pollUntil(() -> server.arm(woken::release));
            event.run();
            woken.acquire();
        }
        assertFails(ErrorClass.STATE, () -> server.arm(() -> {}), "closed");
    }
}
