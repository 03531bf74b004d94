package io.weft.internal.ucp;

import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Log;
import io.weft.messaging.Messaging;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UCP's context: the settings of its workers, and the memory that peers reach through any of them. Any thread may use it. */
public final class UcxContext implements AutoCloseable {
    /** The number of {@code UCS_MEMORY_TYPE_HOST}, and the one that leaves the type open. */
    public static final int HOST_MEMORY = 0;

    public static final int UNKNOWN_MEMORY = 10;
    /** Each takes a descriptor. */
    private static final int MOST_SHARED_ALLOCATIONS = 64;

    final Log log;
    private final Messaging messaging;
    private final List<Worker> workers = new ArrayList<>();
    private final Set<UcxWorker> owners = new HashSet<>();
    private final Set<UcxMemory> memories = new HashSet<>();
    private int sharedAllocations;
    /** A worker that was made for the sake of memory, and is the next that the program gets. */
    private @Nullable Worker spare;

    public UcxContext(UcxConfig config) {
        Map<String, String> settings = config.settings();
        this.messaging = Messaging.init(settings);
        this.log = new Log("ucp", Settings.read(settings).get(Setting.LOG_LEVEL));
    }

    public static void requireHostMemory(int type) {
        if (type != HOST_MEMORY && type != UNKNOWN_MEMORY) {
            throw new StatusException(UcsStatus.UNSUPPORTED, "only host memory is supported, and not the type " + type);
        }
    }

    /** The id is what a listener sees of this worker's endpoints, if they send it. */
    public synchronized UcxWorker newWorker(long clientId) {
        Worker worker = spare != null ? spare : open();
        spare = null;
        UcxWorker owner = new UcxWorker(this, worker, clientId);
        owners.add(owner);
        return owner;
    }

    private Worker open() {
        Worker worker = messaging.newWorker(Threading.DEFERRED_CALLBACKS);
        workers.add(worker);
        return worker;
    }

    /** Returns at least one. Call it with this object's lock held. */
    List<Worker> workers() {
        if (workers.isEmpty()) {
            spare = open();
        }
        return workers;
    }

    public synchronized List<String> describe() {
        return workers().getFirst().describe();
    }

    /** Maps memory of the program. */
    public synchronized UcxMemory map(MemorySegment memory, boolean writable) {
        return add(new UcxMemory(this, memory, writable, () -> {}));
    }

    /** Allocates zeroed memory at the start of a page. If it can, it is memory that peers on this host map. */
    public synchronized UcxMemory allocate(long bytes, boolean writable) {
        if (bytes < 0 || bytes > Long.MAX_VALUE / 4) {
            throw new StatusException(
                    UcsStatus.NO_MEMORY, "there is no memory for " + Long.toUnsignedString(bytes) + " bytes");
        }
        if (writable && sharedAllocations < MOST_SHARED_ALLOCATIONS) {
            try {
                UcxMemory shared = UcxMemory.share(this, workers().getFirst(), bytes, () -> sharedAllocations--);
                sharedAllocations++;
                return add(shared);
            } catch (IOException | WeftException e) {
                log.debug("peers cannot map " + bytes + " allocated bytes: " + e.getMessage());
            }
        }
        Arena arena = Arena.ofShared();
        return add(new UcxMemory(this, arena.allocate(bytes, UcxMemory.PAGE), writable, arena::close));
    }

    private UcxMemory add(UcxMemory memory) {
        memories.add(memory);
        return memory;
    }

    /** Tells whether it was still mapped. Call it with this object's lock held. */
    boolean forget(UcxMemory memory) {
        return memories.remove(memory);
    }

    synchronized void forget(UcxWorker owner) {
        owners.remove(owner);
        workers.remove(owner.worker);
        memories.forEach(memory -> memory.forget(owner.worker));
    }

    /** Closes the workers, and leaves the memory to threads that may still use it. */
    public synchronized void closeWorkers() {
        List.copyOf(owners).forEach(UcxWorker::close);
        messaging.close();
    }

    @Override
    public synchronized void close() {
        closeWorkers();
        List.copyOf(memories).forEach(UcxMemory::close);
    }
}
