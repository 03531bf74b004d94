package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Operation;
import io.weft.messaging.SharedKey;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ConnectionTest {
    private static final byte[] NO_DATA = {};

    @AutoClose
    private final Workers workers = new Workers();

    private final BlockingQueue<ConnectionRequest> requests = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp", "ud"})
    void aWorkersAddressIsEnoughToConnectAndToBeAnswered(String transport) {
        Worker client = workers.make("tls", transport);
        Worker server = workers.make("tls", transport);
        server.onConnect(endpoint -> endpoint.send(Buf.of(new int[] {42}), 1));
        Endpoint endpoint = client.connect(server.address());
        int[] got = new int[1];
        assertThat(client.receive(Buf.of(got), 1).await().source()).isSameAs(endpoint);
        assertThat(got).containsExactly(42);
        assertThat(endpoint.transport()).isEqualTo(transport);
    }

    @Test
    void aWorkerReachesItself() {
        Worker worker = workers.make(Threading.SINGLE);
        worker.connect(worker.address()).send(Buf.of(new byte[3]), 1).await();
        assertThat(worker.receive(Buf.of(new byte[3]), 1).await().byteSize()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "ud"})
    void anAddressWithAnotherSecretOrOfAClosedWorkerLeadsNowhere(String transport) {
        Worker client = workers.make("tls", transport, "handshake_timeout", "1s", "peer_timeout", "1s");
        Worker server = workers.make("tls", transport);
        AtomicInteger connects = new AtomicInteger();
        server.onConnect(_ -> connects.incrementAndGet());
        byte[] address = server.address();
        byte[] forged = address.clone();
        forged[20]++;
        assertThatThrownBy(client.connect(forged).send(Buf.EMPTY, 1)::await).isInstanceOf(WeftException.class);
        server.close();
        assertThatThrownBy(client.connect(address).connected()::await).hasMessageContaining(server.toString());
        assertThat(connects).hasValue(0);
    }

    @Test
    void bytesThatAreNoAddressOrOfAnotherWireVersionAreNamed() {
        Worker worker = workers.make();
        assertFails(ErrorClass.ADDRESS, () -> worker.connect(new byte[100]), "no worker's address");
        assertFails(ErrorClass.ADDRESS, () -> worker.connect(Arrays.copyOf(worker.address(), 60)), "cut short");
        assertFails(
                ErrorClass.ADDRESS,
                () -> worker.connect(
                        ByteBuffer.wrap(worker.address()).putInt(4, 99).array()),
                "wire version 99");
        assertFails(
                ErrorClass.ADDRESS,
                () -> worker.connect(InetSocketAddress.createUnresolved("nowhere.invalid", 1)),
                "host is unknown");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void aListenerSeesTheClientsAddressAndDataAndMayDecideLater(String host) throws InterruptedException {
        Worker server = workers.make();
        Listener listener = server.listen(new InetSocketAddress(InetAddress.ofLiteral(host), 0), requests::add);
        Endpoint endpoint = workers.make("log_level", "warn").connect(listener.address(), Data.bytes(1, 4096));
        Operation<Void> send = endpoint.send(Buf.EMPTY, 1);
        ConnectionRequest request = requests.take();
        assertThat(request.clientAddress().getAddress()).isEqualTo(InetAddress.ofLiteral(host));
        assertThat(request.privateData()).isEqualTo(Data.bytes(1, 4096));
        assertThat(send.test()).isFalse();
        Endpoint accepted = request.accept();
        assertThat(server.receive(Buf.EMPTY, 1).await().source()).isSameAs(accepted);
        assertThat(accepted.socketAddress()).contains(request.clientAddress());
        assertThat(endpoint.transport()).as("between two contexts").isEqualTo("shm");
        assertFails(ErrorClass.STATE, request::accept, "already");
        assertFails(ErrorClass.COUNT, () -> server.connect(listener.address(), new byte[4097]), "limit is 4096");
    }

    @Test
    void aRefusedClientLearnsWhy() throws InterruptedException {
        Worker worker = workers.make("log_level", "error");
        Listener picky = worker.listen(Workers.ANY_PORT, request -> request.reject("not today"));
        assertFails(ErrorClass.REJECTED, worker.connect(picky.address()).send(Buf.EMPTY, 1)::await, "not today");
        Listener faulty = worker.listen(Workers.ANY_PORT, _ -> {
            throw new IllegalStateException();
        });
        assertFails(ErrorClass.REJECTED, worker.connect(faulty.address()).connected()::await, "its handler failed");
        Listener leaving = worker.listen(Workers.ANY_PORT, requests::add);
        Endpoint waiting = worker.connect(leaving.address());
        ConnectionRequest late = requests.take();
        leaving.close();
        assertFails(ErrorClass.REJECTED, waiting.connected()::await, "the listener has closed");
        assertFails(ErrorClass.REJECTED, late.accept().connected()::await, "the listener has closed");
        assertFails(ErrorClass.UNREACHABLE, worker.connect(leaving.address()).connected()::await, "refused");
    }

    @Test
    void withNoCommonTransportTheErrorGivesEachReason() {
        Listener listener = workers.make("tls", "shm").listen(Workers.ANY_PORT, ConnectionRequest::accept);
        assertFails(
                ErrorClass.REJECTED,
                workers.make("tls", "tcp").connect(listener.address()).connected()::await,
                "shm fails (it has no shm)",
                "tcp is excluded by tls=shm");
    }

    @Test
    void aListenerWithAKeySeesOnlyClientsThatHoldIt() throws InterruptedException {
        Worker worker = workers.make();
        Listener listener = worker.listen(Workers.ANY_PORT, SharedKey.of(Data.bytes(1, 16)), requests::add);
        assertFails(ErrorClass.UNREACHABLE, worker.connect(listener.address()).connected()::await, "keys differ");
        assertFails(
                ErrorClass.UNREACHABLE,
                worker.connect(listener.address(), NO_DATA, SharedKey.of(Data.bytes(2, 16)))
                        .connected()::await,
                "keys differ");
        assertThat(requests).isEmpty();
        Endpoint endpoint = worker.connect(listener.address(), NO_DATA, SharedKey.of(Data.bytes(1, 16)));
        requests.take().accept();
        endpoint.connected().await();
        assertFails(ErrorClass.ARGUMENT, () -> SharedKey.of(new byte[15]), "at least 16");
    }

    /** UCX's example crashed here when one of two connection managers had not opened. */
    @Test
    void anAbsentConnectionManagerIsSkippedAndWithNoneTheErrorSaysWhy() {
        Worker worker = workers.make("sockaddr_tls_priority", "rdmacm,tcp");
        assertThat(worker.describe()).anyMatch(line -> line.startsWith("connection manager rdmacm is absent"));
        Workers.connect(worker, worker).toServer().connected().await();
        Worker without = workers.make("sockaddr_tls_priority", "rdmacm");
        assertFails(
                ErrorClass.UNREACHABLE,
                () -> without.listen(Workers.ANY_PORT, requests::add),
                "sockaddr_tls_priority=rdmacm",
                "rdmacm is absent (");
        assertFails(ErrorClass.UNREACHABLE, without.connect(Workers.ANY_PORT).connected()::await, "rdmacm is absent (");
    }

    /** UCX issue 8585. */
    @Test
    void aPortCanBeListenedOnAgainAtOnceButNotTwice() {
        Worker client = workers.make("tls", "tcp");
        InetSocketAddress address = Workers.ANY_PORT;
        for (int round = 0; round < 20; round++) {
            Worker server = workers.make("tls", "tcp");
            Listener listener = server.listen(address, ConnectionRequest::accept);
            address = listener.address();
            client.connect(address).connected().await();
            assertFails(
                    ErrorClass.ADDRESS,
                    () -> client.listen(listener.address(), requests::add),
                    ":" + address.getPort(),
                    "in use");
            if (round % 2 == 0) {
                listener.close();
            } else {
                server.close();
            }
        }
    }

    @Test
    void clientsPastThePendingLimitAreRefusedAtOnce() throws InterruptedException {
        Worker client = workers.make();
        Listener listener = workers.make("max_pending_connections", "1").listen(Workers.ANY_PORT, requests::add);
        client.connect(listener.address());
        ConnectionRequest first = requests.take();
        assertFails(
                ErrorClass.REJECTED,
                client.connect(listener.address()).connected()::await,
                "max_pending_connections=1");
        first.accept();
        client.connect(listener.address());
        requests.take().accept().connected().await();
    }

    @Test
    void aHandshakeHasATimeLimitOnBothSides() throws IOException {
        Worker hasty = workers.make("handshake_timeout", "300ms");
        Listener undecided = workers.make().listen(Workers.ANY_PORT, requests::add);
        assertThatThrownBy(hasty.connect(undecided.address()).connected()::await)
                .hasMessageContaining("handshake_timeout=300ms");
        Listener listener = hasty.listen(Workers.ANY_PORT, requests::add);
        try (Socket silent =
                new Socket(listener.address().getAddress(), listener.address().getPort())) {
            assertThat(silent.getInputStream().readAllBytes())
                    .as("a greeting, and then the end")
                    .hasSize(24);
        }
    }

    @Test
    void aClientThatLeavesBeforeItIsAcceptedGivesAnEndpointThatFails() throws InterruptedException {
        Listener listener = workers.make().listen(Workers.ANY_PORT, requests::add);
        Endpoint endpoint = workers.make().connect(listener.address());
        ConnectionRequest request = requests.take();
        endpoint.abort();
        assertThatThrownBy(request.accept().connected()::await).hasMessageContaining("has closed its connection");
    }

    /** The client has left the socket by then, so an answer that went there would be lost. */
    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "ud"})
    void messagesThatOvertakeTheEndOfTheHandshakeAreAnswered(String transport) {
        Worker server = workers.make(Threading.SINGLE, "tls", transport);
        Worker client = workers.make(Threading.SINGLE, "tls", transport);
        Endpoint toServer =
                client.connect(server.listen(Workers.ANY_PORT, requests::add).address());
        Buf large = Buf.of(new byte[1_000_000]);
        List<Operation<?>> operations = List.of(
                server.receive(Buf.EMPTY, 1), server.receive(Buf.of(new byte[1_000_000]), 2),
                toServer.sendSynchronous(Buf.EMPTY, 1), toServer.send(large, 2));
        Workers.pollUntil(() -> !requests.isEmpty(), client, server);
        requests.remove().accept();
        toServer.connected().await();
        client.progress();
        Workers.pollUntil(() -> operations.stream().allMatch(Operation::isDone), client, server);
        operations.forEach(Operation::await);
        assertThat(toServer.transport()).isEqualTo(transport);
    }
}
