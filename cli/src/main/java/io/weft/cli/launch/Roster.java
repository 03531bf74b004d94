package io.weft.cli.launch;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of each rank, and so of the job's outcome. Any thread may use it. */
final class Roster {
    private final int size;
    private final boolean spawned;
    private int children;
    private final BitSet joined = new BitSet();
    private final BitSet left = new BitSet();
    private final BitSet ended = new BitSet();
    private final Map<Integer, byte[]> addresses = new HashMap<>();
    private @Nullable Failure failure;
    private boolean closed;

    /** The ranks of a spawned job must join, since its parent waits for them. */
    Roster(int size, boolean spawned) {
        this.size = size;
        this.spawned = spawned;
    }

    /** Makes the job wait for one that it has spawned, until that is released. */
    synchronized void adopt() {
        children++;
    }

    synchronized void release() {
        children--;
        notifyAll();
    }

    /** Returns false if there is no such rank, or it has joined before. */
    synchronized boolean join(int rank) {
        if (rank < 0 || rank >= size || joined.get(rank)) {
            return false;
        }
        joined.set(rank);
        checkForAbsentee();
        return true;
    }

    synchronized void publish(int rank, byte[] address) {
        addresses.put(rank, address);
        notifyAll();
    }

    /** Waits until a rank has published. If the job ends first, it waits on until the asker has been killed. */
    synchronized byte @Nullable [] awaitAddress(int rank) throws InterruptedException {
        while (rank >= 0 && rank < size && !addresses.containsKey(rank) && !closed) {
            wait();
        }
        return addresses.get(rank);
    }

    synchronized void leave(int rank) {
        left.set(rank);
    }

    synchronized void end(int rank, int status) {
        ended.set(rank);
        if (status != 0) {
            fail(Failure.ofExit(rank, status));
        } else if (joined.get(rank) && !left.get(rank)) {
            fail(new Failure(1, "rank " + rank + " exited without calling Mpi.close() or MPI.Finalize()"));
        }
        checkForAbsentee();
        notifyAll();
    }

    /** A command that never uses Weft is a fine job, but ranks that do would wait for ever for one that does not. */
    private void checkForAbsentee() {
        BitSet absent = (BitSet) ended.clone();
        absent.andNot(joined);
        if ((spawned || !joined.isEmpty()) && !absent.isEmpty()) {
            fail(new Failure(1, "rank " + absent.nextSetBit(0) + " exited without calling Mpi.init() or MPI.Init()"));
        }
    }

    /** The first failure is the job's. */
    synchronized void fail(Failure cause) {
        if (failure == null) {
            failure = cause;
            notifyAll();
        }
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    /** Waits until the job fails, or returns null when all its ranks have ended well. */
    synchronized @Nullable Failure awaitOutcome() throws InterruptedException {
        while (failure == null && (ended.cardinality() < size || children > 0)) {
            wait();
        }
        return failure;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
