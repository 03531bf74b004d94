package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxRemoteKey;
import java.io.Closeable;
import org.openucx.jucx.UcxNativeStruct;

/** An unpacked key to a peer's memory. */
public class UcpRemoteKey extends UcxNativeStruct implements Closeable {
    private final UcxRemoteKey key;

    UcpRemoteKey(UcxRemoteKey key) {
        this.key = key;
        setNativeId(Calls.newId());
    }

    UcxRemoteKey key() {
        return Calls.open(this, key);
    }

    /** Frees it. Accesses that are under way go on. */
    @Override
    public void close() {
        setNativeId(null);
        key.close();
    }
}
