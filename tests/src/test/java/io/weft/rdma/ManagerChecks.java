package io.weft.rdma;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.library.OtherProcess;
import io.weft.library.Workers;
import io.weft.memory.Buf;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.SharedKey;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import io.weft.testing.Data;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Listeners and their clients, with rdmacm. */
class ManagerChecks extends Guest {
    private static final String[] ONLY_RDMACM = {"tls", "rc", "sockaddr_tls_priority", "rdmacm"};
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(ADDRESS, 0);

    private final BlockingQueue<ConnectionRequest> requests = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @CsvSource({
        "10.8.0.1, rdmacm, rc, rc",
        "fd08::1, rdmacm, rc, rc",
        "10.8.0.1, *, ib, rc",
        "127.0.0.1, *, rc, rc",
        "10.8.0.1, tcp, rc, rc",
        "10.8.0.1, rdmacm, all, local"
    })
    void aClientReachesAListenerAndMovesToTheBestTransport(
            String host, String managers, String allowed, String transport) {
        assertThat(Founding.clientAndServer(
                        Map.of("tls", allowed, "sockaddr_tls_priority", managers), InetAddress.ofLiteral(host)))
                .isEqualTo(transport);
    }

    /** When the last datagram of a client's wireup is lost, its first message arrives before it. */
    @Test
    void clientsConnectThoughDatagramsOfTheWireupAreLost() {
        Listener listener = workers.make(ONLY_RDMACM).listen(ANY_PORT, ConnectionRequest::accept);
        Worker lossy = workers.make("tls", "rc", "sockaddr_tls_priority", "rdmacm", "ud_faults_percent", "20");
        for (int client = 0; client < 16; client++) {
            lossy.connect(listener.address()).connected().await();
        }
    }

    @Test
    void theListenerSeesTheClientAndMayRefuseIt() throws InterruptedException {
        Worker worker = workers.make(ONLY_RDMACM);
        Listener listener = workers.make(ONLY_RDMACM)
                .listen(new InetSocketAddress(InetAddress.ofLiteral("0.0.0.0"), 0), requests::add);
        Endpoint endpoint =
                worker.connect(new InetSocketAddress(ADDRESS, listener.address().getPort()), Data.bytes(1, 4096));
        ConnectionRequest request = requests.take();
        assertThat(request.clientAddress().getAddress()).isEqualTo(ADDRESS);
        assertThat(request.privateData()).isEqualTo(Data.bytes(1, 4096));
        request.reject("not today");
        assertFails(ErrorClass.REJECTED, endpoint.connected()::await, "not today");
    }

    @Test
    void aWrongKeyAPortInUseAClosedListenerAndLoopbackAreNamed() {
        Worker worker = workers.make(ONLY_RDMACM);
        Listener listener = workers.make(ONLY_RDMACM).listen(ANY_PORT, SharedKey.of(Data.bytes(1, 16)), requests::add);
        assertFails(ErrorClass.UNREACHABLE, worker.connect(listener.address()).connected()::await, "keys differ");
        assertThat(requests).isEmpty();
        assertFails(ErrorClass.ADDRESS, () -> worker.listen(listener.address(), requests::add), "in use");
        listener.close();
        assertFails(
                ErrorClass.UNREACHABLE,
                worker.connect(listener.address()).connected()::await,
                "cannot be reached over rdmacm");
        assertFails(
                ErrorClass.ADDRESS,
                () -> worker.listen(Workers.ANY_PORT, requests::add),
                "loopback is on no RDMA device");
    }

    @Test
    void aClientTurnsToTcpIfTheServerHasNoRdmacmAndOutlivesTheTimeLimitOfThat() {
        Listener listener =
                workers.make("tls", "rc", "rdmacm_library", "libnone.so").listen(ANY_PORT, ConnectionRequest::accept);
        Endpoint endpoint =
                workers.make("tls", "rc", "handshake_timeout", "18s").connect(listener.address());
        endpoint.connected().await();
        assertFails(ErrorClass.TIMED_OUT, () -> endpoint.closed().await(Duration.ofSeconds(4)), "has not ended");
        assertThat(endpoint.transport()).isEqualTo("rc");
    }

    @Test
    void aDeadPeerIsAnErrorCompletionAndTheServerGoesOn() throws InterruptedException {
        Listener listener = workers.make("peer_timeout", "60s").listen(Workers.ANY_PORT, requests::add);
        try (Command.Running process =
                OtherProcess.start("rc", "receive", listener.address().getPort())) {
            Endpoint endpoint = requests.take().accept();
            // An endpoint is connected before its queue pairs are, and until then only the time limit notices a death.
            endpoint.sendSynchronous(Buf.EMPTY, 0).await();
            process.handle().destroyForcibly();
            process.finish();
            assertFails(
                    ErrorClass.PEER_FAILED,
                    endpoint.sendSynchronous(Buf.EMPTY, 1)::await,
                    "rxe0:1 reports: transport retry counter exceeded");
        }
        Endpoint next = workers.make("tls", "rc").connect(listener.address());
        requests.take().accept();
        next.connected().await();
    }
}
