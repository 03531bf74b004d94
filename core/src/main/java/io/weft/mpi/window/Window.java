package io.weft.mpi.window;

import io.weft.ErrorClass;
import io.weft.internal.datatype.BufferLocation;
import io.weft.internal.mpi.Background;
import io.weft.memory.Buf;
import io.weft.mpi.Attributes;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Mpi;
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
public final class Window extends Accesses implements AutoCloseable {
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

    private Window(Parts parts) {
        super(parts);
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
        return new Window(Parts.open(ranks, Flavor.CREATED, memory, memory.byteSize(), unit));
    }

    /** Makes a window of new, zeroed memory, which ranks on one host access by loads and stores. This is a collective call. */
    public static Window allocate(Communicator ranks, long bytes, int unit) {
        return new Window(Parts.open(ranks, Flavor.ALLOCATED, Buf.EMPTY, bytes, unit));
    }

    /**
     * Makes a window of new, zeroed memory in which each rank's part follows that of the rank before, and all can
     * {@linkplain #segment(int) see} all. This is a collective call of ranks on one host.
     */
    public static Window allocateShared(Communicator ranks, long bytes, int unit) {
        return new Window(Parts.open(ranks, Flavor.SHARED, Buf.EMPTY, bytes, unit));
    }

    /** Makes a window with no memory, to which each rank may {@link #attach} some. This is a collective call. */
    public static Window createDynamic(Communicator ranks) {
        return new Window(Parts.open(ranks, Flavor.DYNAMIC, Buf.EMPTY, 0, 1));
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
            throw error(
                    ErrorClass.ARGUMENT,
                    "attach of " + memory.byteSize() + " bytes at displacement " + displacement
                            + ", which is negative or taken");
        }
    }

    /** Undoes the {@link #attach} at a displacement. One that Weft has chosen is never chosen again. */
    public void detach(long displacement) {
        requireFlavor("detach", Flavor.DYNAMIC);
        if (!parts.ownMemory().detach(displacement)) {
            throw error(ErrorClass.ARGUMENT, "detach, but nothing is attached at displacement " + displacement);
        }
    }

    /** Returns this rank's part. */
    public Buf buffer() {
        return parts.own();
    }

    /** Returns this rank's part of an allocated or a shared window. It must not be used once the window is closed. */
    public MemorySegment segment() {
        requireFlavor("segment", parts.flavor == Flavor.SHARED ? Flavor.SHARED : Flavor.ALLOCATED);
        return (MemorySegment) BufferLocation.storage(parts.own());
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
        requireRank("segment", rank);
        return parts.shared().get(rank);
    }

    /** Returns the size of a rank's part in bytes, which is 0 in a dynamic window. */
    public long byteSize(int rank) {
        requireRank("byteSize", rank);
        return parts.bytes(rank);
    }

    /** Returns the bytes that a displacement into a rank's part counts. */
    public int unit(int rank) {
        requireRank("unit", rank);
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
        if (closed) {
            return;
        }
        requireNoEpoch("close");
        attributes().clear();
        closed = true;
        try {
            parts.waiting.await(parts.completion());
        } finally {
            parts.closeWithOthers();
        }
    }

    private void requireAttachable(Buf memory) {
        requireFlavor("attach", Flavor.DYNAMIC);
        Background.requireUsable("a window", memory, true, true);
    }

    private void requireFlavor(String call, Flavor needed) {
        requireOpen(call);
        if (parts.flavor != needed) {
            throw error(
                    ErrorClass.WINDOW,
                    call + " needs a window that is " + needed + ", and this one is " + parts.flavor);
        }
    }
}
