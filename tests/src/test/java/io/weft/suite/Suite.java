package io.weft.suite;

import io.weft.junit.MpiTransports;
import io.weft.mpi.Communicator;
import io.weft.shmem.Shmem;

/**
 * A class of tests that must hold over every transport. Its ranks share no fields, so that {@link SuiteMain} can run
 * the same tests as processes.
 */
@MpiTransports({"local", "shm", "tcp", "ud"})
abstract class Suite {
    static final int TAG = 7;

    /** On both sides of each size at which the protocol changes. */
    static final int[] SIZES = {
        0, 1, 32, 33, 1000, 16_384, 16_385, 65_408, 65_409, 65_536, 65_537, 131_072, 131_073, 1_000_003
    };

    static int next(Communicator world) {
        return (world.rank() + 1) % world.size();
    }

    static int next(Shmem shmem) {
        return (shmem.pe() + 1) % shmem.size();
    }

    static int previous(Communicator world) {
        return (world.rank() + world.size() - 1) % world.size();
    }

    static int previous(Shmem shmem) {
        return (shmem.pe() + shmem.size() - 1) % shmem.size();
    }
}
