package io.weft.cli.perf;

import io.weft.WeftException;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Messaging;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Takes one client, and answers its batches. */
public final class Server implements AutoCloseable {
    private final Messaging messaging = Messaging.init();
    private final Worker worker = messaging.newWorker(Threading.SINGLE);
    private final Listener listener;
    private @Nullable Session session;
    private volatile boolean waiting = true;

    private record Session(TestParameters parameters, Endpoint client) {}

    public Server(InetSocketAddress address) {
        this.listener = worker.listen(address, this::onRequest);
    }

    private void onRequest(ConnectionRequest request) {
        if (session != null) {
            request.reject("it has a client already");
            return;
        }
        try {
            session = new Session(TestParameters.decode(request.privateData()), request.accept());
        } catch (WeftException e) {
            request.reject(String.valueOf(e.getMessage()));
        }
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    /** Makes {@link #serve} return if it has no client yet. Any thread may call this. */
    public void stopWaiting() {
        waiting = false;
        worker.wake();
    }

    public void serve() {
        while (session == null && waiting) {
            worker.awaitWork();
        }
        if (session instanceof Session(TestParameters parameters, Endpoint client)) {
            try {
                TestPeer side = new TestPeer(parameters, worker, client);
                for (long count = side.receiveCount(); count > 0; count = side.receiveCount()) {
                    answer(side, count, parameters.kind().pattern == TestKind.TrafficPattern.PING_PONG);
                }
            } catch (WeftException e) {
                throw TestPeer.explain(client, e);
            } finally {
                // A client in this process waits for that, whatever has gone wrong here.
                worker.close();
            }
        }
    }

    private static void answer(TestPeer side, long count, boolean replies) {
        for (long i = 0; i < count; i++) {
            side.awaitPeer();
            if (replies) {
                side.start().await();
            }
        }
        side.sendCount(count);
    }

    @Override
    public void close() {
        messaging.close();
    }
}
