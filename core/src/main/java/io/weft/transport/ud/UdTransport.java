package io.weft.transport.ud;

import io.weft.base.Linger;
import io.weft.base.Secret;
import io.weft.base.settings.Setting;
import io.weft.transport.Host;
import io.weft.transport.Link;
import io.weft.transport.Transport;
import io.weft.transport.socket.Interfaces;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a {@link Hub} on a UDP socket. A background thread acknowledges and retransmits while the rank computes, and
 * wakes it when it sleeps. Only the rank delivers frames.
 */
public final class UdTransport implements Transport {
    public static final String NAME = "ud";

    private static final long MILLISECOND = 1_000_000;

    private final Host host;
    private final Interfaces interfaces;
    private final UdpCarrier carrier;
    private final Selector selector;
    private final Hub hub;
    private final Thread thread;

    /** Set while the rank reads the socket itself. The thread then leaves it alone, or every datagram would wake it. */
    private volatile boolean rankReads;

    public UdTransport(Host host) throws IOException {
        this.host = host;
        this.interfaces = Interfaces.choose(host.settings());
        this.carrier = new UdpCarrier(interfaces, host.log());
        try {
            this.selector = Selector.open();
            carrier.channel().register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            carrier.channel().close();
            throw e;
        }
        long faults = host.settings().get(Setting.UD_FAULTS);
        this.hub = new Hub(
                host,
                faults == 0 ? carrier : new LossyCarrier(carrier, faults, host.id()),
                System::nanoTime,
                selector::wakeup);
        this.thread = Thread.ofPlatform().name("weft-ud").daemon().start(this::serve);
    }

    private void serve() {
        try (selector;
                DatagramChannel _ = carrier.channel()) {
            for (long delay = turn(); delay >= 0; delay = turn()) {
                if (rankReads) {
                    rankReads = false;
                    LockSupport.parkNanos(MILLISECOND);
                } else {
                    selector.select(_ -> {}, Math.ceilDiv(delay, MILLISECOND));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the nanoseconds until the next turn is due, or -1 at the end. */
    private long turn() {
        synchronized (hub) {
            hub.receive();
            long delay = hub.tick();
            if (hub.hasDeliveries()) {
                host.doorbell().ring();
            }
            return hub.hasFinished() ? -1 : Math.max(delay, 1);
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String device() {
        return "UDP on " + interfaces + ", datagrams of " + carrier.largest() + " bytes";
    }

    @Override
    public byte[] address() {
        return interfaces.encode(carrier.channel().socket().getLocalPort());
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        synchronized (hub) {
            return hub.connect(peer, address, secret);
        }
    }

    @Override
    public void disconnect(long peer) {
        synchronized (hub) {
            hub.disconnect(peer);
        }
    }

    @Override
    public void abandon(long peer) {
        synchronized (hub) {
            hub.abandon(peer);
        }
        selector.wakeup();
    }

    @Override
    public int poll() {
        if (!hub.isInUse()) {
            return 0;
        }
        synchronized (hub) {
            if (hub.receive() > 0 && !rankReads) {
                rankReads = true;
            }
            return hub.deliver();
        }
    }

    @Override
    public void arm() {
        if (hub.isInUse()) {
            rankReads = false;
            LockSupport.unpark(thread);
        }
    }

    /** Returns at once. The thread sees the circuits out, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        synchronized (hub) {
            hub.close();
        }
        selector.wakeup();
        if (hub.isInUse()) {
            Linger.untilEnded(thread);
        }
    }
}
