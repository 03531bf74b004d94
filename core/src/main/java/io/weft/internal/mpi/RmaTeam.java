package io.weft.internal.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.config.AtomicMode;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.rma.AccumulateLock;
import io.weft.internal.rma.PendingAccesses;
import io.weft.internal.rma.Region;
import io.weft.internal.rma.RemoteKey;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.RemoteTarget;
import io.weft.internal.rma.RmaEngine;
import io.weft.internal.tag.Peer;
import io.weft.internal.util.DaemonThread;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ranks of a window or of OpenSHMEM, as they expose memory to each other and wait for it. Any thread may use it. */
public final class RmaTeam implements RemoteTarget.Members {
    /** Nobody announces a store to mapped memory, so a thread that waits for one looks this often. */
    private static final long LONGEST_NAP_NANOS = 500_000;

    public final Communicator ranks;
    public final Team team;
    private final Rank self;
    private final ProgressEngine progress;
    private final RmaEngine rma;
    private final boolean deviceAtomics;

    /** Whether the ranks' background threads serve accesses. Until then, all memory has to be mapped. */
    private boolean served;

    /** Is a collective call, which makes a communicator of its own. */
    public RmaTeam(Communicator parent, String user) {
        this.ranks = CollectiveSteps.privateCopy(parent, user);
        this.team = ranks.unwrap(Team.class);
        this.self = team.self();
        this.progress = self.engine().progress();
        this.rma = progress.call(self::rma);
        this.deviceAtomics = self.engine().settings().get(Setting.ATOMIC_MODE) == AtomicMode.DEVICE;
    }

    @Override
    public ProgressEngine progress() {
        return progress;
    }

    @Override
    public int rank() {
        return team.rank();
    }

    @Override
    public boolean hasDeviceAtomics() {
        return deviceAtomics;
    }

    /** Makes a region of zeroed memory. The purpose begins the error. */
    public Region allocate(long bytes, String purpose) {
        return progress.call(() -> {
            try {
                return rma.allocate(bytes);
            } catch (IOException e) {
                throw new WeftException(ErrorClass.NO_MEMORY, purpose + ": " + e.getMessage(), e);
            }
        });
    }

    public Region register(MemorySegment memory) {
        return progress.call(() -> rma.register(memory));
    }

    public void revoke(Region region) {
        progress.run(() -> rma.revoke(region));
    }

    /** Returns the lock on accumulates whose words begin a segment. */
    public AccumulateLock lockIn(MemorySegment words) {
        return new AccumulateLock(words, rank(), this::deathOf);
    }

    private Completion.@Nullable Failure deathOf(int member) {
        return member >= 0 && member < team.size() && team.dead().contains(team.jobRankOf(member))
                ? self.deathOf(team.jobRankOf(member))
                : null;
    }

    /** Has the background thread serve accesses while the program computes. Every rank calls it, or none. */
    public void serve() {
        served = true;
        progress.run(progress::startBackgroundThread);
    }

    /**
     * Is {@link #serve} unless all ranks can map each other's allocated memory. They can if each maps that of the next. This is a
     * collective call, with the key of one such region of each rank.
     */
    public void serveUnlessMappable(List<byte[]> keys) {
        int next = (rank() + 1) % team.size();
        boolean mapped = !deviceAtomics
                && progress.call(() -> {
                    RemoteRegion region = open(next, keys.get(next));
                    boolean succeeded = region.segment() != null;
                    region.unmap();
                    return succeeded;
                });
        if (ranks.allReduce(mapped ? 1 : 0, Op.MIN) == 0) {
            serve();
        }
    }

    /** Returns a member's region, mapped if that is possible. */
    public RemoteRegion reach(int member, byte[] key) {
        RemoteRegion region = progress.call(() -> open(member, key));
        if (!served && region.segment() == null) {
            Completion.Failure loss = progress.call(() -> team.peer(member).tryConnecting());
            throw loss != null
                    ? self.error(loss.errorClass(), loss.message())
                    : self.error(
                            ErrorClass.PEER_FAILED,
                            "cannot map the memory of " + team.peer(member)
                                    + ": it has ended, or this process may map no more");
        }
        return region;
    }

    private RemoteRegion open(int member, byte[] key) {
        try {
            RemoteRegion region = new RemoteRegion(rma.endpoint(team.peer(member)), RemoteKey.decode(key));
            region.tryMapping();
            return region;
        } catch (IOException e) {
            throw self.error(
                    ErrorClass.MISMATCH,
                    team.peer(member) + " is in another call, and has sent no key to its memory",
                    e);
        }
    }

    public void unmap(RemoteRegion region) {
        progress.run(region::unmap);
    }

    /** Waits for the accesses so far to some peers, and returns the first that has failed since the last flush. */
    public Completion.@Nullable Failure flush(PendingAccesses pending, Predicate<Peer> toPeer) {
        if (pending.isEmpty()) {
            return null;
        }
        return progress.call(() -> {
            self.await(pending.flush(toPeer));
            return pending.takeFailure(toPeer);
        });
    }

    /** Returns the outcome of a poll by the program, and after a failed one keeps the rank's messages moving. */
    public boolean test(boolean met) {
        if (!met) {
            progress.run(() -> {
                boolean _ = progress.test(() -> false);
                requireWhole();
            });
        }
        return met;
    }

    /** Asks the condition with the engine's lock held, and throws if a member dies or the thread is interrupted. */
    @Override
    public void awaitMemory(BooleanSupplier changed) {
        self.await(new Condition() {
            @Override
            public boolean isMet() {
                if (changed.getAsBoolean()) {
                    return true;
                }
                requireWhole();
                if (progress.isInterrupted()) {
                    throw self.error(
                            ErrorClass.INTERRUPTED,
                            "the thread was interrupted while it waited for a lock or a change of memory");
                }
                return false;
            }

            @Override
            public long longestNapNanos() {
                return LONGEST_NAP_NANOS;
            }

            @Override
            public boolean explain(List<Wait> waits) {
                return waits.add(Wait.of(Wait.Kind.MEMORY, 0));
            }
        });
    }

    /**
     * Waits for a lock whose queue this rank has joined. If the thread is interrupted, another takes over its place, and passes the lock on
     * when its turn has come, since the ranks behind it would otherwise wait for ever.
     */
    public void awaitTurn(Runnable wait, Runnable passOn) {
        try {
            wait.run();
        } catch (WeftException e) {
            if (e.errorClass() == ErrorClass.INTERRUPTED) {
                var _ = self.resources().addThread(DaemonThread.start("lock", () -> passOnInTurn(wait, passOn)));
            }
            throw e;
        }
    }

    private void passOnInTurn(Runnable wait, Runnable passOn) {
        try {
            wait.run();
            passOn.run();
        } catch (WeftException | IllegalStateException closed) {
            self.engine().log().debug("a lock was not passed on: " + closed.getMessage());
        }
    }

    /** Nobody knows which rank was to change the memory, so any death ends a wait. So does a rank that has closed Weft with this team still open. */
    private void requireWhole() {
        Completion.Failure fault = team.faultOrFinish();
        if (fault != null) {
            throw self.error(fault.errorClass(), "waiting for a change of memory: " + fault.message());
        }
    }
}
