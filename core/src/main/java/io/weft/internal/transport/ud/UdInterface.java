package io.weft.internal.transport.ud;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.LongSupplier;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** All the UD endpoints on one port. Call it with its lock held. */
public final class UdInterface {
    private static final int DATAGRAMS_PER_POLL = 64;
    private static final int REMEMBERED_PEERS = 2048;
    private static final long LONGEST_SLEEP_NANOS = 10_000_000_000L;

    private final TransportContext context;
    private final DatagramPort port;
    private final FaultInjector faults;
    private final LongSupplier clock;
    private final Runnable wakeAsyncThread;
    private final ByteBuffer incoming = Datagram.newBuffer();
    private final ByteBuffer outgoing = Datagram.newBuffer();
    private final Map<Long, UdEndpoint> endpoints = new HashMap<>();
    private final Set<UdEndpoint> timed = new LinkedHashSet<>();
    private final SequencedSet<UdEndpoint> ready = new LinkedHashSet<>();

    /** The latest peers whose endpoints are closed, so that a late copy of a first datagram starts no new one. */
    private final SequencedSet<Long> retired = new LinkedHashSet<>();

    private @Nullable Mac ownMac;
    private long nextTick;
    private boolean ticking;
    private boolean closing;
    private volatile boolean inUse;

    /** It wakes the async thread when {@link #tick} becomes due sooner than its last result said. */
    public UdInterface(TransportContext context, DatagramPort port, LongSupplier clock, Runnable wakeAsyncThread) {
        this.context = context;
        this.port = port;
        this.faults = new FaultInjector(context.settings().get(Setting.UD_FAULTS), context.id());
        this.clock = clock;
        this.wakeAsyncThread = wakeAsyncThread;
        this.nextTick = now() + LONGEST_SLEEP_NANOS;
    }

    /** Tells whether there is any endpoint. It needs no lock. */
    public boolean isInUse() {
        return inUse;
    }

    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        UdEndpoint endpoint = endpoints.get(peer);
        if (endpoint != null) {
            return endpoint;
        }
        if (retired.contains(peer)) {
            throw new IOException("it has closed its connection");
        }
        return open(peer, port.routeTo(address), secret.equals(context.secret()) ? ownMac() : secret.newMac());
    }

    public @Nullable Link find(long peer) {
        return endpoints.get(peer);
    }

    private UdEndpoint open(long peer, DatagramPort.Route route, Mac mac) {
        UdEndpoint endpoint = new UdEndpoint(this, context, peer, route, mac);
        endpoints.put(peer, endpoint);
        inUse = true;
        schedule(endpoint, now(), 0);
        return endpoint;
    }

    public void disconnect(long peer) {
        UdEndpoint endpoint = endpoints.get(peer);
        if (endpoint != null) {
            endpoint.disconnect();
        }
    }

    public void abandon(long peer) {
        UdEndpoint endpoint = endpoints.get(peer);
        if (endpoint != null) {
            endpoint.abandon();
        }
    }

    /** Takes datagrams from the port, and returns how many. */
    public int receive() {
        for (int count = 0; count < DATAGRAMS_PER_POLL; count++) {
            DatagramPort.Route back = port.receive(incoming.clear());
            if (back == null) {
                return count;
            }
            if (!take(Datagram.read(incoming.flip()), back)) {
                context.drops().record("a datagram that is late, foreign or malformed");
            }
        }
        return DATAGRAMS_PER_POLL;
    }

    private boolean take(@Nullable Datagram datagram, DatagramPort.Route back) {
        if (datagram == null) {
            return false;
        }
        UdEndpoint endpoint = endpoints.get(datagram.from());
        if ((endpoint == null && !isFirst(datagram)) || !isAuthentic(endpoint, context.selfFor(datagram.from()))) {
            return false;
        }
        endpoint = endpoint == null ? open(datagram.from(), back, ownMac()) : endpoint;
        endpoint.onDatagram(datagram, back, now());
        if (closing && endpoints.containsKey(endpoint.peer())) {
            endpoint.disconnect();
        }
        return true;
    }

    /** Whoever connects uses the other side's secret. So when ranks of two jobs both connect, each receives under its own. */
    private boolean isAuthentic(@Nullable UdEndpoint endpoint, long self) {
        if (endpoint != null && Datagram.isAuthentic(incoming, endpoint.mac(), self)) {
            return true;
        }
        return (endpoint == null || context.policy().connectsFromBothSides())
                && Datagram.isAuthentic(incoming, ownMac(), self);
    }

    /**
     * Tells whether a datagram may open an endpoint: its sender has had nothing from this side, and sends one of its first
     * segments or a keepalive. A keepalive left unanswered would make this side look dead.
     */
    private boolean isFirst(Datagram datagram) {
        boolean opens = datagram.has(Datagram.HAS_SEGMENT)
                ? Integer.compareUnsigned(datagram.sequence() - (int) datagram.from(), ReceiveWindow.SIZE) < 0
                : datagram.has(Datagram.ACK_REQUEST);
        return opens
                && datagram.expected() == (int) context.selfFor(datagram.from())
                && !retired.contains(datagram.from());
    }

    public boolean hasDeliveries() {
        return !ready.isEmpty();
    }

    /** Hands frames and failures to their sinks, and returns a positive number if there were any. */
    public int deliver() {
        int count = ready.size();
        for (int i = 0; i < count && !ready.isEmpty(); i++) {
            ready.removeFirst().deliver();
        }
        return count;
    }

    /** Does what is due, and returns the nanoseconds until more will be. */
    public long tick() {
        long now = now();
        if (nextTick - now <= 0) {
            nextTick = now + LONGEST_SLEEP_NANOS;
            ticking = true;
            for (UdEndpoint endpoint : List.copyOf(timed)) {
                endpoint.onTick(now);
            }
            ticking = false;
        }
        return nextTick - now;
    }

    public void close() {
        closing = true;
        List.copyOf(endpoints.values()).forEach(UdEndpoint::disconnect);
    }

    /** Tells whether the interface is closed and no peer waits for it. */
    public boolean hasFinished() {
        return closing && endpoints.values().stream().noneMatch(UdEndpoint::isLive);
    }

    long now() {
        return clock.getAsLong();
    }

    int segmentBytes(DatagramPort.Route route) {
        return Math.min(port.largest(), route.largest()) - Datagram.OVERHEAD;
    }

    void send(Datagram datagram, DatagramPort.Route route, Mac mac, long peer) {
        faults.send(route, datagram.write(outgoing, mac, peer));
    }

    void markReady(UdEndpoint endpoint) {
        ready.add(endpoint);
    }

    void schedule(UdEndpoint endpoint, long now, long delay) {
        if (delay == Long.MAX_VALUE) {
            timed.remove(endpoint);
            return;
        }
        timed.add(endpoint);
        if (delay < nextTick - now) {
            nextTick = now + delay;
            if (!ticking) {
                wakeAsyncThread.run();
            }
        }
    }

    void retire(UdEndpoint endpoint) {
        endpoints.remove(endpoint.peer());
        timed.remove(endpoint);
        ready.remove(endpoint);
        inUse = !endpoints.isEmpty();
        retired.add(endpoint.peer());
        if (retired.size() > REMEMBERED_PEERS) {
            retired.removeFirst();
        }
    }

    private Mac ownMac() {
        if (ownMac == null) {
            ownMac = context.secret().newMac();
        }
        return ownMac;
    }
}
