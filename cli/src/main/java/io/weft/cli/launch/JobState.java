package io.weft.cli.launch;

import io.weft.cli.hosts.Topology;
import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tracks which ranks have joined, closed and exited, and derives the job's outcome. It is thread-safe. */
final class JobState {
    private final Map<String, Topology> topologies = new HashMap<>();

    /** For each rank its host, or the empty string if that is the launcher's. */
    private List<String> hosts = List.of();

    private int size;
    private final boolean spawned;
    private int children;
    private final BitSet joined = new BitSet();
    private final BitSet left = new BitSet();
    private final BitSet finished = new BitSet();
    private final BitSet ended = new BitSet();
    private final BitSet dead = new BitSet();
    private final Map<Integer, byte[]> addresses = new HashMap<>();
    private @Nullable Failure failure;
    private boolean closed;

    /** The ranks of a spawned job must join, since its parent waits for them. */
    JobState(boolean spawned) {
        this.spawned = spawned;
    }

    synchronized void ready(String host, Topology topology) {
        topologies.put(host, topology);
        notifyAll();
    }

    /** Waits until so many hosts are ready and returns their topologies, or throws the job's failure. */
    synchronized Map<String, Topology> awaitHosts(int count) throws InterruptedException {
        while (failure == null && topologies.size() < count) {
            wait();
        }
        if (failure != null) {
            throw new LaunchException(
                    failure.status(), failure.message().isEmpty() ? "the start was interrupted" : failure.message());
        }
        return Map.copyOf(topologies);
    }

    synchronized void expect(List<String> hostOfRank) {
        hosts = hostOfRank;
        size = hosts.size();
    }

    /** Makes the job's outcome wait for a spawned job, until {@link #removeSpawnedJob}. */
    synchronized void addSpawnedJob() {
        children++;
    }

    synchronized void removeSpawnedJob() {
        children--;
        notifyAll();
    }

    synchronized void join(int rank) throws IOException {
        if (joined.get(rank)) {
            throw new IOException(
                    "this rank has joined its job before, and can do so only once; for both MPI and OpenSHMEM, call Shmem.init(mpi.world())");
        }
        joined.set(rank);
        checkThatAllJoined();
    }

    synchronized void publish(int rank, byte[] address) {
        addresses.put(rank, address);
        notifyAll();
    }

    /**
     * Waits until a rank has published its address. If the job fails first, it waits until the caller's rank has been
     * killed.
     */
    synchronized byte[] awaitAddress(int rank) throws IOException, InterruptedException {
        while (!addresses.containsKey(rank) && !dead.get(rank) && !closed) {
            wait();
        }
        byte[] address = addresses.get(rank);
        if (address == null) {
            throw new IOException("rank " + rank + " has no address");
        }
        return address;
    }

    synchronized void leave(int rank) {
        left.set(rank);
    }

    synchronized boolean hasAnyJoined() {
        return !joined.isEmpty();
    }

    /**
     * Tells whether an exit counts as a process failure under ULFM. A nonzero status after closing is the program's own
     * result.
     */
    synchronized boolean isDeath(int rank, int status) {
        return Failure.isSignal(status) || (!left.get(rank) && (joined.get(rank) || status != 0));
    }

    /**
     * Marks a rank as dead, and returns true if the job now goes on without it. The job fails when no rank is left.
     */
    synchronized boolean markDead(int rank, Failure cause) {
        if (ended.get(rank) || failure != null) {
            return false;
        }
        ended.set(rank);
        dead.set(rank);
        if (dead.cardinality() == size) {
            fail(new Failure(Math.max(1, cause.status()), cause.message() + ", and no rank is left"));
        }
        notifyAll();
        return failure == null;
    }

    synchronized String hostOf(int rank) {
        return hosts.get(rank);
    }

    synchronized void end(int rank, int status) {
        ended.set(rank);
        if (status != 0) {
            fail(Failure.ofExit(rank, hosts.get(rank), status));
        }
        markFinished(rank);
    }

    synchronized void markFinished(int rank) {
        finished.set(rank);
        if (joined.get(rank) && !left.get(rank)) {
            fail(new Failure(1, "rank " + rank + " exited without calling Mpi.close() or MPI.Finalize()"));
        }
        checkThatAllJoined();
        notifyAll();
    }

    /**
     * Fails a job in which some ranks joined and another exited without joining, since they would wait for ever. A job
     * in which no rank joins is valid.
     */
    private void checkThatAllJoined() {
        BitSet absent = (BitSet) finished.clone();
        absent.andNot(joined);
        if ((spawned || !joined.isEmpty()) && !absent.isEmpty()) {
            fail(new Failure(1, "rank " + absent.nextSetBit(0) + " exited without calling Mpi.init() or MPI.Init()"));
        }
    }

    /** Fails the job. Only the first failure counts. */
    synchronized void fail(Failure cause) {
        if (failure == null) {
            failure = cause;
            notifyAll();
        }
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
