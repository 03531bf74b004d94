package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.Together;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first of the layers of {@link Window}: the calls that say when it may be accessed, and when accesses have ended. */
abstract sealed class Epochs permits Accesses {
    private static final int POSTED = 0;
    private static final int COMPLETED = 1;

    final Parts parts;
    final Communicator ranks;
    private final Locks locks;
    private final boolean amongThreads;
    final int size;
    private volatile boolean lockedAll;
    private volatile boolean fenced;
    private volatile @Nullable BitSet started;
    private volatile Request @Nullable [] posted;
    volatile boolean closed;

    Epochs(Parts parts) {
        this.parts = parts;
        this.ranks = parts.ranks;
        this.size = ranks.size();
        this.locks = new Locks(size);
        this.amongThreads = true;
    }

    /** Ends all accesses of all ranks, and lets them make more. This is a collective call. */
    public void fence() {
        requireNoEpoch("fence");
        Together.run(ranks, () -> parts.waiting.await(parts.completion()));
        fenced = true;
    }

    /** Lets a group {@link #start} to access this rank's part. It does not wait. */
    public void post(Group origins) {
        require(posted == null, "post", "the last post has not been awaited");
        int[] members = members("post", origins);
        posted = Arrays.stream(members)
                .mapToObj(origin -> ranks.receiveAsync(Buf.EMPTY, origin, COMPLETED))
                .toArray(Request[]::new);
        Arrays.stream(members).forEach(origin -> ranks.send(Buf.EMPTY, origin, POSTED, SendMode.BUFFERED));
    }

    /** Waits until each of a group has called {@link #post}, and then lets this rank access them. */
    public void start(Group targets) {
        require(started == null && locks.isEmpty(), "start", "this rank has started already, or holds a lock");
        BitSet open = new BitSet();
        for (int target : members("start", targets)) {
            ranks.receive(Buf.EMPTY, target, POSTED);
            open.set(target);
        }
        fenced = false;
        started = open;
    }

    /** Ends the accesses since {@link #start}. */
    public void complete() {
        BitSet targets = started;
        require(targets != null, "complete", "this rank has not called start");
        started = null;
        try {
            parts.waiting.await(parts.completion());
        } finally {
            requireNonNull(targets).stream()
                    .forEach(target -> ranks.send(Buf.EMPTY, target, COMPLETED, SendMode.BUFFERED));
        }
    }

    /** Waits until each of the group that was given to {@link #post} has called {@link #complete}: MPI's wait. */
    public void await() {
        Request.awaitAll(awaited("await"));
        posted = null;
    }

    /** Is {@link #await} if that would return at once, and tells whether it was. */
    public boolean test() {
        boolean ended = Request.testAll(awaited("test"));
        posted = ended ? null : posted;
        return ended;
    }

    /** Waits for the lock on a rank's part. That rank need make no call. Callers get the lock in the order of their coming. */
    public void lock(int rank, LockMode mode) {
        if (rank != Mpi.PROC_NULL) {
            requireRank("lock", rank);
            require(started == null, "lock", "this rank has called start and not complete");
            require(!lockedAll && !locks.has(rank), "lock", "this rank holds the lock on that part already");
            ControlWords.lock(parts.of(rank), requireNonNull(mode), parts.waiting);
            locks.put(rank, mode);
            fenced = false;
        }
    }

    /** Ends the accesses to a rank's part, and lets go of its lock. */
    public void unlock(int rank) {
        if (rank != Mpi.PROC_NULL) {
            require(!lockedAll, "unlock", "the locks of lockAll need unlockAll");
            Part part = lockedPart("unlock", rank);
            try {
                parts.waiting.await(part.completion());
            } finally {
                release(rank);
            }
        }
    }

    /** Takes the shared lock on every rank's part: now if this rank can load from it, and otherwise with the first access. */
    public void lockAll() {
        require(locks.isEmpty(), "lockAll", "this rank holds a lock already");
        for (int rank = 0; rank < ranks.size(); rank++) {
            if (rank == ranks.rank() || parts.flavor == Window.Flavor.SHARED) {
                lock(rank, LockMode.SHARED);
            }
        }
        lockedAll = true;
    }

    /** Ends all this rank's accesses, and undoes {@link #lockAll}. */
    public void unlockAll() {
        require(lockedAll, "unlockAll", "this rank has not called lockAll");
        try {
            flushAll();
        } finally {
            lockedAll = false;
            locks.ranks().forEach(this::release);
        }
    }

    /** Ends the accesses to a part that this rank has locked, here and there. */
    public void flush(int rank) {
        if (rank != Mpi.PROC_NULL) {
            lockedPart("flush", rank).flush(parts.waiting, amongThreads);
        }
    }

    /** Is {@link #flush} of every part that this rank has locked. */
    public void flushAll() {
        require(!locks.isEmpty(), "flushAll", "this rank holds no lock");
        parts.waiting.await(parts.completion());
    }

    /** Orders this rank's own loads and stores of the window's memory: those before the call come before those after it. */
    public void sync() {
        requireOpen("sync");
        VarHandle.fullFence();
    }

    final void requireAccessible(String call, int rank) {
        requireRank(call, rank);
        if (!isInEpoch(rank)) {
            throw error(
                    ErrorClass.WINDOW_SYNC, call + " with target " + rank + " needs a fence, a start or a lock first");
        }
    }

    final boolean isInEpoch(int rank) {
        BitSet targets = started;
        return fenced || (targets != null ? targets.get(rank) : holds(rank));
    }

    final void requireNoEpoch(String call) {
        require(locks.isEmpty(), call, "this rank holds a lock");
        require(started == null, call, "this rank has called start and not complete");
        require(posted == null, call, "the last post has not been awaited");
    }

    final void requireOpen(String call) {
        if (closed) {
            throw error(ErrorClass.WINDOW, call + " on a window that is closed");
        }
    }

    final void requireRank(String call, int rank) {
        requireOpen(call);
        if (rank < 0 || rank >= size) {
            throw error(
                    ErrorClass.RANK,
                    call + " with target " + rank + ", but the window has ranks 0 to " + (ranks.size() - 1));
        }
    }

    final WeftException error(ErrorClass errorClass, String message) {
        return new WeftException(errorClass, "rank " + ranks.mpi().world().rank() + ": " + message);
    }

    /** Takes a lock that {@link #lockAll} has put off. */
    private boolean holds(int rank) {
        if (locks.has(rank)) {
            return true;
        }
        if (lockedAll) {
            synchronized (locks) {
                if (!locks.has(rank)) {
                    ControlWords.lock(parts.of(rank), LockMode.SHARED, parts.waiting);
                    locks.put(rank, LockMode.SHARED);
                }
            }
        }
        return locks.has(rank);
    }

    private void release(int rank) {
        ControlWords.unlock(parts.of(rank), locks.remove(rank), parts.waiting);
    }

    private Part lockedPart(String call, int rank) {
        requireRank(call, rank);
        require(holds(rank), call, "this rank holds no lock on that part");
        return parts.of(rank);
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
                        .orElseThrow(() -> error(
                                ErrorClass.GROUP,
                                call + " with a group whose rank " + member + " is not in the window")))
                .toArray();
    }

    private void require(boolean holds, String call, String otherwise) {
        requireOpen(call);
        if (!holds) {
            throw error(ErrorClass.WINDOW_SYNC, call + " on a window, but " + otherwise);
        }
    }
}
