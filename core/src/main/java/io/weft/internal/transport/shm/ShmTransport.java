package io.weft.internal.transport.shm;

import static java.util.Objects.requireNonNullElse;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.Processes;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ring.Inbox;
import io.weft.internal.transport.ring.InboxMemory;
import io.weft.internal.util.Secret;
import java.io.IOException;

/** Reaches the processes of one user on one machine. Each maps the inboxes of the peers that it sends to. */
public final class ShmTransport implements Transport {
    public static final String NAME = "shm";

    private final TransportContext context;
    private final MappedFile file;
    private final InboxMemory memory;
    private final Inbox inbox;

    public ShmTransport(TransportContext context) throws IOException {
        this.context = context;
        int spares = context.policy().needsSpareRings() ? InboxMemory.SPARES_OF_WORKER : 0;
        this.file = create(InboxMemory.bytesFor(context.neighbors(), spares));
        this.memory = InboxMemory.create(file.segment(), spares);
        this.inbox = new Inbox(memory, context);
        context.doorbell().shareAs(memory.bell());
        if (context.policy().expectsNativeAccess() && !getClass().getModule().isNativeAccessEnabled()) {
            context.log()
                    .notice(
                            "native access",
                            "without native access, a rank that sleeps is woken late; start java with --enable-native-access="
                                    + requireNonNullElse(getClass().getModule().getName(), "ALL-UNNAMED"));
        }
    }

    private MappedFile create(long bytes) throws IOException {
        return MappedFile.create(context.settings().get(Setting.SHM_DIRECTORY), bytes);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public byte[] address() {
        return file.key();
    }

    @Override
    public String device() {
        return Processes.isProcessId(file.maker())
                ? context.settings().get(Setting.SHM_DIRECTORY).toString()
                : "System V segments";
    }

    @Override
    public Link connect(long peer, byte[] address, Secret secret) throws IOException {
        MappedFile theirs = MappedFile.attach(address);
        try {
            return inbox.watch(peer, new ShmLink(context, peer, theirs, InboxMemory.verify(theirs.segment())));
        } catch (IOException e) {
            theirs.close();
            throw e;
        }
    }

    @Override
    public void disconnect(long peer) {
        inbox.forget(peer);
    }

    @Override
    public int poll() {
        return inbox.poll();
    }

    @Override
    public void audit() {
        inbox.audit();
    }

    @Override
    public SharedMemory share(long bytes, int ranks) throws IOException {
        return create(bytes);
    }

    @Override
    public SharedMemory attach(byte[] key) throws IOException {
        return MappedFile.attach(key);
    }

    @Override
    public void close() {
        context.doorbell().shareAs(null);
        memory.markClosed();
        file.close();
        inbox.close();
    }
}
