package io.weft.internal.bootstrap;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.monitor.client.ThreadCensus;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import io.weft.messaging.Messaging;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One rank's view of its job, and of whatever started it. */
public interface Job {
    int rank();

    int size();

    /** Returns what tells this job from others. */
    int id();

    Secret secret();

    /** Returns which ranks share a host. */
    default Placement hosts() {
        return Placement.together();
    }

    /** Returns which ranks share a process. */
    default Placement processes() {
        return Placement.together();
    }

    /** Tells whether this rank must be in reach of other hosts. */
    default boolean isNetworked() {
        return !hosts().isOnePlace();
    }

    /** Returns the processors to bind this rank's thread to, or none. */
    default List<Integer> processors() {
        return List.of();
    }

    /** Returns where the job's ranks in this JVM find each other. */
    LocalRegistry registry();

    /** Returns the maker of workers that reach those of the job's other ranks in this JVM. */
    default Messaging messaging(Map<String, String> settings) {
        return Messaging.init(settings);
    }

    /** Returns what finds the threads that may yet make a call. */
    default ThreadCensus census() {
        return new ThreadCensus(registry().idleThreads());
    }

    /** Makes this rank's address known. */
    void publish(byte[] address);

    /** Returns another rank's address, waiting until it is published. */
    byte[] addressOf(int rank);

    /** Returns the port of the job that spawned this one, or the empty string. */
    default String parentPort() {
        return "";
    }

    /** Returns which of the job's programs this rank runs. */
    default int programNumber() {
        return 0;
    }

    /** Starts another job, which ends the ranks of this one if it fails, and the other way round. */
    default void spawn(SpawnRequest request) {
        throw new WeftException(ErrorClass.SPAWN, "only a job that weft run has started can spawn another");
    }

    /** Tells whether the job has an arbiter. */
    default boolean isMonitored() {
        return true;
    }

    /** Tells the job's arbiter. */
    void tell(RankReport statement);

    /** Passes the arbiter's notices to a witness, and its answers back. In a tolerant job, that goes on after its farewell. */
    void listen(MonitorClient monitor, boolean tolerant);

    /** Ends this rank as a kill would. It either ends the process or returns what the caller has to throw. */
    Error crash(boolean tolerated);

    /** Says that this rank has finished in good order. It waits for no other rank. */
    void leave();

    /** Says that this rank enters the barrier of {@code MPI_Finalize}. The launcher may abort its engine from then on. */
    default void enterFinalize() {}

    /** Tells whether a rank has left without {@code MPI_Finalize}. It waits for such news up to a limit. */
    default boolean hasRankSkippedFinalize(Duration limit) {
        return false;
    }

    /** Follows {@link #leave} in a process that will end without the JVM's shutdown hooks. */
    default void disconnect() {}

    /** Ends the whole job. It either ends the process or returns the exception for the caller to throw. */
    WeftException abort(int status);
}
