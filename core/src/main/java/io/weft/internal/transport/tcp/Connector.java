package io.weft.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes connections, on the background thread. That thread alone changes which exist, so two ranks that call each other
 * at once need no lock to end up with one: the call of the lower identity wins.
 */
final class Connector {
    private static final long PAUSE_AFTER_ERROR_NANOS = 100_000_000;

    /** What the rank has to learn about a link. */
    sealed interface Event {
        TcpLink link();
    }

    /** The link has its socket. The port is null if this side called. */
    record Established(TcpLink link, @Nullable TcpPort port, InetSocketAddress remote) implements Event {}

    record Failed(TcpLink link, String reason) implements Event {}

    private final TransportContext host;
    private final Reactor reactor;
    private final Map<Long, TcpLink> links = new ConcurrentHashMap<>();
    private final Queue<Event> events = new ConcurrentLinkedQueue<>();

    /** Connections whose caller has yet to prove itself, oldest first. */
    private final SequencedSet<Handshake> answered = new LinkedHashSet<>();

    /** Links that this side has called, and that wait for their socket. The call's time limit holds for them. */
    private final Map<TcpLink, Handshake> calls = new HashMap<>();

    private final Set<InetAddress> proven = new HashSet<>();
    private boolean warned;

    Connector(TransportContext host, Reactor reactor) {
        this.host = host;
        this.reactor = reactor;
    }

    /** Any thread may call this, and the next three methods. */
    TcpLink call(long peer, List<InetSocketAddress> addresses, Secret secret) {
        TcpLink link = linkTo(peer);
        // The other ranks of a host are mostly reached as the first was.
        reactor.submit(() -> dial(new ConnectAttempts(
                link,
                addresses.stream()
                        .sorted(Comparator.comparing(address -> !proven.contains(address.getAddress())))
                        .toList(),
                secret)));
        return link;
    }

    @Nullable
    Event nextEvent() {
        return events.poll();
    }

    @Nullable
    TcpLink find(long peer) {
        return links.get(peer);
    }

    Collection<TcpLink> links() {
        return links.values();
    }

    private TcpLink linkTo(long peer) {
        return links.computeIfAbsent(peer, id -> new TcpLink(id, reactor));
    }

    void accept(TcpPort port) {
        try {
            for (SocketChannel channel = port.channel().accept();
                    channel != null;
                    channel = port.channel().accept()) {
                // The oldest makes way, so that idle strangers cannot lock out a caller who is quick.
                if (!answered.isEmpty() && answered.size() >= host.settings().get(Setting.MAX_PENDING_CONNECTIONS)) {
                    fail(answered.getFirst(), "too many connections are being made at once");
                }
                Handshake handshake = new Handshake(host, channel, port);
                answered.add(handshake);
                begin(handshake, null);
                warned = false;
            }
        } catch (IOException e) {
            if (!warned) {
                host.log().notice("accept", "cannot accept a connection: " + ErrorHints.on(e));
            }
            warned = true;
            LockSupport.parkNanos(PAUSE_AFTER_ERROR_NANOS);
        }
    }

    private void dial(ConnectAttempts attempts) {
        if (attempts.link.key() != null) {
            return;
        }
        try {
            Handshake handshake = new Handshake(host, SocketChannel.open(), attempts);
            calls.put(attempts.link, handshake);
            begin(handshake, attempts.current());
        } catch (IOException e) {
            fail(attempts.link, ErrorHints.on(e));
        }
    }

    private void begin(Handshake handshake, @Nullable InetSocketAddress address) {
        SocketChannel channel = handshake.channel();
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            boolean connected = address == null || channel.connect(address);
            reactor.register(channel, connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, handshake);
            if (connected) {
                handshake.greet();
            }
        } catch (IOException e) {
            fail(handshake, e.getMessage());
        } catch (UnsupportedAddressTypeException e) {
            fail(handshake, "this JVM has no IPv6");
        }
    }

    void advance(SelectionKey key, Handshake handshake) {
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
        InetSocketAddress remote = (InetSocketAddress) handshake.channel().getRemoteAddress();
        long peer = claim.from();
        boolean accepted = claim.verdict() == Handshake.Verdict.ACCEPT;
        if (claim.verdict() == Handshake.Verdict.CALL) {
            TcpLink known = links.get(peer);
            accepted =
                    known == null || (known.key() == null && !(calls.containsKey(known) && host.selfFor(peer) < peer));
            handshake.sendClaim(accepted ? Handshake.Verdict.ACCEPT : Handshake.Verdict.CROSSED, peer);
        }
        answered.remove(handshake);
        if (handshake.calling() != null && !host.policy().hasTransientPeers()) {
            proven.add(remote.getAddress());
        }
        if (!accepted) {
            reactor.close(handshake.channel());
            return;
        }
        TcpLink link = linkTo(peer);
        Handshake own = calls.remove(link);
        if (own != null && !own.equals(handshake)) {
            reactor.close(own.channel());
        }
        key.attach(link);
        link.establish(key);
        publish(new Established(link, handshake.port(), remote));
    }

    void expire() {
        String reason = "the handshake took longer than " + host.settings().assignment(Setting.HANDSHAKE_TIMEOUT);
        while (!answered.isEmpty() && answered.getFirst().isOverdue()) {
            fail(answered.getFirst(), reason);
        }
        for (Handshake call : List.copyOf(calls.values())) {
            ConnectAttempts attempts = requireNonNull(call.calling());
            if (call.isOverdue()) {
                fail(call, reason);
            } else if (attempts.tryPassingOver(call.silentNanos())) {
                reactor.close(call.channel());
                dial(attempts);
            }
        }
    }

    private void fail(Handshake handshake, @Nullable String reason) {
        answered.remove(handshake);
        reactor.close(handshake.channel());
        ConnectAttempts attempts = handshake.calling();
        if (attempts == null) {
            host.drops().record("a connection: " + reason);
        } else if (attempts.link.key() == null) {
            if (attempts.giveUp(reason) && !handshake.isOverdue()) {
                dial(attempts);
            } else {
                fail(attempts.link, attempts.reasons());
            }
        }
    }

    private void fail(TcpLink link, @Nullable String reason) {
        close(link);
        publish(new Failed(link, "cannot be reached over tcp: " + reason));
    }

    private void publish(Event event) {
        events.add(event);
        host.doorbell().ring();
    }

    void close(TcpLink link) {
        Handshake call = calls.remove(link);
        if (call != null) {
            reactor.close(call.channel());
        }
        links.remove(link.peer(), link);
        if (link.key() != null) {
            reactor.close(link.channel());
        }
    }

    void close() {
        answered.forEach(handshake -> reactor.close(handshake.channel()));
    }
}
