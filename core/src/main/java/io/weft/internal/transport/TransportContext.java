package io.weft.internal.transport;

import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import java.util.function.LongFunction;

/**
 * What a transport needs from the rank or worker that it serves.
 *
 * @param id this side's identity among its peers
 * @param neighbors how many peers are expected on this machine
 * @param sinks gives the sink for a peer's identity
 */
public record TransportContext(
        long id,
        PeerPolicy policy,
        int neighbors,
        Secret secret,
        Settings settings,
        Doorbell doorbell,
        Log log,
        DropCounter drops,
        LongFunction<FrameSink> sinks) {
    /** A healthy peer shows that it is alive about once a second. */
    private static final long SHORTEST_PEER_TIMEOUT_NANOS = 3_000_000_000L;

    public TransportContext withSinks(LongFunction<FrameSink> others) {
        return new TransportContext(id, policy, neighbors, secret, settings, doorbell, log, drops, others);
    }

    /** Returns the identity by which a peer knows this side. */
    public long selfFor(long peer) {
        return policy.localIdFor(id, peer);
    }

    /** Tells whether this side and a peer exchange keepalives. Both give the same answer. */
    public boolean needsKeepalive(long peer) {
        return policy.needsKeepalive(id, peer);
    }

    /** Returns how long a peer may be silent before it counts as lost. */
    public long silenceTimeoutNanos(long peer) {
        return needsKeepalive(peer) ? peerTimeoutNanos() : Long.MAX_VALUE;
    }

    /** Returns how long a close waits for a peer that is alive to take the last frames. */
    public long closeTimeoutNanos() {
        return policy.limitsCloseTime() ? peerTimeoutNanos() : Long.MAX_VALUE;
    }

    private long peerTimeoutNanos() {
        return Math.max(settings.get(Setting.PEER_TIMEOUT), SHORTEST_PEER_TIMEOUT_NANOS);
    }

    /** Returns the reason to report for a peer that has been silent for too long. */
    public String silenceReason() {
        return "was lost: it has been silent for longer than " + settings.assignment(Setting.PEER_TIMEOUT);
    }
}
