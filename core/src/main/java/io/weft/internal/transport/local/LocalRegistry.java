package io.weft.internal.transport.local;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Where the ranks of one JVM find each other. Any thread may use it. */
public final class LocalRegistry {
    private final int capacity;
    private final boolean compulsory;
    private final Map<Long, LocalInbox> inboxes = new ConcurrentHashMap<>();
    private final Map<UUID, MemorySegment> shared = new ConcurrentHashMap<>();

    private final Set<Thread> idleThreads = ConcurrentHashMap.newKeySet();

    /** Makes a registry for the given number of ranks. */
    public LocalRegistry(int capacity) {
        this(capacity, false);
    }

    /** A compulsory registry is used even if {@code tls} excludes it. That setting then applies only between processes. */
    public LocalRegistry(int capacity, boolean compulsory) {
        this.capacity = capacity;
        this.compulsory = compulsory;
    }

    public boolean isCompulsory() {
        return compulsory;
    }

    /** Returns the threads of this JVM that do nothing unless a rank of the job does. */
    public Set<Thread> idleThreads() {
        return idleThreads;
    }

    public int capacity() {
        return capacity;
    }

    /** Returns how many ranks or workers share the JVM's heap, as far as it knows. */
    public int engineCount() {
        return capacity < Integer.MAX_VALUE ? capacity : Math.max(1, inboxes.size());
    }

    Map<Long, LocalInbox> inboxes() {
        return inboxes;
    }

    Map<UUID, MemorySegment> shared() {
        return shared;
    }
}
