package io.weft.mpi.window;

import io.weft.ErrorClass;
import io.weft.internal.mpi.AsyncWork;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Attributes;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * Memory that each rank of a communicator lets the others read and write, without a call of its own.
 *
 * {@snippet :
 * try (Window counter = Window.allocate(world, Long.BYTES, Long.BYTES)) {
 *     counter.lockAll();
 *     long ticket = counter.getAndUpdate(Target.at(0, 0), Op.SUM, 1);
 *     counter.unlockAll();
 * }
 * }
 *
 * <p>An access needs an epoch: it lies between two {@linkplain #fence fences}, between {@link #start(Group) start} and
 * {@link #complete}, or under a {@link #lock}. It has ended when the epoch has, or after a {@link #flush}. Accumulates are
 * atomic item by item, and those of one origin keep their order. Puts and gets have no order.
 *
 * <p>Every access is checked against the target's bounds, and one beyond them throws at the origin. In a dynamic window
 * that may be as late as the call that ends the access.
 */
public final class Window implements AutoCloseable {
    /** How a window got its memory. */
    public enum Flavor {
        /** By {@link #create}. */
        CREATED,
        /** By {@link #allocate}. */
        ALLOCATED,
        /** By {@link #allocateShared}. */
        SHARED,
        /** By {@link #attach}. */
        DYNAMIC
    }

    private final WindowParts parts;
    private final Communicator ranks;
    private final Epochs epochs;
    private final Accesses accesses;

    private Window(WindowParts parts) {
        this.parts = parts;
        this.ranks = parts.ranks;
        this.epochs = new Epochs(parts);
        this.accesses = new Accesses(epochs, parts);
    }

    /** Is {@link #create(Communicator, Buf, int)} with displacements that count the buffer's elements. */
    public static Window create(Communicator ranks, Buf memory) {
        return create(ranks, memory, memory.elementType().byteSize());
    }

    /**
     * Makes a window of each rank's buffer, on or off the heap. This is a collective call.
     *
     * @param unit the bytes that a displacement into this rank's part counts
     */
    public static Window create(Communicator ranks, Buf memory, int unit) {
        return new Window(WindowParts.open(ranks, Flavor.CREATED, memory, memory.byteSize(), unit));
    }

    /** Makes a window of new, zeroed memory, which ranks on one host access by loads and stores. This is a collective call. */
    public static Window allocate(Communicator ranks, long bytes, int unit) {
        return new Window(WindowParts.open(ranks, Flavor.ALLOCATED, Buf.EMPTY, bytes, unit));
    }

    /**
     * Makes a window of new, zeroed memory in which each rank's part follows that of the rank before, and all can
     * {@linkplain #segment(int) see} all. This is a collective call of ranks on one host.
     */
    public static Window allocateShared(Communicator ranks, long bytes, int unit) {
        return new Window(WindowParts.open(ranks, Flavor.SHARED, Buf.EMPTY, bytes, unit));
    }

    /** Makes a window with no memory, to which each rank may {@link #attach} some. This is a collective call. */
    public static Window createDynamic(Communicator ranks) {
        return new Window(WindowParts.open(ranks, Flavor.DYNAMIC, Buf.EMPTY, 0, 1));
    }

    /** Adds a buffer to this rank's part of a dynamic window, and returns the displacement of its first byte. */
    public long attach(Buf memory) {
        requireAttachable(memory);
        return parts.ownMemory().attach(memory);
    }

    /** Is {@link #attach(Buf)} at a displacement of the caller's choice, such as the memory's address. Buffers must not overlap. */
    public void attach(Buf memory, long displacement) {
        requireAttachable(memory);
        if (!parts.ownMemory().tryAttaching(memory, displacement)) {
            throw parts.error(
                    ErrorClass.ARGUMENT,
                    "attach of " + memory.byteSize() + " bytes at displacement " + displacement
                            + ", which is negative or taken");
        }
    }

    /** Undoes the {@link #attach} at a displacement. One that Weft has chosen is never chosen again. */
    public void detach(long displacement) {
        requireFlavor("detach", Flavor.DYNAMIC);
        if (!parts.ownMemory().detach(displacement)) {
            throw parts.error(ErrorClass.ARGUMENT, "detach, but nothing is attached at displacement " + displacement);
        }
    }

    /** Starts to copy data to a target. The data may be changed as soon as the call returns. */
    public void put(Buf data, Target target) {
        accesses.put(data, target);
    }

    /** Starts to fill a buffer from a target. The buffer belongs to Weft until the access has ended. */
    public void get(Buf buffer, Target target) {
        accesses.get(buffer, target);
    }

    /** Starts to combine data with a target's items by one of the constants of {@link Op}. */
    public void accumulate(Buf data, Target target, Op op) {
        accesses.accumulate(data, target, op);
    }

    /** Is {@link #accumulate} that also gets the items as they were: MPI's get-accumulate and fetch-and-op. */
    public void getAndAccumulate(Buf data, Buf result, Target target, Op op) {
        accesses.getAndAccumulate(data, result, target, op);
    }

    /** Is a {@link #put} that is atomic as {@link #accumulate} is. */
    public void replace(Buf data, Target target) {
        accesses.replace(data, target);
    }

    /** Is {@link #replace} that also gets the items as they were. */
    public void swap(Buf data, Buf result, Target target) {
        accesses.swap(data, result, target);
    }

    /** Is a {@link #get} that is atomic as {@link #accumulate} is. */
    public void getAtomic(Buf result, Target target) {
        accesses.getAtomic(result, target);
    }

    /** Starts to replace one item if it has the expected bits. The result is the item as it was. */
    public void compareAndSwap(Buf expected, Buf value, Buf result, Target target) {
        accesses.compareAndSwap(expected, value, result, target);
    }

    /** Combines a value with one long of a locked part, waits for the end, and returns the long as it was. */
    public long getAndUpdate(Target target, Op op, long value) {
        return accesses.getAndUpdate(target, op, value);
    }

    /** Replaces one long of a locked part if it is as expected, waits for the end, and returns the long as it was. */
    public long compareAndSwap(Target target, long expected, long value) {
        return accesses.compareAndSwap(target, expected, value);
    }

    /**
     * Returns a request that ends when this rank's accesses so far to a rank's part have. After a {@link #put} it is MPI's
     * rput, and so for the other request forms.
     */
    public Request flushAsync(int rank) {
        return accesses.flushAsync(rank);
    }

    /** Ends all accesses of all ranks, and lets them make more. This is a collective call. */
    public void fence() {
        epochs.fence();
    }

    /** Lets a group {@link #start} to access this rank's part. It does not wait. */
    public void post(Group origins) {
        epochs.post(origins);
    }

    /** Waits until each of a group has called {@link #post}, and then lets this rank access them. */
    public void start(Group targets) {
        epochs.start(targets);
    }

    /** Ends the accesses since {@link #start}. */
    public void complete() {
        epochs.complete();
    }

    /** Waits until each of the group that was given to {@link #post} has called {@link #complete}: MPI's wait. */
    public void await() {
        epochs.await();
    }

    /** Is {@link #await} if that would return at once, and tells whether it was. */
    public boolean test() {
        return epochs.test();
    }

    /** Waits for the lock on a rank's part. That rank need make no call. Callers get the lock in the order of their coming. */
    public void lock(int rank, LockMode mode) {
        epochs.lock(rank, mode);
    }

    /** Ends the accesses to a rank's part, and lets go of its lock. */
    public void unlock(int rank) {
        epochs.unlock(rank);
    }

    /** Takes the shared lock on every rank's part: now if this rank can load from it, and otherwise with the first access. */
    public void lockAll() {
        epochs.lockAll();
    }

    /** Ends all this rank's accesses, and undoes {@link #lockAll}. */
    public void unlockAll() {
        epochs.unlockAll();
    }

    /** Ends the accesses to a part that this rank has locked, here and there. */
    public void flush(int rank) {
        epochs.flush(rank);
    }

    /** Is {@link #flush} of every part that this rank has locked. */
    public void flushAll() {
        epochs.flushAll();
    }

    /** Orders this rank's own loads and stores of the window's memory: those before the call come before those after it. */
    public void sync() {
        epochs.sync();
    }

    /** Returns this rank's part. */
    public Buf buffer() {
        return parts.own();
    }

    /** Returns this rank's part of an allocated or a shared window. It must not be used once the window is closed. */
    public MemorySegment segment() {
        requireFlavor("segment", parts.flavor == Flavor.SHARED ? Flavor.SHARED : Flavor.ALLOCATED);
        return (MemorySegment) parts.own().base();
    }

    /** Returns a rank's part of a shared window or, for {@link Mpi#PROC_NULL}, the first part that is not empty. */
    public MemorySegment segment(int rank) {
        requireFlavor("segment", Flavor.SHARED);
        if (rank == Mpi.PROC_NULL) {
            return parts.shared().stream()
                    .filter(part -> part.byteSize() > 0)
                    .findFirst()
                    .orElse(parts.shared().getFirst());
        }
        epochs.requireRank("segment", rank);
        return parts.shared().get(rank);
    }

    /** Returns the size of a rank's part in bytes, which is 0 in a dynamic window. */
    public long byteSize(int rank) {
        epochs.requireRank("byteSize", rank);
        return parts.bytes(rank);
    }

    /** Returns the bytes that a displacement into a rank's part counts. */
    public int unit(int rank) {
        epochs.requireRank("unit", rank);
        return parts.unit(rank);
    }

    /** Returns how the window got its memory. */
    public Flavor flavor() {
        return parts.flavor;
    }

    /** Returns the ranks of the window. */
    public Group group() {
        return ranks.group();
    }

    /** Returns the values that are kept on the window, which are disposed of when it is closed. */
    public Attributes attributes() {
        return ranks.attributes();
    }

    /** Returns the name that it was given on this rank, or the empty string. */
    public String name() {
        return ranks.name();
    }

    /** Names the window on this rank. */
    public void setName(String name) {
        ranks.setName(name);
    }

    /** Returns the hints that it was given. Weft keeps them, and needs none. */
    public Map<String, String> info() {
        return ranks.info();
    }

    /** Adds hints, which replace those of the same keys. */
    public void setInfo(Map<String, String> hints) {
        ranks.setInfo(hints);
    }

    /**
     * Frees the window once every rank has called this. No lock may be held, and no start or post be open. If an
     * exception is leaving the window's block, the call does not wait for ranks that are far behind.
     */
    @Override
    public void close() {
        if (epochs.closed) {
            return;
        }
        epochs.endIfInterrupted();
        epochs.requireNoEpoch("close");
        attributes().clear();
        epochs.closed = true;
        try {
            parts.flushAll();
        } finally {
            parts.closeWithOthers();
        }
    }

    private void requireAttachable(Buf memory) {
        requireFlavor("attach", Flavor.DYNAMIC);
        AsyncWork.requireUsable("a window", memory, true, true);
    }

    private void requireFlavor(String call, Flavor needed) {
        epochs.requireOpen(call);
        if (parts.flavor != needed) {
            throw parts.error(
                    ErrorClass.WINDOW,
                    call + " needs a window that is " + needed + ", and this one is " + parts.flavor);
        }
    }
}
