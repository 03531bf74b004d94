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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reaches the peers on one port's fabric, each by a queue pair that is made on first use. Only the rank delivers frames. */
public final class RcTransport implements Transport {
    public static final String NAME = "rc";
    public static final String MANAGER_NAME = "rdmacm";

    private static final int WIREUP_DEPTH = 256;

    /** The smallest MTU there is. */
    private static final int WIREUP_DATAGRAM_BYTES = 256;

    private final TransportContext context;
    private final CompletionChannel channel;
    private final VerbsPort wireupPort;
    private final RcLinks links;
    private final DeviceRegistrations registrations;
    private final AsyncThread asyncThread;
    private @Nullable Rdmacm manager;

    private RcTransport(TransportContext context, Device device) throws IOException {
        this.context = context;
        this.channel = new CompletionChannel(device);
        this.wireupPort = new VerbsPort(device, channel, context.log(), WIREUP_DEPTH, WIREUP_DATAGRAM_BYTES);
        this.links = new RcLinks(context, new RcInterface(device, channel, context.log()), wireupPort, channel::wake);
        this.registrations = new DeviceRegistrations(links);
        this.asyncThread = new AsyncThread(NAME, links.ud, channel, this::progress);
    }

    public static RcTransport open(TransportContext context) throws IOException {
        return Device.open(context.settings(), device -> new RcTransport(context, device));
    }

    /** Opens the connection manager whose links are this transport's. */
    public ConnectionManager openManager() throws IOException {
        synchronized (links.ud) {
            Resolver resolver =
                    new Resolver(links.iface.device, channel, context.settings().get(Setting.RDMACM_LIBRARY));
            manager = new Rdmacm(links, resolver, wireupPort.address(), channel::wake);
            return manager;
        }
    }

    private long progress() {
        long delay = Math.min(manager == null ? Long.MAX_VALUE : manager.advance(), links.advance());
        if (links.hasEvents()) {
            context.doorbell().ring();
        }
        return links.ud.hasFinished() ? -1 : delay;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String device() {
        return links.iface.device.port().toString();
    }

    @Override
    public byte[] address() {
        return wireupPort.address();
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        synchronized (links.ud) {
            RcLink link = links.find(peer);
            if (link != null && link.isExpected()) {
                throw new IOException("it has given up connecting by rdmacm");
            }
            return link != null ? link : links.connect(peer, address, secret);
        }
    }

    /** Tells whether another peer would be one more than the settings want. */
    public boolean isFull() {
        return links.count() >= context.settings().get(Setting.RC_MAX_PEERS);
    }

    @Override
    public void disconnect(long peer) {
        synchronized (links.ud) {
            RcLink link = links.find(peer);
            if (link != null) {
                link.finish();
            }
        }
    }

    @Override
    public void abandon(long peer) {
        synchronized (links.ud) {
            RcLink link = links.find(peer);
            if (link != null) {
                link.fail("has died");
            }
            links.ud.abandon(peer);
        }
        channel.wake();
    }

    @Override
    public int poll() {
        if (links.count() == 0) {
            return 0;
        }
        synchronized (links.ud) {
            int completions = links.pollCompletions();
            if (completions > 0) {
                asyncThread.standBy();
            }
            return completions + links.deliver();
        }
    }

    @Override
    public List<Thread> threads() {
        return List.of(asyncThread.thread());
    }

    @Override
    public void arm() {
        asyncThread.takeOver();
    }

    @Override
    public DeviceRegistration register(MemorySegment memory) throws IOException {
        synchronized (links.ud) {
            return registrations.register(memory);
        }
    }

    /** Returns at once. The async thread flushes and closes the links, and the JVM waits for that before it exits. */
    @Override
    public void close() {
        boolean inUse;
        synchronized (links.ud) {
            inUse = links.count() > 0 || links.ud.isInUse();
            links.close();
        }
        if (inUse) {
            asyncThread.delayExit();
        }
    }
}
