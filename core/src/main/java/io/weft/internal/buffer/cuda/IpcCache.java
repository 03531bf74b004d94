package io.weft.internal.buffer.cuda;

import io.weft.internal.util.Log;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.LongConsumer;

/**
 * The allocations of other processes that a context has mapped, since opening a handle takes far longer than a copy. They are found by
 * their ids, so a new allocation at an old address is never taken for the old one. A mapping keeps freed memory from being used again,
 * so all those of an exporter are closed when its generation shows that it has freed one.
 */
final class IpcCache {
    private static final int MOST_MAPPINGS = 128;
    private static final long REFUSED = 0;

    private final DeviceContext context;

    /** The least recently used comes first. */
    private final Map<Name, Mapping> mappings = new LinkedHashMap<>(MOST_MAPPINGS, 1, true);

    private record Name(long exporter, long id) {}

    private record Mapping(long address, long bytes, long generation) {}

    IpcCache(DeviceContext context) {
        this.context = context;
    }

    /** Gives the address of an allocation to a reader, and keeps it mapped until that returns. Returns false if it cannot be mapped. */
    synchronized boolean tryUsing(IpcKey key, Log log, LongConsumer reader) {
        if (!key.hasHandle()) {
            return false;
        }
        unmap((name, mapping) -> name.exporter == key.exporter() && mapping.generation < key.generation());
        Name name = new Name(key.exporter(), key.id());
        Mapping mapping = mappings.get(name);
        if (mapping == null) {
            unmap((_, _) -> mappings.size() >= MOST_MAPPINGS);
            mapping = new Mapping(map(key, log), key.bytes(), key.generation());
            mappings.put(name, mapping);
        }
        boolean usable = mapping.address != REFUSED && mapping.bytes == key.bytes();
        if (usable) {
            reader.accept(mapping.address);
        }
        return usable;
    }

    private long map(IpcKey key, Log log) {
        long[] address = {REFUSED};
        try {
            context.run(() -> address[0] = context.driver.openIpcHandle(key.handle()));
        } catch (CudaException e) {
            if (!mappings.isEmpty() && (e.status == CudaHeader.CUDA_ERROR_ALREADY_MAPPED || e.isOutOfMemory())) {
                close();
                return map(key, log);
            }
            log.info("device memory passes through the host, since " + e.getMessage());
        }
        return address[0];
    }

    private void unmap(BiPredicate<Name, Mapping> chosen) {
        for (Iterator<Map.Entry<Name, Mapping>> all = mappings.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<Name, Mapping> entry = all.next();
            if (chosen.test(entry.getKey(), entry.getValue())) {
                unmap(entry.getValue().address);
                all.remove();
            }
        }
    }

    private void unmap(long address) {
        try {
            if (address != REFUSED) {
                context.run(() -> context.driver.call(DriverFunction.IPC_CLOSE, address));
            }
        } catch (IllegalStateException gone) {
            // The mapping ends with its context.
        }
    }

    synchronized void close() {
        unmap((_, _) -> true);
    }
}
