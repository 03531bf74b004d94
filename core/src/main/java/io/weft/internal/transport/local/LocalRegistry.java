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
    private final Map<Long, LocalInbox> mailboxes = new ConcurrentHashMap<>();
    private final Map<UUID, MemorySegment> shared = new ConcurrentHashMap<>();

    private final Set<Thread> idleThreads = ConcurrentHashMap.newKeySet();

    /** Makes a switchboard for the given number of ranks. */
    public LocalRegistry(int capacity) {
        this(capacity, false);
    }

    /** A compulsory one is used whatever the setting {@code tls} says, which then speaks of the way between processes. */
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
    public int parties() {
        return capacity < Integer.MAX_VALUE ? capacity : Math.max(1, mailboxes.size());
    }

    Map<Long, LocalInbox> mailboxes() {
        return mailboxes;
    }

    Map<UUID, MemorySegment> shared() {
        return shared;
    }
}
