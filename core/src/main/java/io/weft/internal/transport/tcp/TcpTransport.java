package io.weft.internal.transport.tcp;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Tls;
import io.weft.messaging.ConnectionRequest;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;

/** Reaches any peer that a TCP connection reaches. Two peers share one connection, made on first use. */
public final class TcpTransport implements Transport, ConnectionManager {
    public static final String NAME = "tcp";

    /** With this many connections, trying to read each is cheaper than asking which has data. */
    private static final int MOST_READ_WITHOUT_SELECTOR = 2;

    private final TransportContext context;
    private final Interfaces interfaces;
    private final Reactor reactor;
    private final Connector connector;
    private final TcpPort ownPort;
    private final Selector selector;
    private final TcpAsyncWork asyncWork;
    private final DaemonThread thread;
    private final List<Connection> connections = new ArrayList<>();
    private int readWork;

    @SuppressWarnings("UnnecessaryLambda") // A method reference would be allocated on every poll.
    private final Consumer<SelectionKey> reader = key -> readWork += read((Connection) key.attachment());

    private record Connection(TcpLink link, FrameSink sink) {}

    public TcpTransport(TransportContext context) throws IOException {
        this.context = context;
        this.interfaces = Interfaces.choose(context.settings());
        this.reactor = new Reactor(context.log());
        try {
            this.ownPort = new TcpPort(context, reactor, interfaces.binding(), credentials(context.secret(), false));
            this.selector = Selector.open();
        } catch (IOException e) {
            reactor.close();
            throw e;
        }
        this.connector = new Connector(context, reactor);
        this.asyncWork = new TcpAsyncWork(context, reactor, connector, ownPort);
        this.thread = DaemonThread.start("tcp", asyncWork);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String transport() {
        return NAME;
    }

    @Override
    public String reach() {
        return "any address of this machine";
    }

    @Override
    public String device() {
        return interfaces.toString();
    }

    @Override
    public byte[] address() {
        return interfaces.encode(ownPort.address().getPort());
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        return connector.connect(peer, Interfaces.candidates(address), credentials(secret, true));
    }

    @Override
    public Link connect(long peer, InetSocketAddress address, Secret key) {
        return connector.connect(peer, List.of(address), credentials(key, true));
    }

    @Override
    public Port listen(InetSocketAddress address, Secret key) throws IOException {
        return new TcpPort(context, reactor, address, credentials(key, false));
    }

    private Credentials credentials(Secret secret, boolean client) {
        return new Credentials(
                secret, context.settings().get(Setting.ENCRYPT) ? () -> Tls.engineOf(secret, client) : null);
    }

    /** Returns a manager whose connections are encrypted by the given engines, whatever the settings say. */
    public ConnectionManager encryptedBy(Supplier<SSLEngine> engines) {
        return new ConnectionManager() {
            @Override
            public String name() {
                return NAME;
            }

            @Override
            public String transport() {
                return NAME;
            }

            @Override
            public String reach() {
                return TcpTransport.this.reach();
            }

            @Override
            public Port listen(InetSocketAddress address, Secret key) throws IOException {
                return new TcpPort(context, reactor, address, new Credentials(key, engines));
            }

            @Override
            public Link connect(long peer, InetSocketAddress address, Secret key) {
                return connector.connect(peer, List.of(address), new Credentials(key, engines));
            }
        };
    }

    /** Gives up an established link without closing it, for another worker's transport to {@link #takeOver}. */
    public void release(Link link) {
        stopReading((TcpLink) link);
        connector.release((TcpLink) link);
    }

    /** Returns the link that takes the place of a released one. */
    public Link takeOver(Link released) throws IOException {
        TcpLink link = connector.takeOver((TcpLink) released);
        startReading(new Connection(link, context.sinks().apply(link.peer())));
        return link;
    }

    /** Closes a released link that no transport has taken over. It needs no lock. */
    public void discard(Link released) {
        reactor.close(((TcpLink) released).channel());
    }

    @Override
    public void disconnect(long peer) {
        TcpLink link = connector.find(peer);
        if (link != null && !link.isFinishing()) {
            stopReading(link);
            asyncWork.disconnect(link);
        }
    }

    @Override
    public void abandon(long peer) {
        TcpLink link = connector.find(peer);
        if (link != null) {
            asyncWork.drop(link);
        }
    }

    @Override
    public int poll() {
        reactor.coalescer.onPoll();
        Connector.Event event = connector.nextEvent();
        if (event != null) {
            adopt(event);
            return 1;
        }
        if (connections.size() > MOST_READ_WITHOUT_SELECTOR) {
            return readReady();
        }
        int work = 0;
        for (int i = connections.size() - 1; i >= 0; i--) {
            work += read(connections.get(i));
        }
        return work;
    }

    private void adopt(Connector.Event event) {
        if (event.link().isFinishing()) {
            return;
        }
        FrameSink sink = context.sinks().apply(event.link().peer());
        switch (event) {
            case Connector.Failed failed -> sink.onFailure(failed.reason());
            case Connector.Established(TcpLink link, TcpPort port, InetSocketAddress remote) -> {
                Connection connection = new Connection(link, sink);
                startReading(connection);
                if (port != null) {
                    sink.onConnectionRequest(
                            new ConnectionRequest(NAME, link, port.equals(ownPort) ? null : port, remote));
                }
                if (link.hasUnread() && !link.isFinishing()) {
                    int _ = read(connection);
                }
            }
        }
    }

    /** A socket in a selector makes each packet cost more, so the first few stay out of it. */
    private void startReading(Connection connection) {
        connections.add(connection);
        if (connections.size() == MOST_READ_WITHOUT_SELECTOR + 1) {
            List.copyOf(connections).forEach(this::select);
        } else if (connections.size() > MOST_READ_WITHOUT_SELECTOR) {
            select(connection);
        }
    }

    private void select(Connection connection) {
        try {
            connection.link.channel().register(selector, SelectionKey.OP_READ, connection);
        } catch (IOException | CancelledKeyException e) {
            fail(connection, "was lost: " + e.getMessage());
        }
    }

    private void stopReading(TcpLink link) {
        if (connections.removeIf(connection -> connection.link.equals(link))) {
            SelectionKey key = link.channel().keyFor(selector);
            if (key != null) {
                key.cancel();
            }
        }
    }

    private int readReady() {
        try {
            readWork = 0;
            selector.selectNow(reader);
            return readWork;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int read(Connection connection) {
        try {
            return connection.link.receive(connection.sink);
        } catch (IOException e) {
            fail(connection, e instanceof EOFException ? "has closed its connection" : "was lost: " + e.getMessage());
            return 1;
        }
    }

    private void fail(Connection connection, String reason) {
        stopReading(connection.link);
        asyncWork.drop(connection.link);
        connection.sink.onFailure(reason);
    }

    @Override
    public List<Thread> threads() {
        return List.of(thread);
    }

    @Override
    public void arm() {
        asyncWork.arm();
    }

    /** It reads first, which also frees the descriptors of the selector's cancelled keys. */
    @Override
    public void audit() {
        readReady();
        long now = System.nanoTime();
        for (Connection connection : List.copyOf(connections)) {
            long timeout = context.silenceTimeoutNanos(connection.link.peer());
            // After a pause of this side, what the peer has sent meanwhile may still lie in the socket.
            if (connection.link.silenceNanos(now) > timeout
                    && read(connection) == 0
                    && connection.link.silenceNanos(now) > timeout) {
                fail(connection, context.silenceReason());
            }
        }
    }

    /** Returns at once. The async thread flushes and closes the connections, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        reactor.close(selector);
        asyncWork.finish();
        if (!connector.links().isEmpty()) {
            thread.delayExit();
        }
    }
}
