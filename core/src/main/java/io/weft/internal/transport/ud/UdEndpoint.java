package io.weft.internal.transport.ud;

import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.FrameBuffer;
import java.net.ProtocolException;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * The stream of frames to and from one peer, cut into numbered segments.
 *
 * <pre>
 *  segment n  segment n+1 ...  empty segment  ------&gt;       n is the low half of the sender's identity
 *  &lt;------  acknowledgements, alone or on segments
 * </pre>
 *
 * There is no handshake, so none can be lost or crossed. The empty segment closes both directions. The hub's lock
 * guards all state.
 */
final class UdEndpoint implements Link {
    private static final byte[] NOTHING = {};
    private static final long ACKNOWLEDGEMENT_DELAY_NANOS = 1_000_000;
    private static final int SEGMENTS_PER_ACKNOWLEDGEMENT = 4;
    private static final int SLOTS_PER_UPDATE = ReceiveWindow.SIZE / 4;
    private static final long KEEPALIVE_NANOS = 1_000_000_000;

    /** How often a sender that has no room asks, in case the news of room was lost. */
    private static final long PROBE_NANOS = 100_000_000;

    /** How long a circuit that the peer has closed stays, to acknowledge that again. */
    private static final long AFTERLIFE_NANOS = 2_000_000_000;

    /** Once all data has arrived, the peer may be gone, and the last segment is not worth a long wait. */
    private static final int MOST_TIMEOUTS_OF_LAST_SEGMENT = 6;

    private final UdInterface hub;
    private final TransportContext host;
    private final long peer;

    private final Mac mac;
    private final FrameBuffer output = new FrameBuffer();
    private final FrameBuffer input = new FrameBuffer();
    private final SendWindow sent;
    private final ReceiveWindow received;
    private DatagramPort.Route route;

    /** Whether the route is the way by which the peer has been heard. */
    private boolean settled;

    private long heardAt;
    private long askedAt;
    private long askedInVainNanos;
    private int owed;
    private long owedSince;
    private int toldLimit;

    /** Whether this side wants no more frames, and whether it has said so. */
    private boolean dismissed;

    private boolean lastSent;
    private long dismissedAt;

    /** Why the peer is gone. */
    private @Nullable String failure;

    UdEndpoint(UdInterface hub, TransportContext host, long peer, DatagramPort.Route route, Mac mac) {
        this.hub = hub;
        this.host = host;
        this.peer = peer;
        this.route = route;
        this.mac = mac;
        this.sent = new SendWindow(
                (int) host.selfFor(peer), (sequence, segment) -> transmit(Datagram.HAS_SEGMENT, sequence, segment));
        this.received = new ReceiveWindow((int) peer);
        this.toldLimit = received.limit();
        this.heardAt = hub.now();
        this.askedAt = heardAt;
    }

    long peer() {
        return peer;
    }

    Mac mac() {
        return mac;
    }

    @Override
    public int chunkBytes() {
        return FrameBuffer.MAX_PAYLOAD;
    }

    @Override
    public boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        synchronized (hub) {
            if (dismissed || failure != null || !output.tryAppend(kind, a, b, c, payload, position, length)) {
                return false;
            }
            advance(hub.now());
            return true;
        }
    }

    void onDatagram(Datagram datagram, DatagramPort.Route back, long now) {
        if (!settled) {
            settled = true;
            route = back;
        }
        if (failure == null && !sent.acknowledge(datagram, now)) {
            host.drops().record("a datagram that acknowledges what was never sent");
            return;
        }
        heardAt = now;
        askedInVainNanos = 0;
        boolean urgent = datagram.has(Datagram.ASKS);
        if (datagram.has(Datagram.HAS_SEGMENT)) {
            boolean fresh = received.offer(datagram.sequence(), datagram.segment());
            if (!fresh) {
                host.drops().record("a repeated datagram");
            }
            urgent |= !fresh || received.beyond() != 0 || received.hasEnded();
            owe(now);
        }
        if (received.hasEnded() && failure == null) {
            failure = "has closed its connection";
        }
        if (urgent) {
            owed = SEGMENTS_PER_ACKNOWLEDGEMENT;
        }
        advance(now);
    }

    private void owe(long now) {
        if (owed++ == 0) {
            owedSince = now;
        }
    }

    /** Hands the frames that have come to the peer's sink, and then the failure if there is one. */
    void deliver() {
        if (dismissed) {
            return;
        }
        FrameSink sink = host.sinks().apply(peer);
        String end = failure;
        try {
            while (!dismissed && received.hasNext()) {
                input.put(received.next());
                input.deliver(sink);
            }
        } catch (ProtocolException e) {
            end = "was lost: " + e.getMessage();
        }
        if (end != null && !dismissed) {
            dismiss();
            sink.onFailure(end);
        }
        advance(hub.now());
    }

    /** Sends what is left, and then closes. */
    void dismiss() {
        if (!dismissed) {
            dismissed = true;
            dismissedAt = hub.now();
            heardAt = dismissedAt;
            advance(dismissedAt);
        }
    }

    void abandon() {
        failure = "has died";
        dismiss();
    }

    /** Tells whether the peer may still be waiting for something. */
    boolean isLive() {
        return failure == null;
    }

    void onTick(long now) {
        if (failure == null && isOverdue(now)) {
            failure = host.silenceReason();
        }
        if (failure == null && isOutOfReach(now)) {
            failure = "cannot be reached over ud: it has not answered within "
                    + host.settings().assignment(Setting.HANDSHAKE_TIMEOUT);
        }
        if (failure == null) {
            sent.onTick(now);
            if (untilAsking(now) <= 0) {
                askedAt = now;
                askedInVainNanos += askingPeriod();
                transmit(Datagram.ASKS, 0, NOTHING);
            }
        }
        advance(now);
    }

    /** On loopback there is always a way, and silence only means that the machine is busy. */
    private boolean isOutOfReach(long now) {
        return !settled
                && !host.settings().get(Setting.NET_DEVICES).isAuto()
                && now - heardAt > host.settings().get(Setting.HANDSHAKE_TIMEOUT);
    }

    /** Questions are counted and not time, since a long pause may have been this side's. */
    private boolean isOverdue(long now) {
        long patience = dismissed ? host.settings().get(Setting.PEER_TIMEOUT) : host.silenceTimeoutNanos(peer);
        return askedInVainNanos >= patience || (dismissed && now - dismissedAt > host.closeTimeoutNanos());
    }

    /** Sends what may be sent, and tells the hub what is to be done next. */
    private void advance(long now) {
        while (dismissed && received.hasNext()) {
            received.next();
        }
        while (failure == null && hasOutput() && sent.hasRoom()) {
            lastSent = output.isEmpty();
            sent.send(output.take(hub.segmentBytes(route)), now);
        }
        if (owed >= SEGMENTS_PER_ACKNOWLEDGEMENT
                || untilAcknowledging(now) <= 0
                || received.limit() - toldLimit >= SLOTS_PER_UPDATE) {
            transmit(0, 0, NOTHING);
        }
        if (isOver(now)) {
            hub.retire(this);
            return;
        }
        if (!dismissed && (received.hasNext() || failure != null)) {
            hub.offerToRank(this);
        }
        hub.schedule(this, now, untilTick(now));
    }

    private boolean hasOutput() {
        return !output.isEmpty() || (dismissed && !lastSent);
    }

    private boolean isOver(long now) {
        if (failure != null) {
            return dismissed && now - heardAt >= AFTERLIFE_NANOS;
        }
        return lastSent && sent.inFlight() <= (sent.timeouts() > MOST_TIMEOUTS_OF_LAST_SEGMENT ? 1 : 0);
    }

    private long untilTick(long now) {
        if (failure != null) {
            return dismissed ? AFTERLIFE_NANOS - (now - heardAt) : Long.MAX_VALUE;
        }
        return Math.min(sent.untilTimeout(now), Math.min(untilAcknowledging(now), untilAsking(now)));
    }

    private long untilAcknowledging(long now) {
        return owed == 0 ? Long.MAX_VALUE : ACKNOWLEDGEMENT_DELAY_NANOS - (now - owedSince);
    }

    private long untilAsking(long now) {
        long period = askingPeriod();
        return period == Long.MAX_VALUE ? period : period - Math.min(now - heardAt, now - askedAt);
    }

    private long askingPeriod() {
        if (hasOutput() && sent.inFlight() == 0) {
            return PROBE_NANOS;
        }
        return host.needsKeepalive(peer) || dismissed ? KEEPALIVE_NANOS : Long.MAX_VALUE;
    }

    private void transmit(int flags, int sequence, byte[] segment) {
        owed = 0;
        toldLimit = received.limit();
        Datagram datagram = new Datagram(
                host.selfFor(peer), flags, sequence, received.expected(), received.beyond(), toldLimit, segment);
        route.send(datagram.write(hub.outgoing(), mac, peer));
    }
}
