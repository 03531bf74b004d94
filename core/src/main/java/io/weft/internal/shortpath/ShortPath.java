package io.weft.internal.shortpath;

import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.collective.Collectives;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.datatype.Storage;
import io.weft.internal.progress.EngineLock;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.TagEngine;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one communicator that need almost no code: short, contiguous, on one host, connected, and on the rank's only calling
 * thread. They matter most in a job's first second, when every method that they pass has to be compiled.
 *
 * <p>A method that finds anything else, a bad argument included, does nothing and says so. The caller then takes the general path. A
 * buffer is a range of bytes in a primitive array or a segment, within its bounds and in native byte order.
 */
@SuppressWarnings("EnumOrdinal") // The type signature of plain elements is the ordinal of their type.
public final class ShortPath {
    /** In place of the size of a message: the general path has to receive it. */
    public static final int NOT_RECEIVED = -1;

    /** The rank that stands for nobody. */
    public static final int PROC_NULL = -3;

    /** The sources and tags of wildcard receives. */
    public static final int ANY_SOURCE = -1;

    public static final int ANY_TAG = -2;

    private static final long SOURCE_BITS = -1L << Integer.SIZE;

    private final TagEngine engine;
    private final RequestCount requests;
    private final Span span = new Span();

    private final boolean inter;
    private final EngineLock lock;
    private final long context;
    private final long sourceBits;
    private final Collectives collectives;
    private final UnaryOperator<WeftException> errorHandler;

    /** The peers that the general path has used so far. */
    private final @Nullable Peer[] peers;

    private boolean closed;

    /** The remote team is the local one, except on an intercommunicator. */
    public ShortPath(
            Team local,
            Team remote,
            Collectives collectives,
            RequestCount requests,
            UnaryOperator<WeftException> errorHandler) {
        this.engine = local.self().engine();
        this.requests = requests;
        this.lock = local.self().engine().progress().engineLock();
        this.context = local.context();
        this.inter = !local.equals(remote);
        this.sourceBits = Team.tag(local.rank(), 0);
        this.peers = remote.knownPeers();
        this.collectives = collectives;
        this.errorHandler = errorHandler;
    }

    /** Needs the engine's lock. */
    public void close() {
        closed = true;
    }

    /** Returns the bits of a message's tag word that a receive compares. */
    public static long maskOf(int source, int tag) {
        return (source == ANY_SOURCE ? 0 : SOURCE_BITS) | (tag == ANY_TAG ? 0 : ~SOURCE_BITS);
    }

    /** Makes a standard send, and tells whether it has. One that the program gets a request for is counted. */
    public boolean trySend(
            Object storage, long offset, long bytes, ElementType type, int destination, int tag, boolean asRequest) {
        Peer peer = destination >= 0 && destination < peers.length ? peers[destination] : null;
        if ((peer == null && destination != PROC_NULL) || tag < 0 || closed || !lock.tryLockForShortPath()) {
            return false;
        }
        try {
            boolean sent = peer == null
                    || peer.trySendShort(context, sourceBits | tag, type.ordinal(), storage, offset, bytes);
            if (sent && asRequest) {
                requests.unawaited++;
            }
            return sent;
        } catch (IllegalStateException | WrongThreadException unusableBuffer) {
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** Receives a message of the same element type if that comes within microseconds, and returns its size or {@link #NOT_RECEIVED}. */
    public int tryReceive(Object storage, long offset, long capacity, ElementType type, int source, int tag) {
        Peer peer = source >= 0 && source < peers.length ? peers[source] : null;
        if ((peer == null && source != PROC_NULL) || tag < 0 || closed || !lock.tryLockForShortPath()) {
            return NOT_RECEIVED;
        }
        try {
            return peer == null
                    ? 0
                    : peer.tryReceiveShort(
                            context, (long) source << Integer.SIZE | tag, type.ordinal(), storage, offset, capacity);
        } catch (IllegalStateException | IllegalArgumentException | WrongThreadException unusableBuffer) {
            return NOT_RECEIVED;
        } finally {
            lock.unlock();
        }
    }

    /** Posts a receive of any size and counts its request, or returns null. */
    public @Nullable Receive tryStartReceive(Object storage, long offset, long capacity, int source, int tag) {
        Peer peer = source >= 0 && source < peers.length ? peers[source] : null;
        if ((peer == null && source != ANY_SOURCE)
                || (tag < 0 && tag != ANY_TAG)
                || closed
                || (storage instanceof MemorySegment && Storage.obstacle(storage, true, Thread.currentThread()) != null)
                || !lock.tryLockForShortPath()) {
            return null;
        }
        try {
            requests.unawaited++;
            return engine.receive(
                    peer, context, Team.tag(source, tag), maskOf(source, tag), span.wrap(storage, offset, capacity));
        } finally {
            span.forget();
            engine.progress().unlock();
        }
    }

    /** Tells whether a receive would accept these arguments, so that a send-receive may send first. */
    public boolean acceptsReceive(Object storage, int source, int tag) {
        return ((source >= 0 && source < peers.length) || source == PROC_NULL)
                && tag >= 0
                && (!(storage instanceof MemorySegment)
                        || Storage.obstacle(storage, true, Thread.currentThread()) == null);
    }

    /** Makes a barrier, and tells whether it has. */
    public boolean tryBarrier() {
        if (closed || !lock.tryLockForShortPath()) {
            return false;
        }
        WeftException failure;
        try {
            return collectives.tryShortBarrier();
        } catch (WeftException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
        throw errorHandler.apply(failure);
    }

    /** Makes an allreduce, and tells whether it has. The two buffers may overlap. */
    public boolean tryAllReduce(
            Object input, long inputOffset, Object output, long outputOffset, long bytes, ElementType type, Op op) {
        if (((input instanceof MemorySegment || output instanceof MemorySegment) && !areUsable(input, output))
                || inter
                || closed
                || !lock.tryLockForShortPath()) {
            return false;
        }
        WeftException failure;
        try {
            return collectives.tryShortAllReduce(input, inputOffset, output, outputOffset, bytes, type, op);
        } catch (WeftException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
        throw errorHandler.apply(failure);
    }

    /** Makes a broadcast, and tells whether it has. */
    public boolean tryBroadcast(Object storage, long offset, long bytes, int root) {
        if (root < 0
                || root >= peers.length
                || (storage instanceof MemorySegment && !areUsable(storage, storage))
                || inter
                || closed
                || !lock.tryLockForShortPath()) {
            return false;
        }
        WeftException failure;
        try {
            return collectives.tryShortBroadcast(storage, offset, bytes, root);
        } catch (WeftException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
        throw errorHandler.apply(failure);
    }

    /** Makes an allgather between two arrays, and tells whether it has. The capacity is that of the output, in bytes. */
    @SuppressWarnings("ReferenceEquality")
    public boolean tryAllGather(
            Object input, long inputOffset, long bytes, Object output, long outputOffset, long capacity) {

        if (input == output
                || input instanceof MemorySegment
                || output instanceof MemorySegment
                || bytes * peers.length > capacity
                || inter
                || closed
                || !lock.tryLockForShortPath()) {
            return false;
        }
        WeftException failure;
        try {
            return collectives.tryShortAllGather(input, inputOffset, output, outputOffset, bytes);
        } catch (WeftException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
        throw errorHandler.apply(failure);
    }

    private static boolean areUsable(Object input, Object output) {
        Thread self = Thread.currentThread();
        return Storage.obstacle(input, false, self) == null && Storage.obstacle(output, true, self) == null;
    }
}
