package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.CollectiveClose;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.mpi.RmaTeam;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.RmaRequest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All the PEs: a communicator for their collectives, and their access to each other's memory. */
final class PeGroup {
    final RmaTeam rma;
    final Communicator ranks;
    final ProgressEngine progress;
    final boolean deviceAtomics;

    /** A collective call. */
    PeGroup(Communicator parent) {
        this.rma = new RmaTeam(parent, "OpenSHMEM");
        this.ranks = rma.ranks;
        this.progress = rma.progress();
        this.deviceAtomics = rma.hasDeviceAtomics();
        ranks.setName("all PEs");
    }

    /** Starts an access with the engine's lock held, waits for its end, and returns its value. */
    long await(RemoteRegion region, Consumer<RmaRequest> starter) {
        RmaRequest request = new RmaRequest(region);
        progress.run(() -> {
            starter.accept(request);
            progress.await(request);
        });
        requireSuccess(request.failure());
        return request.value();
    }

    void requireSuccess(Completion.@Nullable Failure failure) {
        if (failure != null) {
            throw error(failure.errorClass(), failure.message());
        }
    }

    /** A barrier that throws on all PEs unless they all pass the same description of the call. */
    void agree(Communicator among, String call) {
        long[] extremes = new long[2];
        CollectiveSteps.await(among, call, startAgreeing(among, call, extremes));
        requireSame(among, call, extremes);
    }

    /** Runs {@link #agree} on all PEs as a {@link CollectiveClose}. */
    boolean agreeToClose(String call, Runnable release) {
        if (!CollectiveClose.canMeet(ranks)) {
            release.run();
            return false;
        }
        long[] extremes = new long[2];
        boolean met = CollectiveClose.await(ranks, startAgreeing(ranks, call, extremes), release);
        try {
            if (met) {
                requireSame(ranks, call, extremes);
            }
            return met;
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.INTERRUPTED) {
                throw e;
            }
            // It has met a call that another PE has broken off.
            release.run();
            return false;
        }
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
        rma.team.trace(pe, bytes, inward);
    }

    WeftException error(ErrorClass errorClass, String message) {
        return new WeftException(errorClass, "PE " + ranks.rank() + ": " + message);
    }
}
