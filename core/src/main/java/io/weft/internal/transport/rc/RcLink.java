package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_INLINE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_SEND_WITH_IMM;
import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.config.SingleCopy;
import io.weft.internal.os.SegmentLifetimes;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.DeviceAccess;
import io.weft.internal.transport.ExposedBuffer;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.FrameBuffer;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.transport.verbs.WorkRequest;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The frames to and from one peer. A message holds one or more whole frames, and takes a credit, for which
 * the peer has posted a receive buffer. The receiver hands credits back, as the
 * immediate word of a message, once it has delivered the frames. Frames that cannot leave yet are kept, and then share messages.
 */
final class RcLink implements Link, RcInterface.CompletionHandler {

    /** An inline message needs no buffer and no completion, but only a later completion frees its place in the queue. */
    private static final int MOST_UNSIGNALLED = 15;

    /** Below this, registering memory and a round trip cost more than two copies. */
    private static final long SMALLEST_READ_BYTES = 32 * 1024;

    final long peer;
    final RcDeviceAccess accessor;

    private final RcLinks links;
    private final TransportContext context;
    private final RcInterface iface;
    private final boolean reads;
    private final FrameBuffer output = new FrameBuffer();
    private final Queue<Slot> input = new ArrayDeque<>();
    private @Nullable RcWireup wireup;

    /** The pair from the start of the wireup, to which the slots of messages go back. */
    private RcInterface.@Nullable Pair receiving;

    /** Null until both ends are connected, and after a failure. */
    private RcInterface.@Nullable Pair pair;

    private int credits;
    private int creditsToReturn;
    private int outstanding;
    private int unsignalled;
    private ConnectionManager.@Nullable ConnectionRequest request;
    private @Nullable String failure;
    private boolean finishing;
    private boolean opened;
    private boolean client;
    private volatile boolean trusted;
    private long finishedAt;

    /** Whether it is in the queues of {@link RcLinks}. */
    boolean isReady;

    boolean awaitsRoom;

    RcLink(RcLinks links, long peer) {
        this.links = links;
        this.context = links.context;
        this.iface = links.iface;
        this.peer = peer;
        this.trusted = context.policy().trustsPeers();
        this.accessor = new RcDeviceAccess(links, this);
        this.reads = context.settings().get(Setting.SINGLE_COPY) != SingleCopy.NEVER;
    }

    /** The queue pair is made first, so that the peer is not contacted if that fails. */
    RcWireup startWireup(byte[] address, Secret secret) throws IOException {
        RcInterface.Pair messages = iface.newPair(this, true);
        try {
            RcWireup made = new RcWireup(this, iface, messages, links.ud.connect(peer, address, secret));
            if (!made.start()) {
                throw new IOException("it has closed its connection");
            }
            wireup = made;
            receiving = messages;
            return made;
        } catch (IOException e) {
            messages.close();
            throw e;
        }
    }

    @Nullable
    RcWireup wireup() {
        return wireup;
    }

    /** Makes it a link that a listener's client has asked for. No sink learns of it unless it opens, since the client may have given up. */
    void expect(ConnectionManager.ConnectionRequest through) {
        request = through;
    }

    boolean isExpected() {
        return request != null && !opened;
    }

    /** Makes it a client's link. If it fails to open, the next connection manager is tried. */
    void markClient() {
        client = true;
    }

    void open(RcInterface.Pair connected, long granted) {
        addCredits(granted);
        pair = connected;
        opened = true;
        links.signalReady(this);
        flush();
    }

    @Override
    public void trust() {
        trusted = true;
    }

    boolean isTrusted() {
        return trusted;
    }

    boolean isOpen() {
        return pair != null;
    }

    @Override
    public int chunkBytes() {
        return RcInterface.PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        synchronized (links.ud) {
            if (finishing || failure != null) {
                return false;
            }
            Slot slot = output.isEmpty() && credits > 0 ? room() : null;
            if (slot != null) {
                post(slot, FrameBuffer.write(slot.memory, 0, kind, a, b, c, payload, position, length), false);
                return true;
            }
            links.awaitRoom(this);
            return output.tryAppend(kind, a, b, c, payload, position, length);
        }
    }

    private @Nullable Slot room() {
        return pair != null && outstanding < RcInterface.DEPTH ? iface.nextSlot() : null;
    }

    private void post(Slot slot, int bytes, boolean mustSignal) {
        RcInterface.Pair own = requireNonNull(pair);
        boolean inline = bytes <= own.queues.inlineBytes();
        WorkRequest request = iface.device
                .request(IBV_WR_SEND_WITH_IMM)
                .local(slot, bytes)
                .immediate(creditsToReturn)
                .flag(inline ? IBV_SEND_INLINE : 0);
        credits -= bytes > 0 ? 1 : 0;
        creditsToReturn = 0;
        outstanding++;
        if (inline && !mustSignal && unsignalled < MOST_UNSIGNALLED) {
            unsignalled++;
            own.post(request);
        } else {
            slot.weight = unsignalled + 1;
            unsignalled = 0;
            own.postSignalled(request);
        }
    }

    /** Sends what has waited for room. An empty message needs no credit. */
    void flush() {
        while (failure == null && (hasFramesToSend() || owesCredits() || (finishing && unsignalled > 0))) {
            Slot slot = room();
            if (slot == null) {
                links.awaitRoom(this);
                return;
            }
            post(slot, hasFramesToSend() ? output.moveFrames(slot.memory) : 0, finishing);
        }
    }

    /** With more than half of the credits in it, only one such empty message can be under way. */
    private boolean owesCredits() {
        return receiving != null && creditsToReturn > receiving.credits / 2;
    }

    private void addCredits(long more) {
        credits = Math.clamp(credits + more, 0, ReceiveBuffers.MOST_CREDITS);
    }

    private boolean hasFramesToSend() {
        return credits > 0 && !output.isEmpty();
    }

    @Override
    public void onDone(Slot slot) {
        outstanding -= slot.weight;
        iface.release(slot);
    }

    @Override
    public void onMessage(Slot slot, int returned) {
        addCredits(returned);
        if (slot.bytes == 0) {
            requireNonNull(receiving).repost(slot);
        } else if (finishing) {
            giveBack(slot);
        } else {
            input.add(slot);
            links.signalReady(this);
        }
        if (finishing || !output.isEmpty()) {
            links.awaitRoom(this);
        }
    }

    private void giveBack(Slot slot) {
        requireNonNull(receiving).repost(slot);
        creditsToReturn++;
    }

    @Override
    public void onError(String reason, boolean refused) {
        fail("was lost: " + reason);
    }

    /** The sink learns of it after the frames that have come. */
    void fail(String reason) {
        if (failure == null) {
            failure = reason;
            release();
            links.signalReady(this);
        }
    }

    /** Hands over frames, outcomes and the failure, and returns a positive number if there were any. */
    int deliver() {
        if (finishing) {
            return 0;
        }
        if (failure != null && !opened && (client || request != null)) {
            discardInput();
            links.remove(this);
            if (client) {
                context.sinks().apply(peer).onRefusal(failure);
            }
            return 1;
        }
        if (isExpected()) {
            // The client's first message has overtaken its READY, and must not reach the sink before the request does.
            return 0;
        }
        FrameSink sink = context.sinks().apply(peer);
        int work = input.size();
        ConnectionManager.ConnectionRequest pending = request;
        if (pending != null) {
            request = null;
            sink.onConnectionRequest(pending);
            work++;
        }
        for (int left = input.size(); left > 0 && !finishing; left--) {
            deliver(input.remove(), sink);
        }
        work += accessor.advance();
        String end = failure;
        if (end != null && input.isEmpty() && !finishing) {
            finish();
            sink.onFailure(end);
            return 1;
        }
        flush();
        return work;
    }

    private void deliver(Slot slot, FrameSink sink) {
        try {
            FrameBuffer.deliverAll(slot.memory, slot.bytes, sink);
        } catch (ProtocolException e) {
            fail("was lost: " + e.getMessage());
        } finally {
            giveBack(slot);
        }
    }

    @Override
    public @Nullable ExposedBuffer expose(MemorySegment memory, long offset, long length) {
        synchronized (links.ud) {
            return trusted && reads && length >= SMALLEST_READ_BYTES && failure == null
                    ? links.registrations.lease(memory, offset, length, true)
                    : null;
        }
    }

    @Override
    public Reading reading() {
        return trusted && reads ? Reading.BEST : Reading.IMPOSSIBLE;
    }

    @Override
    public boolean read(long address, long key, MemorySegment target, long offset, long length) {
        synchronized (links.ud) {
            return accessor.isFreeToRead()
                    && SegmentLifetimes.during(target, () -> {
                        RegistrationCache.Lease lease = links.registrations.lease(target, offset, length, false);
                        try {
                            return lease != null
                                    && accessor.read(address, key, target.address() + offset, lease.localKey(), length);
                        } finally {
                            if (lease != null) {
                                lease.close();
                            }
                        }
                    });
        }
    }

    @Override
    public @Nullable DeviceAccess accessor() {
        synchronized (links.ud) {
            return trusted && accessor.isUsable() ? accessor : null;
        }
    }

    /** Delivers nothing more, and sends what is left. */
    void finish() {
        if (!finishing) {
            discardInput();
            finishedAt = System.nanoTime();
            accessor.close();
            flush();
            links.closeWhenFlushed(this);
        }
    }

    private void discardInput() {
        finishing = true;
        while (!input.isEmpty()) {
            giveBack(input.remove());
        }
    }

    /** Tells whether a closing link can be removed. A connected rank is waited for, since it may only be computing. */
    boolean isOver(long now) {
        long timeout =
                pair != null ? context.closeTimeoutNanos() : context.settings().get(Setting.PEER_TIMEOUT);
        return failure != null || (output.isEmpty() && outstanding == 0) || now - finishedAt > timeout;
    }

    /** Frees its queue pairs. */
    void release() {
        pair = null;
        accessor.close();
        if (wireup != null) {
            wireup.close();
        }
    }
}
