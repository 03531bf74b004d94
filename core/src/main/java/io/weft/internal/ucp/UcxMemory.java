package io.weft.internal.ucp;

import io.weft.internal.rma.RemoteKey;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.shm.MappedFile;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.util.Encoding;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.Worker;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Memory of a context. Packing its key registers it with each worker that the context has then, and the key has an entry for each.
 *
 * <pre>
 *  address:64 | bytes:64 | where the registered range begins:64 | a worker's key, for each
 * </pre>
 */
public final class UcxMemory implements AutoCloseable {
    static final long PAGE = 4096;

    private final UcxContext context;
    private final MemorySegment memory;
    private final Runnable release;
    private final Map<Worker, RegisteredMemory> registrations = new LinkedHashMap<>();
    /** It begins at a multiple of 8, since a peer checks the alignment of an atomic by its offset. */
    private MemorySegment exposed;

    private boolean closed;

    UcxMemory(UcxContext context, MemorySegment memory, boolean writable, Runnable release) {
        this.context = context;
        this.memory = memory;
        this.release = release;
        long before = memory.address() % Long.BYTES;
        MemorySegment aligned = NativeMemory.at(memory.address() - before, before + memory.byteSize());
        this.exposed = writable ? aligned : aligned.asReadOnly();
    }

    /** The program gets a second mapping of the worker's memory, since it may use that after the worker has closed. */
    static UcxMemory share(UcxContext context, Worker worker, long bytes, Runnable onClose) throws IOException {
        RegisteredMemory allocated = worker.allocate(bytes + PAGE);
        SharedMemory mapping;
        try {
            RemoteKey key = RemoteKey.decode(allocated.key());
            if (!key.transport().equals(ShmTransport.NAME)) {
                throw new IOException("shm is not open");
            }
            mapping = MappedFile.attach(key.shared());
        } catch (IOException e) {
            allocated.close();
            throw e;
        }
        MemorySegment whole = mapping.segment();
        UcxMemory shared = new UcxMemory(context, whole.asSlice(PAGE, bytes), true, () -> {
            mapping.close();
            onClose.run();
        });
        shared.exposed = whole.asSlice(whole.byteSize() - allocated.segment().byteSize());
        shared.registrations.put(worker, allocated);
        return shared;
    }

    public long address() {
        return memory.address();
    }

    public long byteSize() {
        return memory.byteSize();
    }

    public byte[] packKey() {
        synchronized (context) {
            if (closed) {
                throw new StatusException(UcsStatus.INVALID_PARAM, "the memory has been unmapped");
            }
            context.workers().forEach(worker -> registrations.computeIfAbsent(worker, _ -> worker.register(exposed)));
            return PackedBytes.KEY.pack(out -> {
                out.writeLong(address());
                out.writeLong(byteSize());
                out.writeLong(exposed.address());
                for (RegisteredMemory registration : registrations.values()) {
                    Encoding.writeField(out, registration.key());
                }
            });
        }
    }

    void forget(Worker worker) {
        registrations.remove(worker);
    }

    /** Revokes its keys, and frees it if the context has allocated it. */
    @Override
    public void close() {
        synchronized (context) {
            if (context.forget(this)) {
                closed = true;
                registrations.values().forEach(RegisteredMemory::close);
                release.run();
            }
        }
    }
}
