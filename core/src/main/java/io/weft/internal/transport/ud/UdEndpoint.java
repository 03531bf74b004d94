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
 * There is no handshake, so none can be lost or crossed. The empty segment closes both directions. The interface's lock
 * guards all state.
 */
final class UdEndpoint implements Link {
    private static final byte[] NOTHING = {};
    private static final long ACKNOWLEDGEMENT_DELAY_NANOS = 1_000_000;
    private static final int SEGMENTS_PER_ACKNOWLEDGEMENT = 4;
    private static final int SLOTS_PER_UPDATE = ReceiveWindow.SIZE / 4;
    private static final long KEEPALIVE_NANOS = 1_000_000_000;

    /** How often a sender probes a full window, in case the window update was lost. */
    private static final long PROBE_NANOS = 100_000_000;

    /** How long an endpoint stays after the peer has closed it, to acknowledge a repeated close. */
    private static final long TIME_WAIT_NANOS = 2_000_000_000;

    /** Once all data has arrived, the peer may be gone, and the last segment is not worth a long wait. */
    private static final int MOST_TIMEOUTS_OF_LAST_SEGMENT = 6;

    private final UdInterface iface;
    private final TransportContext context;
    private final long peer;

    private final Mac mac;
    private final FrameBuffer output = new FrameBuffer();
    private final FrameBuffer input = new FrameBuffer();
    private final SendWindow sent;
    private final ReceiveWindow received;
    private DatagramPort.Route route;

    /** Whether a datagram of the peer has come by the route. */
    private boolean routeConfirmed;

    private long receivedAt;
    private long probedAt;
    private long unansweredNanos;
    private int unacknowledged;
    private long unacknowledgedSince;
    private int advertisedLimit;

    /** Whether this side wants no more frames, and whether it has said so. */
    private boolean disconnected;

    private boolean lastSent;
    private long disconnectedAt;

    /** Why the peer is gone. */
    private @Nullable String failure;

    UdEndpoint(UdInterface iface, TransportContext context, long peer, DatagramPort.Route route, Mac mac) {
        this.iface = iface;
        this.context = context;
        this.peer = peer;
        this.route = route;
        this.mac = mac;
        this.sent = new SendWindow(
                (int) context.selfFor(peer), (sequence, segment) -> transmit(Datagram.HAS_SEGMENT, sequence, segment));
        this.received = new ReceiveWindow((int) peer);
        this.advertisedLimit = received.limit();
        this.receivedAt = iface.now();
        this.probedAt = receivedAt;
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
        synchronized (iface) {
            if (disconnected || failure != null || !output.tryAppend(kind, a, b, c, payload, position, length)) {
                return false;
            }
            advance(iface.now());
            return true;
        }
    }

    void onDatagram(Datagram datagram, DatagramPort.Route back, long now) {
        if (!routeConfirmed) {
            routeConfirmed = true;
            route = back;
        }
        if (failure == null && !sent.acknowledge(datagram, now)) {
            context.drops().record("a datagram that acknowledges what was never sent");
            return;
        }
        receivedAt = now;
        unansweredNanos = 0;
        boolean urgent = datagram.has(Datagram.ACK_REQUEST);
        if (datagram.has(Datagram.HAS_SEGMENT)) {
            boolean fresh = received.offer(datagram.sequence(), datagram.segment());
            if (!fresh) {
                context.drops().record("a repeated datagram");
            }
            urgent |= !fresh || received.selectiveAcks() != 0 || received.hasEnded();
            noteUnacknowledged(now);
        }
        if (received.hasEnded() && failure == null) {
            failure = "has closed its connection";
        }
        if (urgent) {
            unacknowledged = SEGMENTS_PER_ACKNOWLEDGEMENT;
        }
        advance(now);
    }

    private void noteUnacknowledged(long now) {
        if (unacknowledged++ == 0) {
            unacknowledgedSince = now;
        }
    }

    /** Hands the frames that have come to the peer's sink, and then the failure if there is one. */
    void deliver() {
        if (disconnected) {
            return;
        }
        FrameSink sink = context.sinks().apply(peer);
        String end = failure;
        try {
            while (!disconnected && received.hasNext()) {
                input.put(received.next());
                input.deliver(sink);
            }
        } catch (ProtocolException e) {
            end = "was lost: " + e.getMessage();
        }
        if (end != null && !disconnected) {
            disconnect();
            sink.onFailure(end);
        }
        advance(iface.now());
    }

    /** Sends what is left, and then closes. */
    void disconnect() {
        if (!disconnected) {
            disconnected = true;
            disconnectedAt = iface.now();
            receivedAt = disconnectedAt;
            advance(disconnectedAt);
        }
    }

    void abandon() {
        failure = "has died";
        disconnect();
    }

    /** Tells whether the peer may still be waiting for something. */
    boolean isLive() {
        return failure == null;
    }

    void onTick(long now) {
        if (failure == null && isOverdue(now)) {
            failure = context.silenceReason();
        }
        if (failure == null && isUnreachable(now)) {
            failure = "cannot be reached over ud: it has not answered within "
                    + context.settings().assignment(Setting.HANDSHAKE_TIMEOUT);
        }
        if (failure == null) {
            sent.onTick(now);
            if (untilProbe(now) <= 0) {
                probedAt = now;
                unansweredNanos += probePeriod();
                transmit(Datagram.ACK_REQUEST, 0, NOTHING);
            }
        }
        advance(now);
    }

    /** On loopback there is always a route, and silence only means that the machine is busy. */
    private boolean isUnreachable(long now) {
        return !routeConfirmed
                && !context.settings().get(Setting.NET_DEVICES).isAuto()
                && now - receivedAt > context.settings().get(Setting.HANDSHAKE_TIMEOUT);
    }

    /** It counts unanswered probes and not elapsed time, since this side may have been paused itself. */
    private boolean isOverdue(long now) {
        long timeout = disconnected ? context.settings().get(Setting.PEER_TIMEOUT) : context.silenceTimeoutNanos(peer);
        return unansweredNanos >= timeout || (disconnected && now - disconnectedAt > context.closeTimeoutNanos());
    }

    /** Sends what may be sent, and schedules the next timer. */
    private void advance(long now) {
        while (disconnected && received.hasNext()) {
            received.next();
        }
        while (failure == null && hasOutput() && sent.hasRoom()) {
            lastSent = output.isEmpty();
            sent.send(output.take(iface.segmentBytes(route)), now);
        }
        if (unacknowledged >= SEGMENTS_PER_ACKNOWLEDGEMENT
                || untilAcknowledging(now) <= 0
                || received.limit() - advertisedLimit >= SLOTS_PER_UPDATE) {
            transmit(0, 0, NOTHING);
        }
        if (isClosed(now)) {
            iface.retire(this);
            return;
        }
        if (!disconnected && (received.hasNext() || failure != null)) {
            iface.markReady(this);
        }
        iface.schedule(this, now, untilTick(now));
    }

    private boolean hasOutput() {
        return !output.isEmpty() || (disconnected && !lastSent);
    }

    private boolean isClosed(long now) {
        if (failure != null) {
            return disconnected && now - receivedAt >= TIME_WAIT_NANOS;
        }
        return lastSent && sent.inFlight() <= (sent.timeouts() > MOST_TIMEOUTS_OF_LAST_SEGMENT ? 1 : 0);
    }

    private long untilTick(long now) {
        if (failure != null) {
            return disconnected ? TIME_WAIT_NANOS - (now - receivedAt) : Long.MAX_VALUE;
        }
        return Math.min(sent.untilTimeout(now), Math.min(untilAcknowledging(now), untilProbe(now)));
    }

    private long untilAcknowledging(long now) {
        return unacknowledged == 0 ? Long.MAX_VALUE : ACKNOWLEDGEMENT_DELAY_NANOS - (now - unacknowledgedSince);
    }

    private long untilProbe(long now) {
        long period = probePeriod();
        return period == Long.MAX_VALUE ? period : period - Math.min(now - receivedAt, now - probedAt);
    }

    private long probePeriod() {
        if (hasOutput() && sent.inFlight() == 0) {
            return PROBE_NANOS;
        }
        return context.needsKeepalive(peer) || disconnected ? KEEPALIVE_NANOS : Long.MAX_VALUE;
    }

    private void transmit(int flags, int sequence, byte[] segment) {
        unacknowledged = 0;
        advertisedLimit = received.limit();
        Datagram datagram = new Datagram(
                context.selfFor(peer),
                flags,
                sequence,
                received.expected(),
                received.selectiveAcks(),
                advertisedLimit,
                segment);
        iface.send(datagram, route, mac, peer);
    }
}
