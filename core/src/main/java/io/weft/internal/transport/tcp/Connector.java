package io.weft.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.ErrorHints;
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
 * Makes and accepts connections on the async thread. Only that thread changes the set of connections, so two ranks that
 * connect to each other at once need no lock to end up with one: the lower identity's connection wins.
 */
final class Connector {
    private static final long PAUSE_AFTER_ERROR_NANOS = 100_000_000;

    /** What the rank has to learn about a link. */
    sealed interface Event {
        TcpLink link();
    }

    /** The link has its socket. The port is null if this side is the client. */
    record Established(TcpLink link, @Nullable TcpPort port, InetSocketAddress remote) implements Event {}

    record Failed(TcpLink link, String reason) implements Event {}

    private final TransportContext context;
    private final Reactor reactor;
    private final Map<Long, TcpLink> links = new ConcurrentHashMap<>();
    private final Queue<Event> events = new ConcurrentLinkedQueue<>();

    /** Accepted connections whose client has not yet proved the secret, oldest first. */
    private final SequencedSet<Handshake> incoming = new LinkedHashSet<>();

    /** Links that this side is connecting, and that have no socket yet. The handshake timeout applies to them. */
    private final Map<TcpLink, Handshake> outgoing = new HashMap<>();

    private final Set<InetAddress> workingAddresses = new HashSet<>();
    private boolean warned;

    Connector(TransportContext context, Reactor reactor) {
        this.context = context;
        this.reactor = reactor;
    }

    /** Any thread may call this, and the next three methods. */
    TcpLink connect(long peer, List<InetSocketAddress> addresses, Credentials credentials) {
        TcpLink link = linkTo(peer);
        // An address that reached one rank of a host is likely to reach the others, so it is tried first.
        reactor.submit(() -> startAttempt(new ConnectAttempts(
                link,
                addresses.stream()
                        .sorted(Comparator.comparing(address -> !workingAddresses.contains(address.getAddress())))
                        .toList(),
                credentials)));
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

    /** Forgets an established link and leaves its socket open. Any thread may call this, and the next method. */
    void release(TcpLink link) {
        links.remove(link.peer(), link);
        link.release();
        reactor.submit(requireNonNull(link.key())::cancel);
    }

    /** Goes on with a connection that another transport has released. */
    TcpLink takeOver(TcpLink released) throws IOException {
        TcpLink link = new TcpLink(released, reactor);
        if (links.putIfAbsent(link.peer(), link) != null) {
            throw new IOException("its number is in use");
        }
        link.establish(reactor.register(released.channel(), SelectionKey.OP_READ, link), released.tls());
        reactor.wake();
        return link;
    }

    private TcpLink linkTo(long peer) {
        return links.computeIfAbsent(peer, id -> new TcpLink(id, reactor));
    }

    void accept(TcpPort port) {
        try {
            for (SocketChannel channel = port.channel().accept();
                    channel != null;
                    channel = port.channel().accept()) {
                // Dropping the oldest keeps idle connections from locking out a real client.
                if (!incoming.isEmpty() && incoming.size() >= context.settings().get(Setting.MAX_PENDING_CONNECTIONS)) {
                    fail(incoming.getFirst(), "too many connections are being made at once");
                }
                Handshake handshake = new Handshake(context, channel, port);
                incoming.add(handshake);
                begin(handshake, null);
                warned = false;
            }
        } catch (IOException e) {
            if (!warned) {
                context.log().notice("accept", "cannot accept a connection: " + ErrorHints.on(e));
            }
            warned = true;
            LockSupport.parkNanos(PAUSE_AFTER_ERROR_NANOS);
        }
    }

    private void startAttempt(ConnectAttempts attempts) {
        if (attempts.link.key() != null) {
            return;
        }
        try {
            Handshake handshake = new Handshake(context, SocketChannel.open(), attempts);
            outgoing.put(attempts.link, handshake);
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
                boolean writing = claim == null && handshake.hasUnsent();
                key.interestOps(SelectionKey.OP_READ | (writing ? SelectionKey.OP_WRITE : 0));
                if (claim != null) {
                    conclude(key, handshake, claim);
                }
            } else if (handshake.channel().finishConnect()) {
                key.interestOps(SelectionKey.OP_READ);
                handshake.greet();
            }
        } catch (IOException e) {
            if (handshake.wasHeldUp()) {
                reactor.close(handshake.channel());
                startAttempt(requireNonNull(handshake.attempts()).renewed());
            } else {
                fail(handshake, e.getMessage());
            }
        }
    }

    private void conclude(SelectionKey key, Handshake handshake, Handshake.Claim claim) throws IOException {
        InetSocketAddress remote = (InetSocketAddress) handshake.channel().getRemoteAddress();
        long peer = claim.from();
        boolean accepted = claim.verdict() == Handshake.Verdict.ACCEPT;
        if (claim.verdict() == Handshake.Verdict.CONNECT) {
            TcpLink known = links.get(peer);
            accepted = known == null
                    || (known.key() == null && !(outgoing.containsKey(known) && context.selfFor(peer) < peer));
            handshake.sendClaim(accepted ? Handshake.Verdict.ACCEPT : Handshake.Verdict.CROSSED, peer);
        }
        incoming.remove(handshake);
        if (handshake.attempts() != null && !context.policy().hasTransientPeers()) {
            workingAddresses.add(remote.getAddress());
        }
        if (!accepted) {
            reactor.close(handshake.channel());
            return;
        }
        TcpLink link = linkTo(peer);
        Handshake own = outgoing.remove(link);
        if (own != null && !own.equals(handshake)) {
            reactor.close(own.channel());
        }
        key.attach(link);
        link.establish(key, handshake.tls());
        publish(new Established(link, handshake.port(), remote));
    }

    void expire() {
        String reason = "the handshake took longer than " + context.settings().assignment(Setting.HANDSHAKE_TIMEOUT);
        while (!incoming.isEmpty() && incoming.getFirst().isOverdue()) {
            fail(incoming.getFirst(), reason);
        }
        for (Handshake handshake : List.copyOf(outgoing.values())) {
            ConnectAttempts attempts = requireNonNull(handshake.attempts());
            if (handshake.isOverdue()) {
                fail(handshake, reason);
            } else if (attempts.tryNextAddress(handshake.silentNanos())) {
                reactor.close(handshake.channel());
                startAttempt(attempts);
            }
        }
    }

    private void fail(Handshake handshake, @Nullable String reason) {
        incoming.remove(handshake);
        reactor.close(handshake.channel());
        ConnectAttempts attempts = handshake.attempts();
        if (attempts == null) {
            context.drops().record("a connection: " + reason);
        } else if (attempts.link.key() == null) {
            if (attempts.dropAddress(reason) && !handshake.isOverdue()) {
                startAttempt(attempts);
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
        context.doorbell().ring();
    }

    void close(TcpLink link) {
        Handshake handshake = outgoing.remove(link);
        if (handshake != null) {
            reactor.close(handshake.channel());
        }
        links.remove(link.peer(), link);
        if (link.key() != null) {
            reactor.close(link.channel());
        }
    }

    void close() {
        incoming.forEach(handshake -> reactor.close(handshake.channel()));
    }
}
