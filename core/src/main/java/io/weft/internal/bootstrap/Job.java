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
public abstract class Job {
    private final int id;
    private final int rank;
    private final int size;
    private final Secret secret;
    private final Placement hosts;
    private final Placement processes;
    private final LocalRegistry registry;

    protected Job(
            int id, int rank, int size, Secret secret, Placement hosts, Placement processes, LocalRegistry registry) {
        this.id = id;
        this.rank = rank;
        this.size = size;
        this.secret = secret;
        this.hosts = hosts;
        this.processes = processes;
        this.registry = registry;
    }

    /** Returns the number that distinguishes this job from others. */
    public final int id() {
        return id;
    }

    public final int rank() {
        return rank;
    }

    public final int size() {
        return size;
    }

    public final Secret secret() {
        return secret;
    }

    /** Returns which ranks share a host. */
    public final Placement hosts() {
        return hosts;
    }

    /** Returns which ranks share a process. */
    public final Placement processes() {
        return processes;
    }

    /** Returns the registry through which the job's ranks in this JVM find each other. */
    public final LocalRegistry registry() {
        return registry;
    }

    /** Tells whether other hosts must be able to reach this rank. */
    public boolean isNetworked() {
        return !hosts().isOnePlace();
    }

    /** Tells whether the JVM outlives this rank, and does other work. */
    public boolean isGuest() {
        return false;
    }

    /** Returns the processors to bind this rank's thread to, or none. */
    public List<Integer> processors() {
        return List.of();
    }

    /** Returns a messaging context whose workers can reach those of the job's other ranks in this JVM. */
    public Messaging messaging(Map<String, String> settings) {
        return Messaging.init(settings);
    }

    /** Returns the census of the threads that may still make a call. */
    public ThreadCensus census() {
        return new ThreadCensus(registry().idleThreads());
    }

    /** Makes this rank's address known. */
    public abstract void publish(byte[] address);

    /** Returns another rank's address, waiting until it is published. */
    public abstract byte[] addressOf(int rank);

    /** Returns the port of the job that spawned this one, or the empty string. */
    public String parentPort() {
        return "";
    }

    /** Returns which of the job's programs this rank runs. */
    public int programNumber() {
        return 0;
    }

    /** Starts another job. If either job fails, both end. */
    public void spawn(SpawnRequest request) {
        throw new WeftException(
                ErrorClass.SPAWN, "only a job that weft run has started, or a process that has no launcher, can spawn");
    }

    /** Tells whether the job has a job monitor. */
    public boolean isMonitored() {
        return true;
    }

    /** Sends a report to the job monitor. */
    public abstract void report(RankReport report);

    /**
     * Starts passing the job monitor's notices to a client, and its answers back. In a fault-tolerant job, that
     * continues after the rank's final report.
     */
    public abstract void listen(MonitorClient monitor, boolean tolerant);

    /** Simulates a kill of this rank. It either ends the process or returns the error for the caller to throw. */
    public abstract Error crash(boolean tolerated);

    /** Reports that this rank has finished normally. It waits for no other rank. */
    public abstract void leave();

    /**
     * Reports that this rank enters the barrier of {@code MPI_Finalize}. The launcher may abort its engine from then
     * on.
     */
    public void enterFinalize() {}

    /** Tells whether a rank has left without {@code MPI_Finalize}, or does so within the limit. */
    public boolean hasRankSkippedFinalize(Duration limit) {
        return false;
    }

    /** Follows {@link #leave} in a process that will end without the JVM's shutdown hooks. */
    public void disconnect() {}

    /** Ends the whole job. It either ends the process or returns the exception for the caller to throw. */
    public abstract WeftException abort(int status);
}
