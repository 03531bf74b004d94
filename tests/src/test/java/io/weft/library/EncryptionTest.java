package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.SharedKey;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import io.weft.testing.Data;
import io.weft.testing.Relay;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EncryptionTest {
    private static final String MARK = "attack at dawn. ";
    private static final byte[] NO_DATA = {};
    private static final SharedKey KEY = SharedKey.of(Data.bytes(1, 16));

    /** Both trust one certificate, for 127.0.0.1, and the first also holds its key. */
    private static SSLContext certified;

    private static SSLContext anonymous;

    @AutoClose
    private final Workers workers = new Workers();

    private final BlockingQueue<ConnectionRequest> requests = new LinkedBlockingQueue<>();

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        Command.of(
                        System.getProperty("java.home") + "/bin/keytool",
                        ("-J" + Command.QUICK_START + " -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1"
                                        + " -keystore store -storepass password")
                                .split(" "))
                .in(folder)
                .run()
                .succeeded();
        KeyStore store = KeyStore.getInstance(folder.resolve("store").toFile(), "password".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "password".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        certified = SSLContext.getInstance("TLS");
        certified.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        anonymous = SSLContext.getInstance("TLS");
        anonymous.init(null, trust.getTrustManagers(), null);
    }

    private static InetSocketAddress named(String host, InetSocketAddress address) throws Exception {
        return new InetSocketAddress(
                InetAddress.getByAddress(host, address.getAddress().getAddress()), address.getPort());
    }

    private static InetSocketAddress numeric(InetSocketAddress address) throws Exception {
        return named("127.0.0.1", address);
    }

    /** The plain case shows that the relay would see a leak. */
    @ParameterizedTest
    @ValueSource(strings = {"plain", "key", "context"})
    void theWireShowsNeitherMessagesNorPrivateData(String way) throws Exception {
        String[] settings = {"tls", "tcp", "encrypt", way.equals("key") ? "on" : "off"};
        Worker server = workers.make(settings);
        Worker client = workers.make(settings);
        Listener listener = way.equals("context")
                ? server.listen(Workers.ANY_PORT, certified, requests::add)
                : server.listen(Workers.ANY_PORT, KEY, requests::add);
        try (Relay relay = new Relay(listener.address().getPort())) {
            byte[] greeting = "private data".getBytes(US_ASCII);
            Endpoint toServer = way.equals("context")
                    ? client.connect(numeric(relay.address()), greeting, anonymous)
                    : client.connect(relay.address(), greeting, KEY);
            ConnectionRequest request = requests.take();
            assertThat(request.privateData()).isEqualTo(greeting);
            assertThat(request.tlsSession().isEmpty()).isEqualTo(way.equals("plain"));
            Endpoint toClient = request.accept();
            for (int repeats : new int[] {1, 1024, 4097, 100_000}) {
                byte[] sent = MARK.repeat(repeats).getBytes(US_ASCII);
                byte[] back = new byte[sent.length];
                byte[] there = new byte[sent.length];
                var _ = toServer.send(Buf.of(sent), 0);
                var _ = toClient.send(Buf.of(sent), 0);
                server.receive(Buf.of(there), 0).await();
                client.receive(Buf.of(back), 0).await();
                Data.assertSame(repeats, there, sent);
                Data.assertSame(repeats, back, sent);
            }
            assertThat(relay.bytesSeen()).isGreaterThan(3_200_000);
            assertThat(relay.hasSeen(MARK)).isEqualTo(way.equals("plain"));
            assertThat(relay.hasSeen("private data")).isEqualTo(way.equals("plain"));
            toServer.close();
            toClient.closed().await();
        }
    }

    @Test
    void aChangedBitFailsTheConnection() throws Exception {
        Worker server = workers.make("tls", "tcp");
        Listener listener = server.listen(Workers.ANY_PORT, certified, requests::add);
        try (Relay relay = new Relay(listener.address().getPort())) {
            Endpoint toServer = workers.make().connect(numeric(relay.address()), NO_DATA, anonymous);
            Operation<Received> receive = requests.take().accept().receive(Buf.of(new byte[4000]), 0);
            toServer.connected().await();
            relay.corrupt();
            var _ = toServer.send(Buf.of(new byte[4000]), 0);
            assertFails(ErrorClass.PEER_FAILED, receive::await, "was lost");
        }
    }

    @Test
    void aClientChecksTheCertificateAndTheNameInIt() throws Exception {
        InetSocketAddress address = workers.make()
                .listen(Workers.ANY_PORT, certified, requests::add)
                .address();
        Worker client = workers.make();
        Endpoint misnamed = client.connect(named("other.invalid", address), NO_DATA, anonymous);
        assertFails(ErrorClass.UNREACHABLE, misnamed.connected()::await, "TLS handshake", "other.invalid");
        Endpoint distrustful = client.connect(numeric(address), NO_DATA, SSLContext.getDefault());
        assertFails(ErrorClass.UNREACHABLE, distrustful.connected()::await, "TLS handshake");
        assertFails(ErrorClass.UNREACHABLE, client.connect(address).connected()::await, "the other side uses TLS");
        SSLContext blank = SSLContext.getInstance("TLS");
        assertFails(ErrorClass.ARGUMENT, () -> client.connect(address, NO_DATA, blank), "not initialized");
        assertThat(requests).isEmpty();
    }

    @Test
    void aListenerMayRequireCertificates() throws Exception {
        SSLParameters parameters = new SSLParameters();
        parameters.setNeedClientAuth(true);
        InetSocketAddress address = numeric(workers.make()
                .listen(Workers.ANY_PORT, certified, parameters, requests::add)
                .address());
        Worker client = workers.make();
        assertFails(
                ErrorClass.UNREACHABLE,
                client.connect(address, NO_DATA, anonymous).connected()::await,
                "tcp");
        assertThat(requests).isEmpty();
        var _ = client.connect(address, NO_DATA, certified);
        assertThat(requests.take().tlsSession().orElseThrow().getPeerPrincipal().getName())
                .isEqualTo("CN=test");
    }

    @Test
    void aConnectionMovesOnlyToWhereItIsNotOverheard() throws Exception {
        for (String transport : new String[] {"shm", "ud"}) {
            Listener listener =
                    workers.make("tls", transport).listen(Workers.ANY_PORT, certified, ConnectionRequest::accept);
            Endpoint endpoint = workers.make("tls", transport).connect(numeric(listener.address()), NO_DATA, anonymous);
            if (transport.equals("ud")) {
                assertFails(ErrorClass.REJECTED, endpoint.connected()::await, "no transport reaches", "not encrypted");
            } else {
                endpoint.connected().await();
                assertThat(endpoint.transport()).isEqualTo(transport);
            }
        }
    }

    @Test
    void anEncryptedClientCanBeAcceptedOnAnotherWorker() throws Exception {
        Listener listener = workers.make().listen(Workers.ANY_PORT, certified, requests::add);
        Endpoint toServer = workers.make("tls", "tcp").connect(numeric(listener.address()), NO_DATA, anonymous);
        var _ = toServer.send(Connected.word(5), 0);
        long[] word = new long[1];
        requests.take().accept(workers.make()).receive(Buf.of(word), 0).await();
        assertThat(word).containsExactly(5);
    }

    @Test
    void theSettingNeedsAKeyAndBothSides() {
        Worker server = workers.make("tls", "tcp", "encrypt", "on");
        Worker client = workers.make("tls", "tcp", "encrypt", "on");
        assertFails(ErrorClass.ARGUMENT, () -> server.listen(Workers.ANY_PORT, requests::add), "needs a SharedKey");
        InetSocketAddress address =
                server.listen(Workers.ANY_PORT, KEY, requests::add).address();
        assertFails(ErrorClass.ARGUMENT, () -> client.connect(address), "needs a SharedKey");
        Endpoint wrongKey = client.connect(address, NO_DATA, SharedKey.of(Data.bytes(2, 16)));
        assertFails(ErrorClass.UNREACHABLE, wrongKey.connected()::await, "does not hold the secret");
        client.connect(server.address()).connected().await();
        Endpoint plain = workers.make("tls", "tcp").connect(server.address());
        assertFails(ErrorClass.UNREACHABLE, plain.connected()::await, "it has encrypt=on");
    }
}
