package io.weft.internal.transport.rc;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.AsyncThread;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.DeviceRegistration;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ud.VerbsPort;
import io.weft.internal.transport.verbs.CompletionChannel;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.Resolver;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reaches the peers on one port's fabric, each by a queue pair that is made on first use. Only the rank delivers frames. */
public final class RcTransport implements Transport {
    public static final String NAME = "rc";
    public static final String MANAGER_NAME = "rdmacm";

    private static final int WIRING_DEPTH = 256;

    /** The smallest MTU there is. */
    private static final int WIRING_DATAGRAM_BYTES = 256;

    private final TransportContext host;
    private final CompletionChannel channel;
    private final VerbsPort carrier;
    private final RcLinks links;
    private final DeviceRegistrations grants;
    private final AsyncThread attendant;
    private @Nullable Rdmacm manager;

    private RcTransport(TransportContext host, Device device) throws IOException {
        this.host = host;
        this.channel = new CompletionChannel(device);
        this.carrier = new VerbsPort(device, channel, host.log(), WIRING_DEPTH, WIRING_DATAGRAM_BYTES);
        this.links = new RcLinks(host, new RcInterface(device, channel, host.log()), carrier, channel::wake);
        this.grants = new DeviceRegistrations(links);
        this.attendant = new AsyncThread(NAME, links.hub, channel, this::turn);
        attendant.start();
    }

    public static RcTransport open(TransportContext host) throws IOException {
        return Device.open(host.settings(), device -> new RcTransport(host, device));
    }

    /** Opens the connection manager whose links are this transport's. */
    public ConnectionManager openManager() throws IOException {
        synchronized (links.hub) {
            Resolver resolver =
                    new Resolver(links.rail.device, channel, host.settings().get(Setting.RDMACM_LIBRARY));
            manager = new Rdmacm(links, resolver, carrier.address(), channel::wake);
            return manager;
        }
    }

    private long turn() {
        long delay = Math.min(manager == null ? Long.MAX_VALUE : manager.advance(), links.advance());
        if (links.hasNews()) {
            host.doorbell().ring();
        }
        return links.hub.hasFinished() ? -1 : delay;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String device() {
        return carrier.device();
    }

    @Override
    public byte[] address() {
        return carrier.address();
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        synchronized (links.hub) {
            RcLink link = links.find(peer);
            if (link != null && link.isExpected()) {
                throw new IOException("it has given up a call by rdmacm");
            }
            return link != null ? link : links.connect(peer, address, secret);
        }
    }

    /** Tells whether another peer would be one more than the settings want. */
    public boolean isFull() {
        return links.count() >= host.settings().get(Setting.RC_MAX_PEERS);
    }

    @Override
    public void disconnect(long peer) {
        synchronized (links.hub) {
            RcLink link = links.find(peer);
            if (link != null) {
                link.finish();
            }
        }
    }

    @Override
    public void abandon(long peer) {
        synchronized (links.hub) {
            RcLink link = links.find(peer);
            if (link != null) {
                link.fail("has died");
            }
            links.hub.abandon(peer);
        }
        channel.wake();
    }

    @Override
    public int poll() {
        if (links.count() == 0) {
            return 0;
        }
        synchronized (links.hub) {
            int completions = links.harvest();
            if (completions > 0) {
                attendant.standBy();
            }
            return completions + links.deliver();
        }
    }

    @Override
    public void arm() {
        attendant.takeOver();
    }

    @Override
    public DeviceRegistration grant(MemorySegment memory) throws IOException {
        synchronized (links.hub) {
            return grants.grant(memory);
        }
    }

    /** Returns at once. The attendant sees the links out, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        boolean inUse;
        synchronized (links.hub) {
            inUse = links.count() > 0 || links.hub.isInUse();
            links.close();
        }
        if (inUse) {
            attendant.linger();
        }
    }
}
