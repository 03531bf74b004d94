package io.weft.internal.transport;

import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import java.util.function.LongFunction;

/**
 * What a transport needs from the party that it serves.
 *
 * @param id the party's identity among its peers
 * @param standalone whether it is a worker outside any job, which has a peer for each connection
 * @param neighbors how many peers are expected on this machine
 * @param sinks gives the sink for a peer's identity
 */
public record TransportContext(
        long id,
        boolean standalone,
        int neighbors,
        Secret secret,
        Settings settings,
        Doorbell doorbell,
        Log log,
        DropCounter drops,
        LongFunction<FrameSink> sinks) {
    /** A healthy peer shows that it is alive about once a second. */
    private static final long LEAST_PATIENCE_NANOS = 3_000_000_000L;

    public TransportContext withSinks(LongFunction<FrameSink> others) {
        return new TransportContext(id, standalone, neighbors, secret, settings, doorbell, log, drops, others);
    }

    /** Returns what a peer knows this party as. The two ends of a standalone connection differ in the last bit. */
    public long selfFor(long peer) {
        return standalone ? peer ^ 1 : id;
    }

    /** Returns how long a peer may be silent. A rank waits for ever, since its launcher watches the others. */
    public long patienceNanos() {
        return standalone ? Math.max(settings.get(Setting.PEER_TIMEOUT), LEAST_PATIENCE_NANOS) : Long.MAX_VALUE;
    }

    /** Returns the reason to give for a peer that has outlasted the patience. */
    public String silence() {
        return "was lost: it has been silent for longer than " + settings.assignment(Setting.PEER_TIMEOUT);
    }
}
