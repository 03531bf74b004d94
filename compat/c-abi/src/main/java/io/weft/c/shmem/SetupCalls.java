package io.weft.c.shmem;

import io.weft.c.Cell;
import io.weft.c.World;
import io.weft.mpi.Mpi;

/** The start and the end of OpenSHMEM. */
final class SetupCalls {
    private static final int THREAD_SERIALIZED = 2;
    private static final int THREAD_MULTIPLE = 3;

    private SetupCalls() {}

    /**
     * Returns the level of thread support.
     *
     * @param alone whether this process is to be the only PE, as it is while it trains the JVM's cache after {@code MPI_Init}
     */
    static synchronized int init(long state, int requested, boolean alone) {
        if (!Pe.isInitialized()) {
            Mpi mpi = alone ? World.mpi() : World.retain(requested == THREAD_MULTIPLE);
            Pe.start(alone ? mpi.self() : mpi.world(), new SharedState(state));
            Pe.current().threadLevel =
                    Math.min(requested, mpi.allowsConcurrentCalls() ? THREAD_MULTIPLE : THREAD_SERIALIZED);
        }
        return Pe.current().threadLevel;
    }

    static synchronized void finish() {
        Pe.end();
        World.closeSession();
    }

    static void globalExit(int status) {
        World.abort(0, status);
    }

    static void queryThread(Cell provided) {
        provided.set(Pe.current().threadLevel);
    }
}
