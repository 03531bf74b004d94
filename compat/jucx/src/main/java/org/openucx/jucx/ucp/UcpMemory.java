package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxContext;
import io.weft.internal.ucp.UcxMemory;
import java.io.Closeable;
import java.nio.ByteBuffer;
import org.openucx.jucx.UcxNativeStruct;

/** Memory that peers may access with its key. */
public class UcpMemory extends UcxNativeStruct implements Closeable {
    private final UcxMemory memory;

    UcpMemory(UcxMemory memory) {
        this.memory = memory;
        setNativeId(Calls.newId());
    }

    /** Returns the key, for the peers of the workers that the context has now. */
    public ByteBuffer getRemoteKeyBuffer() {
        return Calls.direct(Calls.get(memory::packKey));
    }

    /** Fails as unsupported. */
    @SuppressWarnings("DoNotCallSuggester")
    public ByteBuffer getExportedMkeyBuffer() {
        throw Calls.unsupported("exporting memory");
    }

    /** Returns where it begins. */
    public long getAddress() {
        return memory.address();
    }

    /** Returns its size in bytes. */
    public long getLength() {
        return memory.byteSize();
    }

    /** Returns {@code UCS_MEMORY_TYPE_HOST}. */
    public int getMemType() {
        return UcxContext.HOST_MEMORY;
    }

    /** Revokes its keys, and frees it if the context has allocated it. */
    public void deregister() {
        setNativeId(null);
        memory.close();
    }

    /** Calls {@link #deregister}. */
    @Override
    public void close() {
        deregister();
    }
}
