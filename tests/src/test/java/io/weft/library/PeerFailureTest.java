package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Message;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server is in this JVM, and its client is a process that comes to grief. */
@EnabledOnOs(OS.LINUX)
@Timeout(90)
@Tag("extended")
class PeerFailureTest {
    @AutoClose
    private final Workers workers = new Workers();

    private final BlockingQueue<Endpoint> clients = new LinkedBlockingQueue<>();

    private int listen(Worker server) {
        return server.listen(Workers.ANY_PORT, request -> clients.add(request.accept()))
                .address()
                .getPort();
    }

    /** UCX issue 10874. */
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ud"})
    void aReceiveEndsWithAnErrorIfThePeerDiesInTheMiddleOfItsMessage(String transport) {
        Worker server = workers.make(Threading.SINGLE, "peer_timeout", "5s");
        try (Arena arena = Arena.ofConfined();
                Command.Running client = OtherProcess.start(transport, "large", listen(server))) {
            MemorySegment buffer = arena.allocate(OtherProcess.LARGE_BYTES);
            Operation<Received> receive = server.receive(Buf.of(buffer), OtherProcess.LARGE);
            while (buffer.get(ValueLayout.JAVA_BYTE, 0) == 0) {
                server.awaitWork();
            }
            client.handle().destroyForcibly();
            assertFails(ErrorClass.PEER_FAILED, receive::await, "the peer at 127.0.0.1:");
            assertThat(clients.remove().transport()).isEqualTo(transport);
        }
    }

    /** UCX issue 10370. There are more victims than lanes, and any may die while it holds a ring. */
    @Test
    void aServerOutlivesSharedMemoryClientsThatAreKilledWhileTheySend() throws InterruptedException {
        Worker server = workers.make();
        Semaphore messages = new Semaphore(0);
        server.onActiveMessage(OtherProcess.ECHO, _ -> messages.release());
        int port = listen(server);
        for (int round = 0; round < 6; round++) {
            messages.drainPermits();
            try (Command.Running client = OtherProcess.start("all", "chatter", port)) {
                Endpoint endpoint = clients.take();
                CompletableFuture<WeftException> failure = new CompletableFuture<>();
                endpoint.onFailure(failure::complete);
                messages.acquire(round % 2 == 0 ? 1 : 2000);
                client.handle().destroyForcibly();
                assertThat(failure.join()).hasMessageContaining("its process has ended");
                assertThat(endpoint.transport()).isEqualTo("shm");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ud"})
    void aPeerThatComputesIsAliveAndOneThatIsSilentIsNot(String transport) throws InterruptedException {
        try (Command.Running client =
                OtherProcess.start(transport, "idle", listen(workers.make("peer_timeout", "4s")))) {
            Endpoint endpoint = clients.take();
            assertFails(ErrorClass.TIMED_OUT, () -> endpoint.closed().await(Duration.ofSeconds(7)), "has not ended");
            Command.of("/bin/sh", "-c", "kill -STOP " + client.handle().pid())
                    .run()
                    .succeeded();
            assertFails(ErrorClass.PEER_FAILED, endpoint.closed()::await, "silent for longer than peer_timeout=4s");
        }
    }

    @Test
    void sharedMemoryClientsThatAreStoppedInTheMiddleOfAWriteBlockNoOther() throws IOException {
        Worker server = workers.make("tls", "shm");
        int port = listen(server);
        Endpoint other = workers.make("tls", "shm").connect(server.address());
        long[] got = new long[1];
        try (Command.Running first = OtherProcess.start("shm", "freeze", port)) {
            assertThat(first.nextLine()).isEqualTo("stopped");
            try (Command.Running second = OtherProcess.start("shm", "freeze", port)) {
                assertThat(second.nextLine()).isEqualTo("stopped");
                for (long round = 0; round < 50; round++) {
                    other.send(Buf.of(new byte[20_000]), 9);
                    assertThat(server.receive(Buf.of(new byte[20_000]), 9)
                                    .await()
                                    .byteSize())
                            .isEqualTo(20_000);
                }
                for (Command.Running client : List.of(first, second)) {
                    server.receive(Buf.of(got), OtherProcess.LARGE).await();
                    assertThat(got).as("from process " + client.handle().pid()).containsExactly(1);
                }
                for (Command.Running client : List.of(first, second)) {
                    Command.shell("kill -CONT " + client.handle().pid()).run().succeeded();
                    for (long expected = 2; expected <= 3; expected++) {
                        server.receive(Buf.of(got), OtherProcess.LARGE).await();
                        assertThat(got).containsExactly(expected);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void everyWaitOfAClientEndsWhenItsOnlyServerHasDied(String transport) throws IOException {
        Worker client = workers.make("tls", transport);
        Operation<Received> postedBefore = client.receive(Buf.EMPTY, 1);
        CompletableFuture<Message> claim = client.claim(2).future();
        try (Command.Running server = OtherProcess.start(transport, "serve")) {
            int port = Integer.parseInt(server.nextLine());
            client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                    .connected()
                    .await();
        }
        assertFails(ErrorClass.PEER_FAILED, postedBefore::await, "the peer at", "the worker has no other endpoint");
        assertThat(claim.handle((_, error) -> error).join()).hasMessageContaining("no other endpoint");
        assertFails(ErrorClass.PEER_FAILED, client.receive(Buf.EMPTY, 3)::await, "no other endpoint");
    }

    @Test
    void aClientThatConnectsAgainKeepsItsReceives() {
        Worker client = workers.make();
        Worker server = workers.make();
        Listener listener = server.listen(Workers.ANY_PORT, request -> clients.add(request.accept()));
        CompletableFuture<Received> receive =
                client.receive(Buf.of(new long[1]), 1).future();
        Endpoint first = client.connect(listener.address());
        first.onFailure(_ -> client.connect(listener.address()));
        first.connected().await();
        Workers.pollUntil(() -> !clients.isEmpty());
        clients.remove().abort();
        Workers.pollUntil(() -> !clients.isEmpty());
        clients.remove().send(Buf.of(new long[1]), 1);
        assertThat(receive.join().byteSize()).isEqualTo(Long.BYTES);
    }

    @Test
    void aTimeLimitShorterThanTheKeepaliveDoesNotFailAHealthyPeer() {
        String[] settings = {"tls", "tcp", "peer_timeout", "100ms"};
        Endpoint idle =
                Workers.connect(workers.make(settings), workers.make(settings)).toServer();
        assertFails(ErrorClass.TIMED_OUT, () -> idle.closed().await(Duration.ofSeconds(1)), "has not ended");
    }
}
