package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClosingTest extends Connected {
    private static final Buf LARGE = Buf.of(new byte[1_000_000]);

    @Test
    void anOrderlyCloseLetsSendsEndAndIsNoFailure() {
        AtomicInteger failures = new AtomicInteger();
        toClient.onFailure(_ -> failures.incrementAndGet());
        Operation<Void> send = toServer.send(LARGE, TAG);
        Operation<Void> closed = toServer.shutdown();
        assertFails(ErrorClass.CANCELLED, toServer.send(word(1), TAG)::await, "has been closed");
        assertThat(closed.test()).isFalse();
        assertThat(server.receive(Buf.of(new byte[1_000_000]), TAG).await().byteSize())
                .isEqualTo(1_000_000);
        List.of(send, closed).forEach(Operation::await);
        toClient.closed().future().join();
        assertThat(failures).hasValue(0);
        assertFails(ErrorClass.PEER_FAILED, toClient.send(word(1), TAG)::await, "has closed the endpoint");
    }

    @Test
    void anOrderlyCloseThatNobodyLetsEndHasATimeLimit() {
        reconnect(Threading.PROGRESS_THREAD, Threading.PROGRESS_THREAD, "peer_timeout", "3s");
        Operation<Void> send = toServer.send(LARGE, TAG);
        toServer.close();
        assertFails(ErrorClass.TIMED_OUT, send::await, "peer_timeout=3s");
    }

    @Test
    void aForcedCloseEndsEveryOperationOnBothSidesOnce() {
        reconnect(Threading.SINGLE, Threading.SINGLE);
        List<Operation<?>> here = startAllKinds(toServer, server);
        List<Operation<?>> there = startAllKinds(toClient, client);
        List<WeftException> errors = new ArrayList<>();
        Stream.concat(here.stream(), there.stream())
                .forEach(operation -> operation.whenDone((_, error) -> errors.add(error)));
        List<WeftException> reported = new ArrayList<>();
        toServer.onFailure(reported::add);
        toClient.onFailure(reported::add);

        toServer.abort();
        here.forEach(operation -> assertFails(ErrorClass.CANCELLED, operation::await, "has been closed"));
        Workers.pollUntil(toClient.closed()::isDone, client, server);
        there.forEach(operation -> assertFails(ErrorClass.PEER_FAILED, operation::await, "has closed its connection"));
        assertThat(server.tryProbe(0, Worker.ANY_MASK))
                .as("a message that can never be had")
                .isEmpty();
        workers.close();
        assertThat(errors).hasSize(here.size() + there.size()).doesNotContainNull();
        assertThat(reported).hasSize(1);
    }

    private static List<Operation<?>> startAllKinds(Endpoint endpoint, Worker other) {
        RemoteMemory remote = endpoint.remoteMemory(
                other.register(MemorySegment.ofArray(new long[1])).key());
        return List.of(
                endpoint.send(LARGE, TAG),
                endpoint.sendSynchronous(word(1), TAG),
                endpoint.read(word(0)),
                remote.get(word(0), 0),
                endpoint.flush(),
                endpoint.closed());
    }

    @Test
    void closingAWorkerWakesItsWaitersAndDeliversWhatItHasSent() throws Exception {
        for (Threading threading : List.of(Threading.MULTIPLE, Threading.PROGRESS_THREAD)) {
            reconnect(threading, Threading.PROGRESS_THREAD);
            List<FutureTask<Object>> waiters = new ArrayList<>();
            for (Operation<?> operation :
                    List.of(client.receive(word(0), 1), client.receive(word(0), 2, 0xF), client.claim(3, -1))) {
                waiters.add(new FutureTask<>(operation::await));
                Thread.ofPlatform().daemon().start(waiters.getLast());
            }
            toServer.send(Buf.of(new byte[100_000]), TAG).await();
            client.close();
            waiters.forEach(
                    waiter -> assertThatThrownBy(waiter::get).hasMessageContaining("the worker has been closed"));
            toClient.closed().await();
            assertThat(server.receive(Buf.of(new byte[100_000]), TAG).await().byteSize())
                    .isEqualTo(100_000);
            assertFails(ErrorClass.STATE, () -> client.receive(word(0), TAG), "closed");
            assertThat(client.awaitWork()).isFalse();
        }
    }

    @Test
    void aCallbackMayCloseItsWorker() {
        for (Threading threading : EnumSet.complementOf(EnumSet.of(Threading.DEFERRED_CALLBACKS))) {
            reconnect(Threading.PROGRESS_THREAD, threading);
            toClient.onFailure(_ -> server.close());
            Operation<Received> receive = server.receive(word(0), TAG);
            toServer.abort();
            assertFails(ErrorClass.CANCELLED, receive::await, "the worker has been closed");
        }
    }

    @Test
    void theCallbacksOfWhatACallbackCancelsByClosingItsWorkerStillRun() {
        reconnect(Threading.PROGRESS_THREAD, Threading.SINGLE);
        Operation<Received> receive = server.receive(word(0), TAG);
        CompletableFuture<Received> future = receive.future();
        toClient.connected().whenDone((_, _) -> server.close());
        assertFails(ErrorClass.CANCELLED, receive::await, "the worker has been closed");
        assertThat(future).isCancelled();
    }

    /** Each sends enough to take a lane of the server's inbox, where there is one, and leaves it to the next. */
    @Test
    void endpointsThatComeAndGoKeepTheirOrder() {
        for (int round = 0; round < 20; round++) {
            Endpoint endpoint = client.connect(server.address());
            for (int i = 0; i < 400; i++) {
                endpoint.send(word(i), round);
            }
            endpoint.close();
        }
        long[] got = new long[1];
        for (int i = 0; i < 20 * 400; i++) {
            server.receive(Buf.of(got), i / 400).await();
            assertThat(got[0]).isEqualTo(i % 400);
        }
    }

    @Test
    void aWorkerKeepsNothingOfAnEndpointThatHasEnded() throws InterruptedException {
        List<WeakReference<Endpoint>> ends = talkAndClose();
        while (!ends.stream().allMatch(end -> end.refersTo(null))) {
            System.gc();
            Thread.sleep(20);
        }
        catchUp();
    }

    private List<WeakReference<Endpoint>> talkAndClose() {
        Endpoint endpoint = client.connect(server.address());
        endpoint.send(LARGE, TAG);
        Endpoint other =
                server.receive(Buf.of(new byte[1_000_000]), TAG).await().source();
        endpoint.close();
        other.closed().await();
        return List.of(new WeakReference<>(endpoint), new WeakReference<>(other));
    }
}
