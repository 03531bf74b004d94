package io.weft.transport.ud;

import io.weft.base.Secret;
import io.weft.base.settings.Setting;
import io.weft.transport.Host;
import io.weft.transport.Link;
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
public final class Hub {
    private static final int DATAGRAMS_PER_TURN = 64;
    private static final int REMEMBERED_PEERS = 2048;
    private static final long LONGEST_SLEEP_NANOS = 10_000_000_000L;

    private final Host host;
    private final Carrier carrier;
    private final LongSupplier clock;
    private final Runnable alarm;
    private final ByteBuffer incoming = Datagram.newBuffer();
    private final ByteBuffer outgoing = Datagram.newBuffer();
    private final Map<Long, Circuit> circuits = new HashMap<>();
    private final Set<Circuit> timed = new LinkedHashSet<>();
    private final SequencedSet<Circuit> ready = new LinkedHashSet<>();

    /** The latest peers whose circuits are over, so that a late copy of a first datagram starts no new one. */
    private final SequencedSet<Long> retired = new LinkedHashSet<>();

    private @Nullable Mac ownMac;
    private long nextTick;
    private boolean ticking;
    private boolean closing;
    private volatile boolean inUse;

    /** The alarm is told when {@link #tick} is due sooner than it last said. */
    Hub(Host host, Carrier carrier, LongSupplier clock, Runnable alarm) {
        this.host = host;
        this.carrier = carrier;
        this.clock = clock;
        this.alarm = alarm;
        this.nextTick = now() + LONGEST_SLEEP_NANOS;
    }

    /** Makes a hub on a real network, with the faults that the settings ask for. */
    public static Hub on(Host host, Carrier carrier, Runnable alarm) {
        long faults = host.settings().get(Setting.UD_FAULTS);
        return new Hub(
                host, faults == 0 ? carrier : new LossyCarrier(carrier, faults, host.id()), System::nanoTime, alarm);
    }

    /** Tells whether there is any circuit. It needs no lock. */
    public boolean isInUse() {
        return inUse;
    }

    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        Circuit circuit = circuits.get(peer);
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

    private Circuit open(long peer, Carrier.Route route, Mac mac) {
        Circuit circuit = new Circuit(this, host, peer, route, mac);
        circuits.put(peer, circuit);
        inUse = true;
        schedule(circuit, now(), 0);
        return circuit;
    }

    public void disconnect(long peer) {
        Circuit circuit = circuits.get(peer);
        if (circuit != null) {
            circuit.dismiss();
        }
    }

    public void abandon(long peer) {
        Circuit circuit = circuits.get(peer);
        if (circuit != null) {
            circuit.abandon();
        }
    }

    /** Takes datagrams from the carrier, and returns how many. */
    public int receive() {
        for (int count = 0; count < DATAGRAMS_PER_TURN; count++) {
            Carrier.Route back = carrier.receive(incoming.clear());
            if (back == null) {
                return count;
            }
            if (!take(Datagram.read(incoming.flip()), back)) {
                host.drops().record("a datagram that is late, foreign or malformed");
            }
        }
        return DATAGRAMS_PER_TURN;
    }

    private boolean take(@Nullable Datagram datagram, Carrier.Route back) {
        if (datagram == null) {
            return false;
        }
        Circuit circuit = circuits.get(datagram.from());
        if ((circuit == null && !isFirst(datagram))
                || !Datagram.isSealed(
                        incoming, circuit == null ? ownMac() : circuit.mac(), host.selfFor(datagram.from()))) {
            return false;
        }
        circuit = circuit == null ? open(datagram.from(), back, ownMac()) : circuit;
        circuit.onDatagram(datagram, back, now());
        if (closing && circuits.containsKey(circuit.peer())) {
            circuit.dismiss();
        }
        return true;
    }

    /** Tells whether a datagram has data from a peer that has had none from this side, and no room made for more. */
    private boolean isFirst(Datagram datagram) {
        return datagram.has(Datagram.HAS_SEGMENT)
                && datagram.expected() == (int) host.selfFor(datagram.from())
                && Integer.compareUnsigned(datagram.sequence() - (int) datagram.from(), ReceiveWindow.SIZE) < 0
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
            for (Circuit circuit : List.copyOf(timed)) {
                circuit.onTick(now);
            }
            ticking = false;
        }
        return nextTick - now;
    }

    public void close() {
        closing = true;
        List.copyOf(circuits.values()).forEach(Circuit::dismiss);
    }

    /** Tells whether the hub is closed and no peer waits for it. */
    public boolean hasFinished() {
        return closing && circuits.values().stream().noneMatch(Circuit::isLive);
    }

    long now() {
        return clock.getAsLong();
    }

    int segmentBytes(Carrier.Route route) {
        return Math.min(carrier.largest(), route.largest()) - Datagram.OVERHEAD;
    }

    ByteBuffer outgoing() {
        return outgoing;
    }

    void offerToRank(Circuit circuit) {
        ready.add(circuit);
    }

    void schedule(Circuit circuit, long now, long delay) {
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

    void retire(Circuit circuit) {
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
