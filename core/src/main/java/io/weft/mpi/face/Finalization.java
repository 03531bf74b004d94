package io.weft.mpi.face;

import io.weft.WeftException;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.common.CollectiveClose;

/** What {@code MPI_Finalize} does beyond {@link Mpi#close}. */
public final class Finalization {
    private Finalization() {}

    /** Is a barrier of all the job's ranks, which a death or a revocation ends without an error. */
    public static void awaitOthers(Mpi mpi) {
        Communicator world = mpi.world();
        try {
            CollectiveClose.await(world, world.async(CollectiveOperations::barrier), () -> {});
        } catch (WeftException e) {
            if (!world.isRevoked() && world.failedRanks().size() == 0) {
                throw e;
            }
        }
    }
}
