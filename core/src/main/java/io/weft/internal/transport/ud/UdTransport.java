package io.weft.internal.transport.ud;

import io.weft.internal.transport.AsyncThread;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.transport.verbs.CompletionChannel;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.util.Secret;
import java.io.IOException;

/** Runs a {@link UdInterface} on a UDP socket or on verbs. An {@link AsyncThread} acknowledges and retransmits. Only the rank delivers frames. */
public final class UdTransport implements Transport {
    public static final String NAME = "ud";
    public static final String VERBS_NAME = "ud_verbs";

    private static final int VERBS_DEPTH = 512;

    private final TransportContext host;
    private final String name;
    private final NetworkPort medium;
    private final UdInterface hub;
    private final AsyncThread attendant;

    private UdTransport(TransportContext host, String name, NetworkPort medium) {
        this.host = host;
        this.name = name;
        this.medium = medium;
        this.hub = UdInterface.on(host, medium, medium::wake);
        this.attendant = new AsyncThread(name, hub, medium, this::turn);
        attendant.start();
    }

    public static UdTransport overUdp(TransportContext host) throws IOException {
        return new UdTransport(host, NAME, new UdpPort(Interfaces.choose(host.settings()), host.log()));
    }

    public static UdTransport overVerbs(TransportContext host) throws IOException {
        return new UdTransport(
                host,
                VERBS_NAME,
                Device.open(
                        host.settings(),
                        device -> new VerbsPort(
                                device, new CompletionChannel(device), host.log(), VERBS_DEPTH, Datagram.LONGEST)));
    }

    private long turn() {
        boolean busy = hub.receive() > 0;
        long delay = hub.tick();
        if (hub.hasDeliveries()) {
            host.doorbell().ring();
        }
        // A completion channel says nothing of datagrams that were left in the queue.
        return hub.hasFinished() ? -1 : busy ? 0 : Math.max(delay, 0);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String device() {
        return medium.device() + ", datagrams of " + medium.largest() + " bytes";
    }

    @Override
    public byte[] address() {
        return medium.address();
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
        medium.wake();
    }

    @Override
    public int poll() {
        if (!hub.isInUse()) {
            return 0;
        }
        synchronized (hub) {
            if (hub.receive() > 0) {
                attendant.standBy();
            }
            return hub.deliver();
        }
    }

    @Override
    public void arm() {
        if (hub.isInUse()) {
            attendant.takeOver();
        }
    }

    /** Returns at once. The attendant sees the circuits out, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        synchronized (hub) {
            hub.close();
        }
        medium.wake();
        if (hub.isInUse()) {
            attendant.linger();
        }
    }
}
