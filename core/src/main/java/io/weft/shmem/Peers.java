package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.Background;
import io.weft.internal.mpi.CollectiveClose;
import io.weft.internal.mpi.Sideline;
import io.weft.internal.mpi.Together;
import io.weft.internal.mpi.Waiting;
import io.weft.internal.util.Uninterrupted;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All the PEs: a communicator to meet on, and a worker whose progress thread serves them while the program computes. */
final class Peers {
    final Communicator ranks;
    final Waiting waiting;
    final Worker worker;
    final boolean deviceAtomics;
    private final io.weft.internal.collective.schedule.Team members;

    private final Sideline sideline;
    /** The contexts that have had an access under way, and are not closed. */
    final Set<Context> busy = ConcurrentHashMap.newKeySet();

    private final List<byte[]> addresses;

    /** Is a collective call. */
    Peers(Communicator parent) {
        this.ranks = Together.privateCopy(parent, "OpenSHMEM");
        ranks.setName("all PEs");
        this.waiting = new Waiting(ranks);
        this.members = io.weft.internal.collective.schedule.Team.of(ranks);
        this.sideline = new Sideline(ranks.mpi(), () -> busy.stream().allMatch(Context::isSettled));
        this.worker = sideline.worker();
        this.deviceAtomics = Background.wantsDeviceAtomics(ranks);

        this.addresses = ranks.allGatherObjects(worker.address());
    }

    /** Connects on first use. */
    Endpoint endpoint(int pe) {
        Endpoint endpoint = sideline.endpoint(addresses.get(pe), _ -> {});
        await(endpoint.connected());
        return endpoint;
    }

    /** Waits in spite of an interrupt. An access needs no call by its target, so the rank's messages can rest meanwhile. */
    static <T> T await(Operation<T> operation) {
        return Uninterrupted.run(
                operation::await,
                error -> error instanceof WeftException weft && weft.errorClass() == ErrorClass.INTERRUPTED);
    }

    /** Is a barrier that throws on all PEs unless they all give the same words. */
    void agree(Communicator among, String call) {
        long[] extremes = new long[2];
        startAgreeing(among, call, extremes).await();
        requireSame(among, call, extremes);
    }

    /** Is {@link #agree} of all PEs as a {@link CollectiveClose}. */
    boolean agreeToClose(String call, Runnable release) {
        long[] extremes = new long[2];
        boolean met = CollectiveClose.await(ranks, startAgreeing(ranks, call, extremes), release);
        if (met) {
            requireSame(ranks, call, extremes);
        }
        return met;
    }

    private static Request startAgreeing(Communicator among, String call, long[] extremes) {
        extremes[0] = call.hashCode();
        extremes[1] = -extremes[0];
        return among.async(all -> all.allReduce(Buf.of(extremes), Op.MAX));
    }

    private void requireSame(Communicator among, String call, long[] extremes) {
        if (extremes[0] != -extremes[1]) {
            List<String> calls = among.allGatherObjects(call);
            String other = calls.stream()
                    .filter(each -> !each.equals(call))
                    .findFirst()
                    .orElseThrow();
            throw error(
                    ErrorClass.MISMATCH,
                    "asked to " + call + ", but PE " + calls.indexOf(other) + " asked to " + other);
        }
    }

    void trace(int pe, long bytes, boolean inward) {
        members.trace(pe, bytes, inward);
    }

    WeftException error(ErrorClass errorClass, String message) {
        return new WeftException(errorClass, "PE " + ranks.rank() + ": " + message);
    }

    void close() {
        sideline.close();
        ranks.close();
    }
}
