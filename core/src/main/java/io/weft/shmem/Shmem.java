package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.internal.config.Setting;
import io.weft.memory.ElementType;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * One processing element (PE) of an OpenSHMEM program.
 *
 * {@snippet :
 * try (Shmem shmem = Shmem.init()) {
 *     SymmetricLongs counter = shmem.allocateLongs(1);
 *     long ticket = counter.getAndAdd(0, 1, 0);
 * }
 * }
 *
 * <p>Each allocation is a collective call of all PEs with the same arguments, and includes a barrier. Its elements are
 * zero, and the first is aligned to 64 bytes or to the given power of two, up to 4,096. If it fails, it throws on all.
 *
 * <p>Any number of threads may make calls at once, but only one at a time may call a team's collectives.
 */
public final class Shmem implements AutoCloseable {
    /** The version of the specification that Weft follows. */
    public static final String SPECIFICATION = "1.6";

    final Heap heap;
    final Set<Team> teams = ConcurrentHashMap.newKeySet();
    private final PeGroup peers;
    private final Team world;
    private final Context context;
    private final boolean ownsMpi;

    /** What each PE of {@link #run} does. */
    @FunctionalInterface
    public interface Program {
        /** Runs one PE. */
        void run(Shmem shmem) throws Exception;
    }

    private Shmem(Communicator parent, boolean ownsMpi) {
        this.ownsMpi = ownsMpi;
        this.peers = new PeGroup(parent);
        this.heap = new Heap(peers);
        this.world = new Team(
                this, peers, peers.ranks, IntStream.range(0, parent.size()).toArray());
        teams.add(world);
        this.context = world.newContext();
        if (pe() == 0) {
            announce();
        }
    }

    private static void announce() {
        if (System.getenv("SHMEM_VERSION") != null) {
            System.err.println("Weft " + Mpi.version() + ", OpenSHMEM " + SPECIFICATION);
        }
        if (System.getenv("SHMEM_INFO") != null) {
            System.err.println("SHMEM_SYMMETRIC_SIZE: " + Setting.SYMMETRIC_SIZE.help());
            System.err.println("SHMEM_VERSION: Prints the version. For the other settings, run weft info -c.");
        }
    }

    /** Joins the job that started this process. This is a collective call. A process that no launcher started is one PE. */
    public static Shmem init() {
        return init(Map.of());
    }

    /** Joins the job, with settings that override system properties and the environment. */
    public static Shmem init(Map<String, String> settings) {
        return new Shmem(Mpi.init(settings).world(), true);
    }

    /** Makes PEs of a communicator's ranks, with the same numbers. This is a collective call, and may be made any number of times. */
    public static Shmem init(Communicator ranks) {
        return new Shmem(ranks, false);
    }

    /**
     * Runs a job whose PEs are threads of this JVM, as {@link Mpi#run} does.
     *
     * @throws RankFailedException with what the first PE to fail threw
     */
    public static void run(int pes, Program program) {
        run(pes, Map.of(), program);
    }

    /** Runs a job of threads, with settings that override system properties and the environment. */
    public static void run(int pes, Map<String, String> settings, Program program) {
        Mpi.run(pes, settings, ranks -> {
            Shmem shmem = init(ranks);
            program.run(shmem);
            // After a failure this would wait for the other PEs.
            shmem.close();
        });
    }

    /** Returns this PE's number, from 0. */
    public int pe() {
        return world.pe();
    }

    /** Returns the number of PEs. */
    public int size() {
        return world.size();
    }

    /** Tells whether a PE of this number exists. */
    public boolean isAccessible(int pe) {
        return world.has(pe);
    }

    /** Returns the team of all PEs. */
    public Team world() {
        return world;
    }

    /** Returns the default context, in which a new array makes its accesses. */
    public Context context() {
        return context;
    }

    /** Returns this PE as an MPI rank. Closing the {@code Shmem} closes it, unless it existed before the {@code Shmem}. */
    public Mpi mpi() {
        return peers.ranks.mpi();
    }

    /** Allocates an array of bytes. */
    public SymmetricBytes allocateBytes(long length) {
        return allocateBytes(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of bytes with an alignment in bytes. */
    public SymmetricBytes allocateBytes(long length, int alignment) {
        return new SymmetricBytes(allocate(ElementType.BYTE, length, alignment));
    }

    /** Allocates an array of shorts. */
    public SymmetricShorts allocateShorts(long length) {
        return allocateShorts(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of shorts with an alignment in bytes. */
    public SymmetricShorts allocateShorts(long length, int alignment) {
        return new SymmetricShorts(allocate(ElementType.SHORT, length, alignment));
    }

    /** Allocates an array of ints. */
    public SymmetricInts allocateInts(long length) {
        return allocateInts(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of ints with an alignment in bytes. */
    public SymmetricInts allocateInts(long length, int alignment) {
        return new SymmetricInts(allocate(ElementType.INT, length, alignment));
    }

    /** Allocates an array of longs. */
    public SymmetricLongs allocateLongs(long length) {
        return allocateLongs(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of longs with an alignment in bytes. */
    public SymmetricLongs allocateLongs(long length, int alignment) {
        return new SymmetricLongs(allocate(ElementType.LONG, length, alignment));
    }

    /** Allocates an array of floats. */
    public SymmetricFloats allocateFloats(long length) {
        return allocateFloats(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of floats with an alignment in bytes. */
    public SymmetricFloats allocateFloats(long length, int alignment) {
        return new SymmetricFloats(allocate(ElementType.FLOAT, length, alignment));
    }

    /** Allocates an array of doubles. */
    public SymmetricDoubles allocateDoubles(long length) {
        return allocateDoubles(length, Heap.LEAST_ALIGNMENT);
    }

    /** Allocates an array of doubles with an alignment in bytes. */
    public SymmetricDoubles allocateDoubles(long length, int alignment) {
        return new SymmetricDoubles(allocate(ElementType.DOUBLE, length, alignment));
    }

    /** Allocates locks. */
    public SymmetricLocks allocateLocks(long count) {
        Heap.Block block = quietHeap().allocate(count, Long.BYTES, "lock", Heap.LEAST_ALIGNMENT);
        return new SymmetricLocks(Place.of(block, context, ElementType.LONG), true);
    }

    /** Allocates an array of bytes that shares no page with another, and does not count toward {@code SHMEM_SYMMETRIC_SIZE}. */
    public SymmetricBytes allocateOutsideHeap(long length) {
        return new SymmetricBytes(Place.of(quietHeap().allocateOutside(length), context, ElementType.BYTE));
    }

    /**
     * Makes an array of off-heap memory that the program has already, with its contents. This is a collective call, in which all PEs
     * give as many bytes. The memory must be open to all threads, and stay open until the array is closed. No peer can map it, so
     * accesses are messages on one host too.
     */
    public SymmetricBytes register(MemorySegment memory) {
        return new SymmetricBytes(Place.of(quietHeap().register(memory), context, ElementType.BYTE));
    }

    private Place allocate(ElementType type, long length, int alignment) {
        return Place.of(quietHeap().allocate(length, type.byteSize(), type.toString(), alignment), context, type);
    }

    /** Completes this PE's pending accesses and returns the heap, so that none lands in memory that has been reused. */
    Heap quietHeap() {
        if (heap.isClosed()) {
            throw peers.error(ErrorClass.STATE, "OpenSHMEM is closed");
        }
        teams.forEach(team -> team.contexts.forEach(Context::quiet));
        return heap;
    }

    /** Calls {@link Context#fence} on the default context. */
    public void fence() {
        context.fence();
    }

    /** Calls {@link Context#quiet()} on the default context. */
    public void quiet() {
        context.quiet();
    }

    /** Completes the accesses of the default context, and waits until all PEs have done so. */
    public void barrier() {
        world.barrier();
    }

    /** Ends all PEs with a status: OpenSHMEM's global exit. In a job of threads it throws. */
    public void abort(int status) {
        peers.ranks.abort(status);
    }

    /** Tells whether {@link #close} has been called. */
    public boolean isClosed() {
        return heap.isClosed();
    }

    /**
     * Completes all accesses, waits for all PEs, and frees every array, team and context. If an exception is leaving the
     * block, the call does not wait for PEs that are far behind.
     */
    @Override
    public void close() {
        if (isClosed()) {
            return;
        }
        boolean deferred = false;
        try {
            Heap _ = quietHeap();
            // A plain barrier could match one of the program's, and let a PE continue after this PE's memory is gone.
            deferred = !peers.agreeToClose("close OpenSHMEM", this::release);
            teams.forEach(Team::end);
        } finally {
            heap.close();
            if (!deferred) {
                release();
            }
            // Also after an error: a PE that waits here with an exception of its own then gets to throw it.
            if (ownsMpi) {
                mpi().close();
            }
        }
    }

    private void release() {
        heap.freeChunks();
        peers.ranks.close();
    }
}
