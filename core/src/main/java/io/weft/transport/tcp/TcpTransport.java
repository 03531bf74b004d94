package io.weft.transport.tcp;

import io.weft.base.Encoding;
import io.weft.base.settings.Setting;
import io.weft.transport.FrameSink;
import io.weft.transport.Host;
import io.weft.transport.Link;
import io.weft.transport.Transport;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reaches any peer that a TCP connection reaches. Two peers share one connection, made on first use. */
public final class TcpTransport implements Transport {
    public static final String NAME = "tcp";

    /** With this many connections, trying to read each is cheaper than asking which has data. */
    private static final int MOST_READ_BLINDLY = 2;

    private final Host host;
    private final InetSocketAddress address;
    private final Selector selector;
    private final Watcher watcher;
    private final Thread thread;
    private final List<Connection> connections = new ArrayList<>();

    @SuppressWarnings("UnnecessaryLambda") // A method reference would be allocated on every poll.
    private final Consumer<SelectionKey> reader = key -> read((Connection) key.attachment());

    private record Connection(TcpLink link, FrameSink sink) {}

    public TcpTransport(Host host) throws IOException {
        this.host = host;
        InetAddress own = host.settings().get(Setting.TCP_ADDRESS);
        ServerSocketChannel listener = ServerSocketChannel.open();
        try {
            listener.bind(new InetSocketAddress(own, 0), Watcher.MOST_HANDSHAKES);
            this.address = new InetSocketAddress(own, listener.socket().getLocalPort());
            this.watcher = new Watcher(host, listener);
            this.selector = Selector.open();
        } catch (IOException | UnsupportedAddressTypeException e) {
            listener.close();
            throw new IOException("cannot listen on " + own.getHostAddress() + ": " + e.getMessage(), e);
        }
        this.thread = Thread.ofPlatform().name("weft-tcp").daemon().start(watcher);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public byte[] address() {
        return Encoding.of(out -> {
            Encoding.writeField(out, address.getAddress().getAddress());
            out.writeShort(address.getPort());
        });
    }

    @Override
    public Link connect(long peer, byte[] encoded) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded));
        InetAddress machine = InetAddress.getByAddress(Encoding.readField(in));
        return watcher.call(peer, new InetSocketAddress(machine, in.readUnsignedShort()));
    }

    @Override
    public int poll() {
        Watcher.Event event = watcher.nextEvent();
        if (event != null) {
            adopt(event);
            return 1;
        }
        if (connections.size() > MOST_READ_BLINDLY) {
            return readReady();
        }
        int work = 0;
        for (int i = connections.size() - 1; i >= 0; i--) {
            work += read(connections.get(i));
        }
        return work;
    }

    private void adopt(Watcher.Event event) {
        Connection connection =
                new Connection(event.link(), host.sinks().apply(event.link().peer()));
        String failure = event.failure();
        if (failure != null) {
            connection.sink.onFailure(failure);
            return;
        }
        connections.add(connection);
        if (connections.size() > MOST_READ_BLINDLY) {
            List.copyOf(connections).forEach(this::select);
        }
    }

    /** A socket in a selector makes each packet dearer, so the first few stay out of it. */
    private void select(Connection connection) {
        try {
            connection.link.channel().register(selector, SelectionKey.OP_READ, connection);
        } catch (IOException | CancelledKeyException e) {
            fail(connection, e);
        }
    }

    private int readReady() {
        try {
            return selector.selectNow(reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int read(Connection connection) {
        try {
            return connection.link.receive(connection.sink);
        } catch (IOException e) {
            fail(connection, e);
            return 1;
        }
    }

    private void fail(Connection connection, Exception cause) {
        connections.remove(connection);
        SelectionKey key = connection.link.channel().keyFor(selector);
        if (key != null) {
            key.cancel();
        }
        watcher.drop(connection.link);
        connection.sink.onFailure(
                cause instanceof EOFException ? "has closed its connection" : "was lost: " + cause.getMessage());
    }

    @Override
    public void arm() {
        watcher.arm();
    }

    /** A selector holds on to the descriptor of a cancelled key until it is next used. */
    @Override
    public void audit() {
        readReady();
    }

    /** Returns at once. The watcher sees the connections out, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        try {
            selector.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            watcher.finish();
        }
        if (watcher.hasLinks()) {
            Linger.untilEnded(thread);
        }
    }
}
