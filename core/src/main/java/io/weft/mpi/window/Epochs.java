package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.rma.LocalTarget;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The synchronization of a {@link Window}: when it may be accessed, and when accesses have ended. */
final class Epochs {
    private static final int POSTED = 0;
    private static final int COMPLETED = 1;

    private final WindowParts parts;
    private final Communicator ranks;
    private final Locks locks;
    private final Lock lateLocking = new ReentrantLock();
    private volatile boolean lockedAll;
    private volatile boolean fenced;
    private volatile @Nullable BitSet started;
    private volatile Request @Nullable [] posted;
    volatile boolean closed;

    Epochs(WindowParts parts) {
        this.parts = parts;
        this.ranks = parts.ranks;
        this.locks = new Locks(parts.size);
    }

    void fence() {
        requireNoEpoch("fence");
        CollectiveSteps.run(ranks, parts::flushAll);
        fenced = true;
    }

    void post(Group origins) {
        require(posted == null, "post", "the last post has not been awaited");
        int[] members = members("post", origins);
        posted = Arrays.stream(members)
                .mapToObj(origin -> ranks.receiveAsync(Buf.EMPTY, origin, COMPLETED))
                .toArray(Request[]::new);
        Arrays.stream(members).forEach(origin -> ranks.send(Buf.EMPTY, origin, POSTED, SendMode.BUFFERED));
    }

    void start(Group targets) {
        require(started == null && locks.isEmpty(), "start", "this rank has started already, or holds a lock");
        BitSet open = new BitSet();
        int[] members = members("start", targets);
        // An interrupt must not leave some of the posts taken.
        Arrays.stream(members).forEach(target -> ranks.probe(target, POSTED));
        for (int target : members) {
            ranks.receive(Buf.EMPTY, target, POSTED);
            open.set(target);
        }
        fenced = false;
        started = open;
    }

    void complete() {
        BitSet targets = started;
        require(targets != null, "complete", "this rank has not called start");
        started = null;
        try {
            parts.flushAll();
        } finally {
            requireNonNull(targets).stream()
                    .forEach(target -> ranks.send(Buf.EMPTY, target, COMPLETED, SendMode.BUFFERED));
        }
    }

    void await() {
        Request.awaitAll(awaited("await"));
        posted = null;
    }

    boolean test() {
        boolean ended = Request.testAll(awaited("test"));
        posted = ended ? null : posted;
        return ended;
    }

    void lock(int rank, LockMode mode) {
        if (rank != Mpi.PROC_NULL) {
            requireRank("lock", rank);
            require(started == null, "lock", "this rank has called start and not complete");
            require(!lockedAll && !locks.has(rank), "lock", "this rank holds the lock on that part already");
            parts.lockOn(rank).lock(requireNonNull(mode));
            locks.put(rank, mode, parts.of(rank));
            fenced = false;
        }
    }

    void unlock(int rank) {
        if (rank != Mpi.PROC_NULL) {
            require(!lockedAll, "unlock", "the locks of lockAll need unlockAll");
            requireLocked("unlock", rank);
            try {
                parts.flush(rank);
            } finally {
                release(rank);
            }
        }
    }

    void lockAll() {
        require(locks.isEmpty(), "lockAll", "this rank holds a lock already");
        try {
            for (int rank = 0; rank < ranks.size(); rank++) {
                if (rank == ranks.rank() || parts.flavor == Window.Flavor.SHARED) {
                    lock(rank, LockMode.SHARED);
                }
            }
        } catch (WeftException e) {
            locks.ranks().forEach(this::release);
            throw e;
        }
        lockedAll = true;
    }

    /** Ends the epochs that an interrupt has left open, so that the window can close and no other rank waits for this one. */
    void endIfInterrupted() {
        if (!parts.team.progress().call(parts.team.progress()::isInterrupted)) {
            return;
        }
        if (!locks.isEmpty()) {
            lockedAll = true;
            unlockAll();
        }
        if (started != null) {
            complete();
        }
        Request[] unfinished = posted;
        posted = null;
        if (unfinished != null) {
            Arrays.stream(unfinished).forEach(Request::free);
        }
    }

    void unlockAll() {
        require(lockedAll, "unlockAll", "this rank has not called lockAll");
        try {
            flushAll();
        } finally {
            lockedAll = false;
            locks.ranks().forEach(this::release);
        }
    }

    void flush(int rank) {
        LocalTarget local = locks.localTarget(rank);
        if (local != null) {
            local.flush();
        } else if (rank != Mpi.PROC_NULL) {
            requireLocked("flush", rank);
            parts.flush(rank);
        }
    }

    void flushAll() {
        require(!locks.isEmpty(), "flushAll", "this rank holds no lock");
        parts.flushAll();
    }

    void sync() {
        requireOpen("sync");
        VarHandle.fullFence();
    }

    void requireAccessible(String call, int rank) {
        requireRank(call, rank);
        if (!isInEpoch(rank)) {
            throw parts.error(
                    ErrorClass.WINDOW_SYNC, call + " with target " + rank + " needs a fence, a start or a lock first");
        }
    }

    private boolean isInEpoch(int rank) {
        BitSet targets = started;
        return fenced || (targets != null ? targets.get(rank) : holds(rank));
    }

    /** Returns a part that may be accessed now and is in this process's memory, or null. Any number may be given. */
    @Nullable
    LocalTarget localTarget(int rank) {
        LocalTarget locked = locks.localTarget(rank);
        if (locked != null || closed || rank < 0 || rank >= parts.size || !isInEpoch(rank)) {
            return locked;
        }
        return parts.of(rank) instanceof LocalTarget part ? part : null;
    }

    void requireNoEpoch(String call) {
        require(locks.isEmpty(), call, "this rank holds a lock");
        require(started == null, call, "this rank has called start and not complete");
        require(posted == null, call, "the last post has not been awaited");
    }

    void requireOpen(String call) {
        if (closed) {
            throw parts.error(ErrorClass.WINDOW, call + " on a window that is closed");
        }
    }

    void requireRank(String call, int rank) {
        requireOpen(call);
        if (rank < 0 || rank >= parts.size) {
            throw parts.error(
                    ErrorClass.RANK,
                    call + " with target " + rank + ", but the window has ranks 0 to " + (ranks.size() - 1));
        }
    }

    /** Takes a lock that {@link #lockAll} has put off. */
    private boolean holds(int rank) {
        if (locks.has(rank)) {
            return true;
        }
        if (lockedAll) {
            lateLocking.lock();
            try {
                if (!locks.has(rank)) {
                    parts.lockOn(rank).lock(LockMode.SHARED);
                    locks.put(rank, LockMode.SHARED, parts.of(rank));
                }
            } finally {
                lateLocking.unlock();
            }
        }
        return locks.has(rank);
    }

    private void release(int rank) {
        parts.lockOn(rank).unlock(locks.remove(rank));
    }

    private void requireLocked(String call, int rank) {
        requireRank(call, rank);
        require(holds(rank), call, "this rank holds no lock on that part");
    }

    private Request[] awaited(String call) {
        Request[] requests = posted;
        require(requests != null, call, "this rank has not called post");
        return requireNonNull(requests);
    }

    private int[] members(String call, Group group) {
        Group all = ranks.group();
        return IntStream.range(0, group.size())
                .map(member -> group.translate(member, all)
                        .orElseThrow(() -> parts.error(
                                ErrorClass.GROUP,
                                call + " with a group whose rank " + member + " is not in the window")))
                .toArray();
    }

    private void require(boolean holds, String call, String otherwise) {
        requireOpen(call);
        if (!holds) {
            throw parts.error(ErrorClass.WINDOW_SYNC, call + " on a window, but " + otherwise);
        }
    }
}
