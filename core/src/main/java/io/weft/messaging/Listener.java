package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.transport.socket.SocketAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A socket address at which a worker accepts clients, through every open connection manager that supports the address. */
public final class Listener implements AutoCloseable {
    private static final int MOST_TRIES = 16;

    private final WorkerCore core;
    private final Consumer<ConnectionRequest> handler;
    private final List<ConnectionManager.Port> ports = new ArrayList<>();
    private final InetSocketAddress address;
    final boolean requiresKey;

    Listener(
            WorkerCore core,
            List<ConnectionManager> managers,
            InetSocketAddress wanted,
            SharedKey key,
            Consumer<ConnectionRequest> handler) {
        this.core = core;
        this.handler = handler;
        this.requiresKey = !key.equals(SharedKey.NONE);
        for (int tries = 1; ports.isEmpty(); tries++) {
            try {
                listen(managers, wanted, key);
            } catch (IOException e) {
                // The port that one manager has chosen may be in use with another.
                boolean unlucky = wanted.getPort() == 0 && !ports.isEmpty() && tries < MOST_TRIES;
                ports.forEach(ConnectionManager.Port::close);
                ports.clear();
                if (!unlucky) {
                    throw new WeftException(ErrorClass.ADDRESS, String.valueOf(e.getMessage()), e);
                }
            }
        }
        this.address = ports.getFirst().address();
        ports.forEach(port -> core.listeners.put(port, this));
        core.isolation = null;
    }

    private void listen(List<ConnectionManager> managers, InetSocketAddress wanted, SharedKey key) throws IOException {
        List<String> reasons = new ArrayList<>();
        for (ConnectionManager manager : managers) {
            try {
                ports.add(manager.listen(
                        ports.isEmpty() ? wanted : ports.getFirst().address(), key.secret));
            } catch (NoDeviceException e) {
                reasons.add(manager.name() + " does not serve it (" + e.getMessage() + ")");
            }
        }
        if (ports.isEmpty()) {
            throw new IOException(
                    "cannot listen on " + SocketAddresses.text(wanted) + ": " + String.join("; ", reasons));
        }
    }

    /** Returns the address, with the port that was chosen if 0 was asked for. */
    public InetSocketAddress address() {
        return address;
    }

    /** Frees the address, and refuses the clients that still wait for a decision. Accepted endpoints stay open. */
    @Override
    public void close() {
        core.progress.run(this::stop);
    }

    void stop() {
        for (ConnectionManager.Port port : ports) {
            core.listeners.remove(port);
            port.close();
        }
        ports.clear();
        for (Connection connection : List.copyOf(core.unadmitted)) {
            if (connection.wireup instanceof ServerWireup answering && answering.isAt(this)) {
                answering.reject("the listener has closed");
            }
        }
    }

    void ask(ConnectionRequest request) {
        core.callBack(() -> request.handle(handler));
    }
}
