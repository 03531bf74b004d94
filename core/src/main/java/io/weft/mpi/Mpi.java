package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.bootstrap.detect.JobDetector;
import io.weft.internal.bootstrap.join.JoinRequest;
import io.weft.internal.bootstrap.join.JoinedJob;
import io.weft.internal.bootstrap.names.NameService;
import io.weft.internal.bootstrap.threads.ThreadJob;
import io.weft.internal.collective.InterCollectives;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.config.ThreadMode;
import io.weft.internal.shortpath.ShortPath;
import io.weft.internal.util.Machine;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import io.weft.messaging.SharedKey;
import io.weft.messaging.Worker;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
 * <p>Any number of threads may make a rank's calls at once, virtual threads included. An interrupt ends a call that waits, and stays set. Every
 * error is a {@link WeftException}; after a bad argument, nothing has been sent.
 */
public final class Mpi implements AutoCloseable {
    /** As the source of a receive or a probe: a message from any rank. */
    public static final int ANY_SOURCE = ShortPath.ANY_SOURCE;

    /** As the tag of a receive or a probe: a message with any tag. */
    public static final int ANY_TAG = ShortPath.ANY_TAG;

    /** As a source or a destination: nobody. The call ends at once, and touches no buffer. */
    public static final int PROC_NULL = ShortPath.PROC_NULL;

    /** As the root of a collective on an intercommunicator: this rank. */
    public static final int ROOT = InterCollectives.ROOT;

    private static final int MOST_THREAD_RANKS = 16_384;

    private final RankState caller;
    private final Communicator world;
    private final Communicator self;
    private final Map<String, String> settings;
    private final NameService names;
    private final boolean ownsRank;
    private @Nullable Communicator parent;

    /** What each rank of {@link #run} does. */
    @FunctionalInterface
    public interface Program {
        /** Runs one rank. */
        void run(Communicator world) throws Exception;
    }

    private Mpi(Rank rank, Map<String, String> settings, boolean ownsRank) {
        this.settings = Map.copyOf(settings);
        this.ownsRank = ownsRank;
        this.names = new NameService(rank.engine().settings());
        this.caller = new RankState(this, rank);
        int own = rank.job().rank();
        int[] everyone = new int[rank.job().size()];
        for (int i = 0; i < everyone.length; i++) {
            everyone[i] = i;
        }
        this.world = new Communicator(caller, Teams.of(new Team(rank, everyone, own, RankState.WORLD_CONTEXT)));
        this.self = new Communicator(caller, Teams.of(new Team(rank, new int[] {own}, 0, caller.allocateContext())));
        world.setName("world");
        self.setName("self");
    }

    /** Joins the job that started this process. A process that no launcher started is a job of one rank. */
    public static Mpi init() {
        return init(Map.of());
    }

    /** Joins the job, with settings that win over system properties and the environment. */
    public static Mpi init(Map<String, String> settings) {
        Settings values = Settings.read(settings);
        Job job = JobDetector.join(values);
        Mpi mpi = new Mpi(new Rank(job, values), settings, true);
        if (!job.parentPort().isEmpty()) {
            mpi.parent = mpi.world.connect(job.parentPort(), 0);
        }
        return mpi;
    }

    /** Makes a job of JVMs that something else has started, and waits for up to a minute until all ranks have come. */
    public static Mpi join(InetSocketAddress address, int rank, int size, SharedKey key) {
        return join(address, rank, size, key, Duration.ofMinutes(1), Map.of());
    }

    /**
     * Makes a job of up to 4,096 ranks, in JVMs that something else has started. All give the same address, size and key, and each
     * its own rank. Rank 0 listens at the address until all have come, and may itself come last.
     *
     * <p>Weft never ends the JVM of such a rank. When a rank dies, the calls that need it throw, and the others may
     * {@linkplain Communicator#revoke revoke} and {@linkplain Communicator#shrink shrink}.
     *
     * @param limit how long to wait for the other ranks
     * @param settings those that win over system properties and the environment
     * @throws WeftException with the cause, if a key is wrong, a rank is given twice, the sizes differ, a rank has not come in time, or
     *     the thread is interrupted. A rank with a wrong key throws at once. The others name it only when the time is up, since a stranger
     *     must not be able to end a job.
     */
    public static Mpi join(
            InetSocketAddress address,
            int rank,
            int size,
            SharedKey key,
            Duration limit,
            Map<String, String> settings) {
        JoinRequest request = new JoinRequest(address, rank, size, Secret.of(key.bytes()), limit);
        return new Mpi(JoinedJob.join(request, Settings.read(settings)), settings, true);
    }

    /**
     * Runs a job whose ranks are threads of this JVM, and returns when all have ended. The ranks share the program's
     * static fields. If one throws, the others' calls throw too and their threads are interrupted.
     *
     * @throws io.weft.RankFailedException with what the first rank to fail threw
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
        ThreadJob.run(
                ranks, Settings.read(settings), rank -> new Mpi(rank, settings, false), mpi -> program.run(mpi.world));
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

    /** Returns the intercommunicator with the ranks that {@linkplain Communicator#spawn spawned} this job, until it is closed. */
    public Optional<Communicator> parent() {
        return Optional.ofNullable(parent).filter(communicator -> !communicator.state.closed);
    }

    /** Returns which of the job's programs this rank runs, from 0. */
    public int programNumber() {
        return caller.rank.job().programNumber();
    }

    /** Returns the settings that were given in code. */
    public Map<String, String> settings() {
        return settings;
    }

    /** Tells whether threads may make calls at once. With {@code threads=serialized}, the program has promised that they do not. */
    public boolean allowsConcurrentCalls() {
        return caller.engine.settings().get(Setting.THREADS) != ThreadMode.SERIALIZED;
    }

    /** Makes a worker of the messaging library, with this rank's settings and a progress thread. The caller closes it. */
    public Worker newWorker() {
        return caller.rank.newWorker(settings);
    }

    /** Opens a session. It needs no other rank. */
    public Session openSession() {
        return new Session(self, world.group());
    }

    /** Opens a port on which this rank can be the root of {@link Communicator#accept}. */
    public Port openPort() {
        return new Port(caller);
    }

    /** Lets all jobs of this user {@link #lookUp} a port's name, until it is withdrawn or this rank ends. */
    public void publish(String service, String portName) {
        names.publish(service, portName);
    }

    /** Returns the port's name that is published for a service, or throws if there is none. */
    public String lookUp(String service) {
        return names.lookUp(service);
    }

    /** Undoes this rank's {@link #publish}. */
    public void withdraw(String service) {
        names.withdraw(service);
    }

    /** Waits until this rank's buffered and freed sends have left it. */
    public void flushSends() {
        caller.drive(caller.engine.flushed(), true);
    }

    /**
     * Ends this rank at once as a kill would, to test a program that should survive that. A process halts, with any other ranks in it.
     * A rank of {@link #run} gets an {@link Error}, which it must let through.
     */
    @SuppressWarnings("DoNotCallSuggester")
    public void crash() {
        throw caller.rank.crash();
    }

    /**
     * Disposes of the attributes of {@link #self}, leaves the job and closes all communicators. What this rank has sent is still delivered, except for a long or
     * synchronous send that was never awaited.
     *
     * <p>It is not a barrier. So when a rank throws inside try-with-resources, the exception gets out and ends the job,
     * and does not wait behind ranks that are waiting for this one.
     */
    @Override
    public void close() {
        if (caller.isClosed()) {
            return;
        }
        try {
            self.attributes().clear();
            world.attributes().clear();
            names.withdrawAll();
        } finally {
            caller.close();
            if (ownsRank) {
                caller.rank.close();
            }
        }
    }
}
