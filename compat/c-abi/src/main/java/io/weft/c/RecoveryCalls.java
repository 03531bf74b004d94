package io.weft.c;

import io.weft.mpi.Agreement;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.ResultRequest;
import io.weft.mpi.Status;
import java.util.stream.IntStream;

/** User-Level Failure Mitigation. */
final class RecoveryCalls {
    private RecoveryCalls() {}

    static void commRevoke(Comm comm) {
        comm.communicator().revoke();
    }

    static boolean commIsRevoked(Comm comm) {
        return comm.communicator().isRevoked();
    }

    static GroupHandle commGetFailed(Comm comm) {
        return GroupHandle.holding(comm.communicator().failedRanks());
    }

    static int commAckFailed(Comm comm, int count) {
        return comm.communicator().acknowledgeFailures(count);
    }

    static void commFailureAck(Comm comm) {
        var _ = commAckFailed(comm, Integer.MAX_VALUE);
    }

    static GroupHandle commFailureGetAcked(Comm comm) {
        int acknowledged = commAckFailed(comm, 0);
        Group failed = comm.communicator().failedRanks();
        return GroupHandle.holding(
                failed.include(IntStream.range(0, acknowledged).toArray()));
    }

    static Comm commShrink(Comm comm) {
        return comm.child(comm.communicator().shrink());
    }

    static RequestHandle commIshrink(Comm comm, Cell result) {
        ResultRequest<Communicator> request = comm.communicator().shrinkAsync();
        result.set(new Comm(request::result, comm.handler).retain());
        return new RequestHandle(request, comm).using(comm);
    }

    static void commAgree(Comm comm, Cell flags) {
        store(comm.communicator().agree((int) flags.get()), flags);
    }

    static RequestHandle commIagree(Comm comm, Cell flags) {
        ResultRequest<Agreement> agreement = comm.communicator().agreeAsync((int) flags.get());
        return new RequestHandle(agreement, comm) {
            @Override
            void describe(Status outcome, long status) {
                super.describe(outcome, status);
                store(agreement.result(), flags);
            }
        }.using(comm);
    }

    /** The flags are valid even if the call then reports a death. */
    private static void store(Agreement agreement, Cell flags) {
        flags.set(agreement.flags());
        if (agreement.hasNewFailures()) {
            throw new Failure(Abi.ERR_PROC_FAILED, "a rank has died, and not all survivors had acknowledged that");
        }
    }
}
