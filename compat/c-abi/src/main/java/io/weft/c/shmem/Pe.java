package io.weft.c.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.AtomicMode;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.mpi.Communicator;
import io.weft.shmem.Shmem;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** This process as a PE, from {@code shmem_init} to {@code shmem_finalize}. */
final class Pe {
    private static volatile @Nullable Pe current;

    final Shmem shmem;
    final SharedState state;
    final SymmetricMemory memory;

    /** If so, no access may bypass Java, which knows which ones must go through the RDMA device. */
    final boolean hasDeviceAtomics;

    final TeamHandle world;
    final Map<Long, TeamHandle> teams = new ConcurrentHashMap<>();
    final AtomicLong lastTeam = new AtomicLong(TeamHandle.SHARED);

    /** The handles of the teams that stand for active sets, by start, stride and size. */
    final Map<List<Integer>, Long> activeSets = new ConcurrentHashMap<>();

    final ContextHandle defaultContext;
    final Map<Long, ContextHandle> contexts = new ConcurrentHashMap<>();

    volatile int threadLevel;

    private Pe(Communicator ranks, SharedState state) {
        this.shmem = Shmem.init(ranks);
        this.state = state;
        this.hasDeviceAtomics = Settings.read(ranks.mpi().settings()).get(Setting.ATOMIC_MODE) == AtomicMode.DEVICE;
        this.memory = new SymmetricMemory(shmem, state);
        this.world = new TeamHandle(TeamHandle.WORLD, shmem.world(), 0);
        this.defaultContext = new ContextHandle(shmem.context(), world, shmem.world());
        teams.put(TeamHandle.WORLD, world);
        teams.put(
                TeamHandle.SHARED,
                new TeamHandle(TeamHandle.SHARED, shmem.world().splitShared(), 0));
    }

    static boolean isInitialized() {
        return current != null;
    }

    static Pe current() {
        Pe pe = current;
        if (pe == null) {
            throw new WeftException(ErrorClass.STATE, "shmem_init has not been called, or shmem_finalize has");
        }
        return pe;
    }

    /** A collective call. */
    static void start(Communicator ranks, SharedState state) {
        current = new Pe(ranks, state);
        state.setPlace(ranks.rank(), ranks.size());
    }

    /** A collective call. */
    static void end() {
        Pe pe = current();
        current = null;
        pe.state.setPlace(0, 0);
        pe.state.forgetFarAccesses();
        pe.memory.withdraw();
        pe.shmem.close();
    }

    WeftException error(String message) {
        return new WeftException(ErrorClass.ARGUMENT, "PE " + shmem.pe() + ": " + message);
    }
}
