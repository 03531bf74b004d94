package org.openucx.jucx.ucp;

import java.util.LinkedHashMap;
import java.util.Map;
import org.openucx.jucx.UcxParams;

/** The parameters of a context. Every context has all features. */
public class UcpParams extends UcxParams {
    Map<String, String> config = new LinkedHashMap<>();

    /** Makes the defaults. */
    public UcpParams() {}

    @Override
    public UcpParams clear() {
        super.clear();
        config = new LinkedHashMap<>();
        return this;
    }

    /** Overrides a variable of UCX, named without {@code UCX_}. One that Weft has no setting for is passed over. */
    public UcpParams setConfig(String key, String value) {
        config.put(key, value);
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpParams setTagSenderMask(long tagSenderMask) {
        return this;
    }

    /** Changes nothing, since any thread may use a context. */
    public UcpParams setMtWorkersShared(boolean mtWorkersShared) {
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpParams setEstimatedNumEps(long estimatedNumEps) {
        return this;
    }

    /** Asks for tagged messages. */
    public UcpParams requestTagFeature() {
        return this;
    }

    /** Asks for active messages. */
    public UcpParams requestAmFeature() {
        return this;
    }

    /** Asks for puts and gets. */
    public UcpParams requestRmaFeature() {
        return this;
    }

    /** Asks for atomics of 32 bits. */
    public UcpParams requestAtomic32BitFeature() {
        return this;
    }

    /** Asks for atomics of 64 bits. */
    public UcpParams requestAtomic64BitFeature() {
        return this;
    }

    /** Asks for the calls that sleep until an event. */
    public UcpParams requestWakeupFeature() {
        return this;
    }

    /** Asks for streams. */
    public UcpParams requestStreamFeature() {
        return this;
    }

    /** Asks for exported memory, whose calls fail as unsupported. */
    public UcpParams requestExportedMemFeature() {
        return this;
    }
}
