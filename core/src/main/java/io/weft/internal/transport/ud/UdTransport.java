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
import java.util.List;

/**
 * Runs a {@link UdInterface} on a UDP socket or on verbs. An {@link AsyncThread} acknowledges and retransmits. Only the
 * rank delivers frames.
 */
public final class UdTransport implements Transport {
    public static final String NAME = "ud";
    public static final String VERBS_NAME = "ud_verbs";

    private static final int VERBS_DEPTH = 512;

    private final TransportContext context;
    private final String name;
    private final String device;
    private final byte[] address;
    private final AsyncThread.EventSource events;
    private final UdInterface iface;
    private final AsyncThread asyncThread;

    private UdTransport(
            TransportContext context,
            String name,
            String device,
            byte[] address,
            DatagramPort port,
            AsyncThread.EventSource events) {
        this.context = context;
        this.name = name;
        this.device = device + ", datagrams of " + port.largest() + " bytes";
        this.address = address;
        this.events = events;
        this.iface = new UdInterface(context, port, System::nanoTime, events::wake);
        this.asyncThread = new AsyncThread(name, iface, events, this::progress);
    }

    public static UdTransport overUdp(TransportContext context) throws IOException {
        Interfaces interfaces = Interfaces.choose(context.settings());
        UdpPort port = new UdpPort(interfaces, context.log());
        return new UdTransport(context, NAME, "UDP on " + interfaces, port.address(), port, port);
    }

    public static UdTransport overVerbs(TransportContext context) throws IOException {
        return Device.open(context.settings(), device -> {
            CompletionChannel channel = new CompletionChannel(device);
            VerbsPort port = new VerbsPort(device, channel, context.log(), VERBS_DEPTH, Datagram.LONGEST);
            return new UdTransport(context, VERBS_NAME, device.port().toString(), port.address(), port, channel);
        });
    }

    private long progress() {
        boolean busy = iface.receive() > 0;
        long delay = iface.tick();
        if (iface.hasDeliveries()) {
            context.doorbell().ring();
        }
        // A completion channel raises no event for datagrams that were left in the queue.
        return iface.hasFinished() ? -1 : busy ? 0 : Math.max(delay, 0);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String device() {
        return device;
    }

    @Override
    public byte[] address() {
        return address;
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        synchronized (iface) {
            return iface.connect(peer, address, secret);
        }
    }

    @Override
    public void disconnect(long peer) {
        synchronized (iface) {
            iface.disconnect(peer);
        }
    }

    @Override
    public void abandon(long peer) {
        synchronized (iface) {
            iface.abandon(peer);
        }
        events.wake();
    }

    @Override
    public int poll() {
        if (!iface.isInUse()) {
            return 0;
        }
        synchronized (iface) {
            if (iface.receive() > 0) {
                asyncThread.standBy();
            }
            return iface.deliver();
        }
    }

    @Override
    public List<Thread> threads() {
        return List.of(asyncThread.thread());
    }

    @Override
    public void arm() {
        if (iface.isInUse()) {
            asyncThread.takeOver();
        }
    }

    /** Returns at once. The async thread flushes and closes the endpoints, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        synchronized (iface) {
            iface.close();
        }
        events.wake();
        if (iface.isInUse()) {
            asyncThread.delayExit();
        }
    }
}
