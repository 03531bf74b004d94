package io.weft.transport.tcp;

import io.weft.transport.Host;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The background thread of the TCP transport. It alone changes which connections exist, so two ranks that call each
 * other at once need no lock to end up with one: the call of the lower identity wins.
 */
final class Watcher implements Runnable {
    /** Connections whose other side has yet to prove itself. Past this, the oldest is dropped. */
    static final int MOST_HANDSHAKES = 2048;

    private static final long TICK_MILLIS = 1000;

    /** Tells the rank that a link has its socket, or with a reason that it never will. */
    record Event(TcpLink link, @Nullable String failure) {}

    private final Host host;
    private final ServerSocketChannel listener;
    private final Selector selector = Selector.open();
    private final Map<Long, TcpLink> links = new ConcurrentHashMap<>();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Event> events = new ConcurrentLinkedQueue<>();
    private final Set<Handshake> handshakes = new LinkedHashSet<>();

    /** Links that this side has called, and that wait for their socket. The call's time limit holds for them. */
    private final Map<TcpLink, Handshake> calls = new HashMap<>();

    private volatile boolean muted;
    private boolean finishing;

    Watcher(Host host, ServerSocketChannel listener) throws IOException {
        this.host = host;
        this.listener = listener;
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    TcpLink call(long peer, InetSocketAddress address) {
        TcpLink link = linkTo(peer);
        submit(() -> dial(link, address));
        return link;
    }

    @Nullable
    Event nextEvent() {
        return events.poll();
    }

    /** Has arriving data ring the doorbell again. A link rings once, so that a busy rank is left alone. */
    void arm() {
        if (muted) {
            muted = false;
            selector.wakeup();
        }
    }

    void drop(TcpLink link) {
        submit(() -> close(link));
    }

    /** Makes the thread write what is left, wait until each peer has closed its side, and end. */
    void finish() {
        submit(() -> {
            finishing = true;
            closeQuietly(listener);
            links.values().forEach(TcpLink::finish);
            arm();
        });
    }

    boolean hasLinks() {
        return !links.isEmpty();
    }

    void setInterest(SelectionKey key, int operation, boolean wanted) {
        try {
            if (wanted) {
                key.interestOpsOr(operation);
                selector.wakeup();
            } else {
                key.interestOpsAnd(~operation);
            }
        } catch (CancelledKeyException e) {
            host.log().debug("a connection closed while it was in use");
        }
    }

    private void submit(Runnable task) {
        tasks.add(task);
        selector.wakeup();
    }

    private TcpLink linkTo(long peer) {
        return links.computeIfAbsent(peer, id -> new TcpLink(id, this));
    }

    @Override
    public void run() {
        List<SelectionKey> silenced = new ArrayList<>();
        try (selector) {
            while (!finishing || hasLinks()) {
                selector.select(key -> onReady(key, silenced), TICK_MILLIS);
                for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                    task.run();
                }
                while (!muted && !silenced.isEmpty()) {
                    setInterest(silenced.removeLast(), SelectionKey.OP_READ, true);
                }
                expire();
            }
            handshakes.forEach(handshake -> closeQuietly(handshake.channel()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void onReady(SelectionKey key, List<SelectionKey> silenced) {
        if (!key.isValid()) {
            return;
        }
        if (key.attachment() instanceof Handshake handshake) {
            advance(key, handshake);
        } else if (key.attachment() instanceof TcpLink link) {
            link.flush();
            if (key.isReadable()) {
                onReadable(key, link, silenced);
            }
        } else {
            accept();
        }
    }

    private void onReadable(SelectionKey key, TcpLink link, List<SelectionKey> silenced) {
        if (!finishing) {
            setInterest(key, SelectionKey.OP_READ, false);
            silenced.add(key);
            muted = true;
            host.doorbell().ring();
        } else if (link.discardInput()) {
            // Closing any sooner could answer a late frame with a reset, which throws away output still under way.
            close(link);
        }
    }

    private void accept() {
        try {
            for (SocketChannel channel = listener.accept(); channel != null; channel = listener.accept()) {
                if (handshakes.size() >= MOST_HANDSHAKES) {
                    fail(handshakes.iterator().next(), "too many connections are being made at once");
                }
                begin(new Handshake(host, channel, null), null);
            }
        } catch (IOException e) {
            host.log().warn("cannot accept a connection: " + e.getMessage());
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
        }
    }

    private void dial(TcpLink link, InetSocketAddress address) {
        if (link.key() != null) {
            return;
        }
        try {
            Handshake handshake = new Handshake(host, SocketChannel.open(), link);
            calls.put(link, handshake);
            begin(handshake, address);
        } catch (IOException e) {
            fail(link, e.getMessage());
        }
    }

    private void begin(Handshake handshake, @Nullable InetSocketAddress address) {
        handshakes.add(handshake);
        SocketChannel channel = handshake.channel();
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            boolean connected = address == null || channel.connect(address);
            channel.register(selector, connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, handshake);
            if (connected) {
                handshake.greet();
            }
        } catch (IOException e) {
            fail(handshake, e.getMessage());
        }
    }

    private void advance(SelectionKey key, Handshake handshake) {
        try {
            if (!key.isConnectable()) {
                Handshake.Claim claim = handshake.advance();
                if (claim != null) {
                    conclude(key, handshake, claim);
                }
            } else if (handshake.channel().finishConnect()) {
                key.interestOps(SelectionKey.OP_READ);
                handshake.greet();
            }
        } catch (IOException e) {
            fail(handshake, e.getMessage());
        }
    }

    private void conclude(SelectionKey key, Handshake handshake, Handshake.Claim claim) throws IOException {
        TcpLink link = linkTo(claim.from());
        boolean accepted = claim.verdict() == Handshake.Verdict.ACCEPT;
        if (claim.verdict() == Handshake.Verdict.CALL) {
            accepted = link.key() == null && !(calls.containsKey(link) && host.id() < link.peer());
            handshake.sendClaim(accepted ? Handshake.Verdict.ACCEPT : Handshake.Verdict.CROSSED, link.peer());
        }
        handshakes.remove(handshake);
        if (!accepted) {
            closeQuietly(handshake.channel());
            return;
        }
        calls.remove(link);
        key.attach(link);
        link.establish(key);
        if (finishing) {
            link.finish();
        }
        publish(new Event(link, null));
    }

    private void expire() {
        while (!handshakes.isEmpty() && handshakes.iterator().next().isOverdue()) {
            fail(handshakes.iterator().next(), "the handshake took too long");
        }
        if (!calls.isEmpty()) {
            for (Map.Entry<TcpLink, Handshake> call : List.copyOf(calls.entrySet())) {
                if (call.getValue().isOverdue()) {
                    fail(call.getKey(), "it never called back");
                }
            }
        }
    }

    private void fail(Handshake handshake, @Nullable String reason) {
        handshakes.remove(handshake);
        closeQuietly(handshake.channel());
        TcpLink link = handshake.calling();
        if (link == null) {
            host.drops().record("a connection: " + reason);
        } else if (link.key() == null) {
            fail(link, reason);
        }
    }

    private void fail(TcpLink link, @Nullable String reason) {
        close(link);
        publish(new Event(link, "cannot be reached over tcp: " + reason));
    }

    private void publish(Event event) {
        events.add(event);
        host.doorbell().ring();
    }

    private void close(TcpLink link) {
        calls.remove(link);
        links.remove(link.peer(), link);
        if (link.key() != null) {
            closeQuietly(link.channel());
        }
    }

    private void closeQuietly(Closeable channel) {
        try {
            channel.close();
        } catch (IOException e) {
            host.log().debug("closing a socket failed: " + e.getMessage());
        }
    }
}
