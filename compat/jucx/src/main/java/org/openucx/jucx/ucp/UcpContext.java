package org.openucx.jucx.ucp;

import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcxConfig;
import io.weft.internal.ucp.UcxContext;
import java.io.Closeable;
import java.nio.ByteBuffer;
import org.openucx.jucx.UcxNativeStruct;

/** Makes workers, and maps the memory that their peers access. Any thread may use it. */
public class UcpContext extends UcxNativeStruct implements Closeable {
    private final UcxContext context;

    /** Makes a context with Weft's settings, and the overrides in the parameters. */
    @SuppressWarnings("this-escape")
    public UcpContext(UcpParams params) {
        UcxConfig config = new UcxConfig();
        Calls.run(() -> params.config.forEach(config::set));
        this.context = Calls.get(() -> new UcxContext(config));
        setNativeId(Calls.newId());
    }

    UcxContext context() {
        return Calls.open(this, context);
    }

    /** Returns a bit for each supported type of memory, which is host memory alone. */
    public long getMemoryTypesMask() {
        return 1L << UcxContext.HOST_MEMORY;
    }

    /** Makes a worker. */
    public UcpWorker newWorker(UcpWorkerParams params) {
        return new UcpWorker(this, params);
    }

    /** Maps the rest of a direct buffer, and keeps that from being collected. */
    public UcpMemory registerMemory(ByteBuffer buf) {
        return new UcpMemory(Calls.get(() -> context().map(Calls.memory(buf), !buf.isReadOnly())));
    }

    /** Fails as unsupported. */
    @SuppressWarnings("DoNotCallSuggester")
    public UcpMemory importMemory(ByteBuffer buf) {
        throw Calls.unsupported("importing memory");
    }

    /** Maps or allocates memory. */
    public UcpMemory memoryMap(UcpMemMapParams params) {
        if (params.unsupported != null) {
            throw Calls.unsupported(params.unsupported);
        }
        Calls.run(() -> UcxContext.requireHostMemory(params.memoryType));
        return new UcpMemory(Calls.get(() -> params.allocates
                ? context().allocate(params.length, !params.isReadOnly)
                : context().map(NativeMemory.at(params.address, params.length), !params.isReadOnly)));
    }

    /** Closes its workers and its memory too. */
    @Override
    public void close() {
        setNativeId(null);
        context.close();
    }
}
