package io.weft.internal.transport.local;

import io.weft.internal.transport.Link;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ring.Inbox;
import io.weft.internal.transport.ring.RingLink;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Reaches the ranks on one {@link LocalRegistry}, through rings that need no file and no system call. */
public final class LocalTransport implements Transport {
    public static final String NAME = "local";
    private static final int PAGE = 4096;

    private final TransportContext context;
    private final LocalRegistry registry;
    private final LocalInbox ownInbox;
    private @Nullable Inbox inbox;

    public LocalTransport(TransportContext context, LocalRegistry registry) {
        this.context = context;
        this.registry = registry;
        this.ownInbox = new LocalInbox(context, Math.min(registry.capacity() - 1, context.neighbors()));
        registry.inboxes().put(context.id(), ownInbox);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public byte[] address() {
        return Encoding.of(out -> out.writeLong(context.id()));
    }

    @Override
    public String device() {
        return "the memory of this JVM";
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        LocalInbox target = registry.inboxes().get(Encoding.reader(address).readLong());
        if (target == null) {
            throw new IOException("it is not in this JVM");
        }
        return inbox().watch(peer, new LocalLink(context.selfFor(peer), target));
    }

    @Override
    public void disconnect(long peer) {
        if (inbox != null) {
            inbox.forget(peer);
        }
    }

    private Inbox inbox() {
        if (inbox == null) {
            inbox = new Inbox(ownInbox.memory(), context);
        }
        return inbox;
    }

    @Override
    public int poll() {
        return ownInbox.memoryIfMade() == null ? 0 : inbox().poll();
    }

    @Override
    public void audit() {
        if (inbox != null) {
            inbox.audit();
        }
    }

    @Override
    public SharedMemory share(long bytes, int ranks) throws IOException {
        if (ranks > registry.capacity()) {
            throw new IOException("they are not all in this JVM");
        }
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Region region = new Region(new UUID(context.id(), random.nextLong()), allocate(bytes), true);
        registry.shared().put(region.id, region.segment);
        return region;
    }

    private static MemorySegment allocate(long bytes) throws IOException {
        try {
            return Arena.ofAuto().allocate(bytes, PAGE);
        } catch (OutOfMemoryError e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public SharedMemory attach(byte[] key) throws IOException {
        DataInputStream in = Encoding.reader(key);
        UUID id = new UUID(in.readLong(), in.readLong());
        MemorySegment segment = registry.shared().get(id);
        if (segment == null) {
            throw new IOException("it is not in this JVM");
        }
        return new Region(id, segment, false);
    }

    @Override
    public void close() {
        ownInbox.close();
        if (inbox != null) {
            inbox.close();
        }
        // A rank stays listed, so that a peer that comes late learns that it has closed.
        if (context.policy().hasTransientPeers()) {
            registry.inboxes().remove(context.id());
        }
    }

    private static final class LocalLink extends RingLink {
        private final Doorbell doorbell;

        LocalLink(long sender, LocalInbox target) {
            super(sender, 0, target.memory());
            this.doorbell = target.doorbell();
        }

        @Override
        protected void ring() {
            doorbell.ring();
        }

        @Override
        protected boolean isPeerAlive() {
            return true;
        }

        @Override
        protected void detach() {}
    }

    private final class Region implements SharedMemory {
        private final UUID id;
        private final MemorySegment segment;
        private final boolean made;

        Region(UUID id, MemorySegment segment, boolean made) {
            this.id = id;
            this.segment = segment;
            this.made = made;
        }

        @Override
        public MemorySegment segment() {
            return segment;
        }

        @Override
        public byte[] key() {
            return Encoding.of(out -> {
                out.writeLong(id.getMostSignificantBits());
                out.writeLong(id.getLeastSignificantBits());
            });
        }

        @Override
        public void close() {
            if (made) {
                registry.shared().remove(id);
            }
        }
    }
}
