package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.memory.ElementType;
import io.weft.messaging.AtomicOp;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Locks that all PEs share. Each is granted in the order of the requests, and is not reentrant.
 *
 * <p>The waiters form a queue, as Mellor-Crummey and Scott describe, so each polls only its own memory.
 */
public final class SymmetricLocks implements AutoCloseable {
    /*
     * The ints of one lock. A PE is written as its number plus one, and nobody as 0.
     *
     *   0  last     on the lock's home PE: who asked last
     *   1  next     on each PE: who asked after it. The one before it adds the sign bit when it lets go.
     */
    private static final int INTS = 2;
    private static final int LAST = 0;
    private static final int NEXT = 1;
    private static final int GRANTED = Integer.MIN_VALUE;
    private static final int NOBODY = 0;

    /** Stands for a thread that waits for a lock, or that has given up and left its place to another. It is never started. */
    private static final Thread QUEUED = Thread.ofPlatform().unstarted(() -> {});

    private final SymmetricInts words;
    private final Shmem shmem;
    private final PeGroup peers;
    private final int self;

    /** If not, a lock belongs to its PE. */
    private final boolean ownedByThreads;

    /** The threads of a PE share its queue entry, so they first exclude each other locally. */
    private final Map<Long, Thread> holders = new ConcurrentHashMap<>();

    SymmetricLocks(Place longs, boolean ownedByThreads) {
        this.shmem = longs.context().team.shmem;
        this.words = new SymmetricInts(longs.as(ElementType.INT)).in(shmem.context());
        this.ownedByThreads = ownedByThreads;
        this.peers = words.place.peers();
        this.self = shmem.pe() + 1;
    }

    /** Returns the number of locks. */
    public long length() {
        return words.length() / INTS;
    }

    /** Waits for a lock. */
    public void lock(long index) {
        SymmetricInts lock = wordsOf("lock", index, false);
        peers.rma.awaitMemory(() -> holders.putIfAbsent(index, QUEUED) == null);
        int before = lock.getAndUpdate(LAST, AtomicOp.SWAP, self, home(index));
        if (before != NOBODY) {
            lock.add(NEXT, self, before - 1);
            peers.rma.awaitTurn(() -> awaitGrant(lock), () -> release(lock, index));
        }
        holders.put(index, Thread.currentThread());
    }

    private void awaitGrant(SymmetricInts lock) {
        lock.await(NEXT, Comparison.LESS, 0);
        int _ = lock.getAndUpdate(NEXT, AtomicOp.XOR, GRANTED, shmem.pe());
    }

    /** Takes a lock if it is free, and tells whether it did. */
    public boolean tryLock(long index) {
        SymmetricInts lock = wordsOf("tryLock", index, false);
        if (holders.putIfAbsent(index, Thread.currentThread()) == null) {
            if (lock.compareAndSwap(LAST, NOBODY, self, home(index)) == NOBODY) {
                return true;
            }
            holders.remove(index);
        }
        return peers.rma.test(false);
    }

    /** Completes the accesses of the default context, and releases a lock that this thread holds. */
    public void unlock(long index) {
        SymmetricInts lock = wordsOf("unlock", index, true);
        shmem.quiet();
        release(lock, index);
    }

    private void release(SymmetricInts lock, long index) {
        if (lock.get(NEXT) != NOBODY || lock.compareAndSwap(LAST, self, NOBODY, home(index)) != self) {
            peers.progress.runUninterrupted(() -> lock.await(NEXT, Comparison.NOT_EQUAL, NOBODY));
            int next = lock.get(NEXT);
            lock.set(NEXT, NOBODY);
            lock.add(NEXT, GRANTED, next - 1);
        }
        holders.remove(index);
    }

    /** Frees the locks. This is a collective call of all PEs. */
    @Override
    public void close() {
        words.close();
    }

    private SymmetricInts wordsOf(String call, long index, boolean held) {
        if (index < 0 || index >= length()) {
            throw peers.error(ErrorClass.COUNT, call + " at index " + index + ", but there are " + length() + " locks");
        }
        if (!ownedByThreads && held && holders.getOrDefault(index, QUEUED).equals(QUEUED)) {
            throw peers.error(ErrorClass.STATE, call + " of a lock that this PE does not hold");
        }
        if (ownedByThreads && Thread.currentThread().equals(holders.get(index)) != held) {
            throw peers.error(
                    ErrorClass.STATE,
                    call + " of a lock that this thread " + (held ? "does not hold" : "holds already"));
        }
        return words.slice(index * INTS, INTS);
    }

    private int home(long index) {
        return (int) (index % shmem.size());
    }
}
