package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CompletionTest extends Connected {
    @Test
    void oneThreadCanPollTwoWorkers() {
        reconnect(Threading.SINGLE, Threading.SINGLE);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment got = arena.allocate(300_000);
            Operation<Received> receive = server.receive(Buf.of(got), TAG);
            Operation<Void> send = toServer.send(Buf.of(Data.bytes(1, 300_000)), TAG);
            boolean ended = false;
            while (!ended) {
                boolean sent = send.test();
                ended = receive.test() && sent;
            }
            Data.assertSame("the message", got.toArray(ValueLayout.JAVA_BYTE), Data.bytes(1, 300_000));
        }
    }

    @Test
    void aFutureCompletesWithNoThreadOfTheProgramAtWork() {
        CompletableFuture<Long> size = server.receive(word(0), TAG).future().thenApply(Received::byteSize);
        CompletableFuture<Received> truncated = server.receive(Buf.EMPTY, TAG).future();
        toServer.sendSynchronous(word(1), TAG)
                .future()
                .thenCompose(_ -> toServer.send(word(2), TAG).future())
                .join();
        assertThat(size.join()).isEqualTo(8);
        assertThatThrownBy(truncated::join)
                .cause()
                .isInstanceOf(WeftException.class)
                .hasMessageContaining("truncated");
    }

    @Test
    void cancellingAFutureCancelsItsOperation() {
        Operation<Received> receive = server.receive(word(0), TAG);
        CompletableFuture<Received> future = receive.future();
        assertThat(future.cancel(true)).isTrue();
        assertThat(future).isCancelled();
        assertFails(ErrorClass.CANCELLED, receive::await, "cancelled");
    }

    @Test
    void aChainOfCallbacksDoesNotGrowTheStack() {
        RemoteMemory remote = toServer.remoteMemory(server.allocate(8).key());
        CompletableFuture<Long> last = new CompletableFuture<>();
        countTo(remote.isDirect() ? 100_000 : 1000, remote, last);
        assertThat(last.join()).isGreaterThanOrEqualTo(1000);
    }

    private static void countTo(int end, RemoteMemory remote, CompletableFuture<Long> last) {
        remote.getAndUpdateLong(0, AtomicOp.ADD, 1).whenDone((old, _) -> {
            if (old == end) {
                last.complete(old);
            } else {
                countTo(end, remote, last);
            }
        });
    }

    @Test
    void aCallbackThatWouldWaitIsToldSo() {
        CompletableFuture<Received> waiting = new CompletableFuture<>();
        CompletableFuture<Void> trigger = new CompletableFuture<>();
        var _ = trigger.thenApply(_ -> server.receive(word(0), TAG).await())
                .whenComplete((_, error) -> waiting.completeExceptionally(error));
        toClient.connected().whenDone((_, _) -> trigger.complete(null));
        assertThatThrownBy(waiting::join).hasMessageContaining("a callback must not wait");
    }

    @Test
    void aTimeLimitOrAnInterruptEndsTheWaitAndNotTheOperation() {
        for (Threading threading : Threading.values()) {
            reconnect(Threading.PROGRESS_THREAD, threading);
            Operation<Received> receive = server.receive(word(0), TAG);
            assertFails(ErrorClass.TIMED_OUT, () -> receive.await(Duration.ofMillis(10)), "receive");
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS).execute(Thread.currentThread()::interrupt);
            assertFails(ErrorClass.INTERRUPTED, receive::await, "interrupted");
            assertThat(Thread.interrupted()).isTrue();
            toServer.send(word(1), TAG);
            assertThat(receive.await().byteSize()).isEqualTo(8);
        }
    }

    @Test
    void aReceiveOrAClaimWhoseWaitHasThrownLeavesTheNextMessageToOthers() {
        for (Threading threading : Threading.values()) {
            reconnect(Threading.PROGRESS_THREAD, threading);
            long[] abandoned = new long[1];
            Operation<Received> timedOut = server.receive(Buf.of(abandoned), TAG);
            assertFails(ErrorClass.TIMED_OUT, () -> timedOut.await(Duration.ofMillis(1)), "takes nothing");
            assertThat(timedOut.isDone()).isFalse();
            assertFails(ErrorClass.TIMED_OUT, () -> server.claim(TAG).await(Duration.ZERO), "takes nothing");
            Thread.currentThread().interrupt();
            assertFails(ErrorClass.INTERRUPTED, server.receive(Buf.of(abandoned), TAG)::await, "takes nothing");
            assertThat(Thread.interrupted()).isTrue();

            toServer.send(word(42), TAG).await();
            catchUp();
            long[] got = new long[1];
            server.receive(Buf.of(got), TAG).await();
            assertThat(got).containsExactly(42);
            assertThat(abandoned).containsExactly(0);

            toServer.send(word(43), TAG).await();
            Workers.pollUntil(timedOut::isDone, server);
            assertThat(abandoned).containsExactly(43);
        }
    }

    @Test
    void aReadWhoseWaitHasThrownGivesItsBytesBack() {
        Operation<Long> tooLong = toClient.readFully(Buf.of(new byte[5]));
        toServer.write(Buf.of(new byte[] {1, 2, 3})).await();
        catchUp();
        assertFails(ErrorClass.TIMED_OUT, () -> tooLong.await(Duration.ofMillis(1)), "takes nothing");
        toServer.write(Buf.of(new byte[] {4, 5, 6})).await();
        byte[] got = new byte[6];
        toClient.readFully(Buf.of(got)).await();
        assertThat(got).containsExactly(1, 2, 3, 4, 5, 6);
        server.close();
        assertFails(ErrorClass.CANCELLED, tooLong::await, "closed");
    }

    @Test
    void aReceiveThatACallbackWaitsForOutlastsATimeLimit() {
        Operation<Received> receive = server.receive(word(0), TAG);
        CompletableFuture<Received> future = receive.future();
        assertFails(ErrorClass.TIMED_OUT, () -> receive.await(Duration.ofMillis(1)), "goes on");
        toServer.send(word(1), TAG);
        assertThat(future.join().byteSize()).isEqualTo(Long.BYTES);
    }

    @Test
    void aWorkerSleepsUntilAMessageOrAWake() {
        for (Threading threading : EnumSet.complementOf(EnumSet.of(Threading.DEFERRED_CALLBACKS))) {
            reconnect(Threading.PROGRESS_THREAD, threading);
            AtomicInteger events = new AtomicInteger();
            server.onActiveMessage(1, _ -> events.incrementAndGet());
            Executor later = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
            while (server.awaitWork(Duration.ofMillis(20))) {
                assertThat(events).hasValue(0);
            }
            later.execute(server::wake);
            assertThat(server.awaitWork()).isTrue();
            later.execute(() -> toServer.sendActive(Buf.EMPTY, 1, Buf.EMPTY));
            while (events.get() == 0) {
                server.awaitWork();
            }
        }
    }

    /** There are far more of them than carriers, so they would hang if a wait held on to its carrier. */
    @Test
    void manyThreadsShareAWorker() throws Exception {
        for (Threading threading : List.of(Threading.MULTIPLE, Threading.PROGRESS_THREAD)) {
            reconnect(threading, threading);
            converse(Thread.ofVirtual().factory(), 1000, 3);
            converse(Thread.ofPlatform().daemon().factory(), 4, 300);
        }
    }

    private void converse(ThreadFactory factory, int pairs, int rounds) throws Exception {
        List<Callable<long[]>> tasks = new ArrayList<>();
        for (int tag = 0; tag < pairs; tag++) {
            tasks.add(counter(server, toClient, tag, rounds, false));
            tasks.add(counter(client, toServer, tag, rounds, true));
        }
        try (ExecutorService threads = Executors.newThreadPerTaskExecutor(factory)) {
            for (Future<long[]> result : threads.invokeAll(tasks)) {
                assertThat(result.get()).containsExactly(2L * rounds);
            }
        }
    }

    /** Passes a number back and forth, and each side adds one. */
    private static Callable<long[]> counter(Worker worker, Endpoint peer, int tag, int rounds, boolean begins) {
        return () -> {
            long[] number = {0};
            for (int turn = begins ? 0 : 1; turn < 2 * rounds + (begins ? 0 : 1); turn++) {
                if (turn % 2 == 0) {
                    number[0]++;
                    peer.sendSynchronous(Buf.of(number), tag).await();
                } else {
                    worker.receive(Buf.of(number), tag).await();
                }
            }
            return number;
        };
    }

    @Test
    void anEventLoopLearnsOfATimeLimitHoweverShortItsWaitsAre() {
        for (Threading threading : Threading.values()) {
            String[] settings = {"tls", transport, "handshake_timeout", "100ms"};
            Worker caller = workers.make(threading, settings);
            byte[] deaf = workers.make(Threading.SINGLE, settings).address();

            Operation<Void> slept = caller.connect(deaf).connected();
            while (!slept.isDone()) {
                caller.awaitWork();
            }
            Operation<Void> polled = caller.connect(deaf).connected();
            while (!polled.isDone()) {
                caller.awaitWork(Duration.ZERO);
            }

            for (Operation<Void> connected : List.of(slept, polled)) {
                assertThatThrownBy(connected::await).hasMessageContaining("handshake_timeout=100ms");
            }
        }
    }

    /** A worker that has sent a mebibyte reads its links in the next send. */
    @Test
    void anEventLoopLearnsOfAMessageThatASendHasTakenIn() {
        reconnect(Threading.PROGRESS_THREAD, Threading.SINGLE);
        assertThat(server.awaitWork()).isTrue();
        Operation<Received> receive = server.receive(word(0), TAG);
        toServer.send(word(1), TAG).await();
        Buf large = Buf.of(new byte[2 << 20]);
        while (!receive.isDone()) {
            toClient.send(large, TAG);
        }
        assertThat(server.awaitWork(Duration.ZERO)).isTrue();
    }
}
