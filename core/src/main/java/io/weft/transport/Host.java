package io.weft.transport;

import io.weft.base.Doorbell;
import io.weft.base.Log;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import java.util.function.LongFunction;

/**
 * What a transport needs from the party that it serves.
 *
 * @param id the party's identity among its peers
 * @param neighbours how many peers are expected on this machine
 * @param sinks gives the sink for a peer's identity
 */
public record Host(
        long id,
        int neighbours,
        Secret secret,
        Settings settings,
        Doorbell doorbell,
        Log log,
        Drops drops,
        LongFunction<FrameSink> sinks) {}
