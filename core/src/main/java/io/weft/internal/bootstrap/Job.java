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

/** One rank's view of its job, and its connection to whatever started the job. */
public interface Job {
    int rank();

    int size();

    /** Returns the number that distinguishes this job from others. */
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

    /** Tells whether other hosts must be able to reach this rank. */
    default boolean isNetworked() {
        return !hosts().isOnePlace();
    }

    /** Tells whether the JVM outlives this rank, and does other work. */
    default boolean isGuest() {
        return false;
    }

    /** Returns the processors to bind this rank's thread to, or none. */
    default List<Integer> processors() {
        return List.of();
    }

    /** Returns the registry through which the job's ranks in this JVM find each other. */
    LocalRegistry registry();

    /** Returns a messaging context whose workers can reach those of the job's other ranks in this JVM. */
    default Messaging messaging(Map<String, String> settings) {
        return Messaging.init(settings);
    }

    /** Returns the census of the threads that may still make a call. */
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

    /** Starts another job. If either job fails, both end. */
    default void spawn(SpawnRequest request) {
        throw new WeftException(
                ErrorClass.SPAWN, "only a job that weft run has started, or a process that has no launcher, can spawn");
    }

    /** Tells whether the job has a job monitor. */
    default boolean isMonitored() {
        return true;
    }

    /** Sends a report to the job monitor. */
    void report(RankReport report);

    /**
     * Starts passing the job monitor's notices to a client, and its answers back. In a fault-tolerant job, that
     * continues after the rank's final report.
     */
    void listen(MonitorClient monitor, boolean tolerant);

    /** Simulates a kill of this rank. It either ends the process or returns the error for the caller to throw. */
    Error crash(boolean tolerated);

    /** Reports that this rank has finished normally. It waits for no other rank. */
    void leave();

    /**
     * Reports that this rank enters the barrier of {@code MPI_Finalize}. The launcher may abort its engine from then
     * on.
     */
    default void enterFinalize() {}

    /** Tells whether a rank has left without {@code MPI_Finalize}, or does so within the limit. */
    default boolean hasRankSkippedFinalize(Duration limit) {
        return false;
    }

    /** Follows {@link #leave} in a process that will end without the JVM's shutdown hooks. */
    default void disconnect() {}

    /** Ends the whole job. It either ends the process or returns the exception for the caller to throw. */
    WeftException abort(int status);
}
