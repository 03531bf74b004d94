package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Machine;
import io.weft.base.Version;
import io.weft.base.settings.Settings;
import io.weft.collective.schedule.Team;
import io.weft.job.Job;
import io.weft.job.Rank;
import io.weft.job.ThreadJob;
import java.util.Map;

/**
 * One rank's membership of a job.
 *
 * {@snippet :
 * try (Mpi mpi = Mpi.init()) {
 *     Communicator world = mpi.world();
 *     double total = world.allReduce(partial, Op.SUM);
 * }
 * }
 *
 * <p>Any thread may make a rank's calls, but only one at a time. An interrupt does not end a call, and stays set. Every
 * error is a {@link WeftException}; after a bad argument, nothing has been sent.
 */
public final class Mpi implements AutoCloseable {
    /** As the source of a receive or a probe: a message from any rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or a probe: a message with any tag. */
    public static final int ANY_TAG = -2;

    /** As a source or a destination: nobody. The call ends at once, and touches no buffer. */
    public static final int PROC_NULL = -3;

    private static final int MOST_THREAD_RANKS = 16_384;

    private final Caller caller;
    private final Communicator world;
    private final Communicator self;

    /** What each rank of {@link #run} does. */
    @FunctionalInterface
    public interface Program {
        /** Runs one rank. */
        void run(Communicator world) throws Exception;
    }

    private Mpi(Rank rank) {
        this.caller = new Caller(rank);
        int own = rank.job().rank();
        int[] everyone = new int[rank.job().size()];
        for (int i = 0; i < everyone.length; i++) {
            everyone[i] = i;
        }
        this.world = new Communicator(caller, new Team(rank, everyone, own, Caller.WORLD_CONTEXT));
        this.self = new Communicator(caller, new Team(rank, new int[] {own}, 0, caller.mintContext()));
    }

    /** Joins the job that started this process. A process that no launcher started is a job of one rank. */
    public static Mpi init() {
        return init(Map.of());
    }

    /** Joins the job, with settings that win over system properties and the environment. */
    public static Mpi init(Map<String, String> settings) {
        Settings values = Settings.read(settings);
        return new Mpi(new Rank(Job.ofThisProcess(), values));
    }

    /**
     * Runs a job whose ranks are threads of this JVM, and returns when all have ended. The ranks share the program's
     * static fields. If one throws, the others' calls throw too and their threads are interrupted.
     *
     * @throws RankFailedException with what the first rank to fail threw
     * @throws WeftException if a rank aborts or the calling thread is interrupted
     */
    public static void run(int ranks, Program program) {
        run(ranks, Map.of(), program);
    }

    /** Runs a job of threads, with settings that win over system properties and the environment. */
    public static void run(int ranks, Map<String, String> settings, Program program) {
        if (ranks < 1 || ranks > MOST_THREAD_RANKS) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "a job of threads has 1 to " + MOST_THREAD_RANKS + " ranks, not " + ranks);
        }
        ThreadJob.run(ranks, Settings.read(settings), rank -> {
            Mpi mpi = new Mpi(rank);
            try {
                program.run(mpi.world);
            } finally {
                mpi.caller.close();
            }
        });
    }

    /** Returns the version of Weft, such as {@code 1.2.0}. */
    public static String version() {
        return Version.release();
    }

    /** Returns the name of this machine. */
    public static String hostName() {
        return Machine.name();
    }

    /** Returns the communicator of all the job's ranks. */
    public Communicator world() {
        return world;
    }

    /** Returns the communicator of this rank alone. */
    public Communicator self() {
        return self;
    }

    /**
     * Leaves the job and closes all communicators. What this rank has sent is still delivered, except for a long or
     * synchronous send that was never awaited.
     *
     * <p>It is not a barrier. So when a rank throws inside try-with-resources, the exception gets out and ends the job,
     * and does not wait behind ranks that are waiting for this one.
     */
    @Override
    public void close() {
        if (caller.close()) {
            caller.rank.close();
        }
    }
}
