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

/** All the circuits on one carrier. Whoever calls it holds its lock. */
public final class UdInterface {
    private static final int DATAGRAMS_PER_TURN = 64;
    private static final int REMEMBERED_PEERS = 2048;
    private static final long LONGEST_SLEEP_NANOS = 10_000_000_000L;

    private final TransportContext host;
    private final DatagramPort carrier;
    private final LongSupplier clock;
    private final Runnable alarm;
    private final ByteBuffer incoming = Datagram.newBuffer();
    private final ByteBuffer outgoing = Datagram.newBuffer();
    private final Map<Long, UdEndpoint> circuits = new HashMap<>();
    private final Set<UdEndpoint> timed = new LinkedHashSet<>();
    private final SequencedSet<UdEndpoint> ready = new LinkedHashSet<>();

    /** The latest peers whose circuits are over, so that a late copy of a first datagram starts no new one. */
    private final SequencedSet<Long> retired = new LinkedHashSet<>();

    private @Nullable Mac ownMac;
    private long nextTick;
    private boolean ticking;
    private boolean closing;
    private volatile boolean inUse;

    /** The alarm is told when {@link #tick} is due sooner than it last said. */
    UdInterface(TransportContext host, DatagramPort carrier, LongSupplier clock, Runnable alarm) {
        this.host = host;
        this.carrier = carrier;
        this.clock = clock;
        this.alarm = alarm;
        this.nextTick = now() + LONGEST_SLEEP_NANOS;
    }

    /** Makes a hub on a real network, with the faults that the settings ask for. */
    public static UdInterface on(TransportContext host, DatagramPort carrier, Runnable alarm) {
        long faults = host.settings().get(Setting.UD_FAULTS);
        return new UdInterface(
                host, faults == 0 ? carrier : new LossyPort(carrier, faults, host.id()), System::nanoTime, alarm);
    }

    /** Tells whether there is any circuit. It needs no lock. */
    public boolean isInUse() {
        return inUse;
    }

    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        UdEndpoint circuit = circuits.get(peer);
        if (circuit != null) {
            return circuit;
        }
        if (retired.contains(peer)) {
            throw new IOException("it has closed its connection");
        }
        return open(peer, carrier.routeTo(address), secret.equals(host.secret()) ? ownMac() : secret.newMac());
    }

    public @Nullable Link find(long peer) {
        return circuits.get(peer);
    }

    private UdEndpoint open(long peer, DatagramPort.Route route, Mac mac) {
        UdEndpoint circuit = new UdEndpoint(this, host, peer, route, mac);
        circuits.put(peer, circuit);
        inUse = true;
        schedule(circuit, now(), 0);
        return circuit;
    }

    public void disconnect(long peer) {
        UdEndpoint circuit = circuits.get(peer);
        if (circuit != null) {
            circuit.dismiss();
        }
    }

    public void abandon(long peer) {
        UdEndpoint circuit = circuits.get(peer);
        if (circuit != null) {
            circuit.abandon();
        }
    }

    /** Takes datagrams from the carrier, and returns how many. */
    public int receive() {
        for (int count = 0; count < DATAGRAMS_PER_TURN; count++) {
            DatagramPort.Route back = carrier.receive(incoming.clear());
            if (back == null) {
                return count;
            }
            if (!take(Datagram.read(incoming.flip()), back)) {
                host.drops().record("a datagram that is late, foreign or malformed");
            }
        }
        return DATAGRAMS_PER_TURN;
    }

    private boolean take(@Nullable Datagram datagram, DatagramPort.Route back) {
        if (datagram == null) {
            return false;
        }
        UdEndpoint circuit = circuits.get(datagram.from());
        if ((circuit == null && !isFirst(datagram)) || !isAuthentic(circuit, host.selfFor(datagram.from()))) {
            return false;
        }
        circuit = circuit == null ? open(datagram.from(), back, ownMac()) : circuit;
        circuit.onDatagram(datagram, back, now());
        if (closing && circuits.containsKey(circuit.peer())) {
            circuit.dismiss();
        }
        return true;
    }

    /** Whoever connects uses the other side's secret. So when ranks of two jobs both connect, each receives under its own. */
    private boolean isAuthentic(@Nullable UdEndpoint circuit, long self) {
        if (circuit != null && Datagram.isSealed(incoming, circuit.mac(), self)) {
            return true;
        }
        return (circuit == null || host.policy().connectsFromBothSides())
                && Datagram.isSealed(incoming, ownMac(), self);
    }

    /**
     * Tells whether a datagram may open an endpoint: its sender has had nothing from this side, and sends one of its first
     * segments or a keepalive. A keepalive left unanswered would make this side look dead.
     */
    private boolean isFirst(Datagram datagram) {
        boolean opens = datagram.has(Datagram.HAS_SEGMENT)
                ? Integer.compareUnsigned(datagram.sequence() - (int) datagram.from(), ReceiveWindow.SIZE) < 0
                : datagram.has(Datagram.ASKS);
        return opens
                && datagram.expected() == (int) host.selfFor(datagram.from())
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
            for (UdEndpoint circuit : List.copyOf(timed)) {
                circuit.onTick(now);
            }
            ticking = false;
        }
        return nextTick - now;
    }

    public void close() {
        closing = true;
        List.copyOf(circuits.values()).forEach(UdEndpoint::dismiss);
    }

    /** Tells whether the hub is closed and no peer waits for it. */
    public boolean hasFinished() {
        return closing && circuits.values().stream().noneMatch(UdEndpoint::isLive);
    }

    long now() {
        return clock.getAsLong();
    }

    int segmentBytes(DatagramPort.Route route) {
        return Math.min(carrier.largest(), route.largest()) - Datagram.OVERHEAD;
    }

    ByteBuffer outgoing() {
        return outgoing;
    }

    void offerToRank(UdEndpoint circuit) {
        ready.add(circuit);
    }

    void schedule(UdEndpoint circuit, long now, long delay) {
        if (delay == Long.MAX_VALUE) {
            timed.remove(circuit);
            return;
        }
        timed.add(circuit);
        if (delay < nextTick - now) {
            nextTick = now + delay;
            if (!ticking) {
                alarm.run();
            }
        }
    }

    void retire(UdEndpoint circuit) {
        circuits.remove(circuit.peer());
        timed.remove(circuit);
        ready.remove(circuit);
        inUse = !circuits.isEmpty();
        retired.add(circuit.peer());
        if (retired.size() > REMEMBERED_PEERS) {
            retired.removeFirst();
        }
    }

    private Mac ownMac() {
        if (ownMac == null) {
            ownMac = host.secret().newMac();
        }
        return ownMac;
    }
}
