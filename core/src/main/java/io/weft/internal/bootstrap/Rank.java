package io.weft.internal.bootstrap;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.ContextNames;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.os.Affinity;
import io.weft.internal.os.Libc;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.rma.RmaEngine;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.PeerDirectory;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.trace.Tracer;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.util.IdleStrategy;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import io.weft.messaging.Worker;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A member of a job, with the engine through which it reaches the others. */
public final class Rank implements PeerDirectory {
    private final Job job;
    private final TagEngine engine;
    private final JoinedRanks joined;
    private final RankResources resources = new RankResources();
    private int @Nullable [] nodeOfRank;
    private final boolean tolerant;
    private final @Nullable Tracer tracer;
    private @Nullable MonitorClient monitor;
    private @Nullable RmaEngine rma;

    /** Opens the transports and publishes their address. */
    public Rank(Job job, Settings settings) {
        this.job = job;
        this.joined = new JoinedRanks(job.size());
        this.tolerant = settings.get(Setting.FAULT_TOLERANCE);
        this.tracer = settings.get(Setting.TRACE) ? new Tracer(job.id(), job.rank(), job.size()) : null;
        Settings fitted = Network.fit(job, settings);

        int neighbors = job.hosts().countWith(job.rank(), job.size()) - 1;
        if (IdleStrategy.isCrowded(neighbors + 1)) {
            // A worker of this rank cannot tell.
            fitted = fitted.with(Setting.SPIN, false);
        }
        TagEngine.Identity identity = new TagEngine.Identity(
                identityOf(job.rank()), PeerPolicy.RANK, job.size() - 1, neighbors, job.secret(), job.registry());
        this.engine = new TagEngine(identity, this, fitted);
        try {
            Network.check(job, engine, settings);
            job.publish(engine.address());
        } catch (RuntimeException e) {
            engine.close(() -> {});
            awaitThreadsIfGuest();
            throw e;
        }
        // The transports' threads have started, and so stay free. Those of the JVM need somewhere to run too.
        if (!job.processors().isEmpty() && !(Libc.isAvailable() && Affinity.bind(job.processors()))) {
            engine.log().warn("cannot bind to the processors " + job.processors());
        }
    }

    /** Connects to the job monitor. Call it before the engine's first use. */
    public void connectToMonitor(ContextNames contextNames) {
        monitor = new MonitorClient(engine, contextNames, job.census(), job::report);
        job.listen(monitor, tolerant);
    }

    public MonitorClient monitor() {
        return requireNonNull(monitor);
    }

    /** Returns null unless the job is traced. */
    public @Nullable Tracer tracer() {
        return tracer;
    }

    /** Tells whether the job goes on when a rank dies. */
    public boolean isTolerant() {
        return tolerant;
    }

    public Job job() {
        return job;
    }

    public TagEngine engine() {
        return engine;
    }

    public RankResources resources() {
        return resources;
    }

    /** Needs the engine's lock. A rank that uses no remote memory never loads that layer. */
    public RmaEngine rma() {
        if (rma == null) {
            rma = new RmaEngine(engine);
        }
        return rma;
    }

    /** Makes a worker that is in reach of the same hosts as this rank. */
    public Worker newWorker(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        for (Setting<?> fitted :
                List.of(Setting.NET_DEVICES, Setting.RDMA_DEVICES, Setting.RC_MAX_PEERS, Setting.SPIN)) {
            all.put(fitted.name(), engine.settings().text(fitted));
        }
        if (engine.transports().hasLostSharedMemory()) {
            // The job has had its notice of that.
            all.put(
                    Setting.TLS.name(),
                    engine.transports().list().stream().map(Transport::name).collect(Collectors.joining(",")));
        }
        return job.messaging(all).newWorker();
    }

    /** Tells whether all ranks of the job are on one {@linkplain #nodeOf node}. */
    public boolean isOneNode() {
        return nodePlacement().isOnePlace();
    }

    /** Returns a number that ranks of this job have in common if their messages to each other are cheap. */
    public int nodeOf(int rank) {
        if (nodeOfRank == null) {
            nodeOfRank = nodePlacement().places(job.size());
        }
        return nodeOfRank[rank];
    }

    private Placement nodePlacement() {
        boolean byProcess = !job.processes().isOnePlace()
                && !job.processes().isApart(job.size())
                && !engine.settings().get(Setting.TLS).allows(ShmTransport.NAME);
        return byProcess ? job.processes() : job.hosts();
    }

    /** Waits as a call of its own, which takes the engine's lock and shows in a trace. */
    public void await(Condition condition) {
        Tracer.Span visit = tracer == null ? null : tracer.enter();
        engine.progress().lock();
        try {
            engine.progress().await(condition);
        } finally {
            engine.progress().unlock();
            if (visit != null) {
                visit.leave();
            }
        }
    }

    public Peer peer(int rank) {
        return engine.peer(identityOf(rank));
    }

    /** Makes an error whose message begins with this rank's name. */
    public WeftException error(ErrorClass errorClass, String message) {
        return error(errorClass, message, null);
    }

    public WeftException error(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        return new WeftException(errorClass, "rank " + job.rank() + ": " + message, cause);
    }

    /** Returns what tells a rank from those of all jobs. Its number is one of this job, or one that {@link #admit} gave. */
    public long identityOf(int rank) {
        return rank < job.size()
                ? (long) job.id() << Integer.SIZE | rank
                : joined.withNumber(rank).identity();
    }

    public int numberOf(long identity) {
        return isOfThisJob(identity) ? (int) identity : joined.numberOf(identity);
    }

    public boolean isOfThisJob(long identity) {
        return (int) (identity >> Integer.SIZE) == job.id() && Integer.compareUnsigned((int) identity, job.size()) < 0;
    }

    /** Returns what a rank of another job needs to reach this one. */
    public byte[] contact() {
        monitor().expose();
        engine.transports().openForOtherProcesses();
        return new JoinedRanks.Contact(identityOf(job.rank()), job.secret(), engine.address()).encode();
    }

    /** Learns of ranks by their contacts, one after another, and returns their numbers. */
    public int[] admit(byte[] contacts) {
        try {
            List<JoinedRanks.Contact> all = JoinedRanks.Contact.decodeAll(contacts);
            for (JoinedRanks.Contact contact : all) {
                if (!isOfThisJob(contact.identity()) && joined.add(contact)) {
                    engine.peer(contact.identity()).retry();
                }
            }
            return all.stream()
                    .mapToInt(contact -> numberOf(contact.identity()))
                    .toArray();
        } catch (IOException e) {
            throw error(ErrorClass.ADDRESS, "the address of another job is malformed", e);
        }
    }

    /** Learns that it shares a communicator with some ranks, and watches those of other jobs. Needs the engine's lock. */
    public void watch(int[] ranks) {
        for (int rank : ranks) {
            if (rank >= job.size()) {
                joined.watch(peer(rank));
            }
        }
    }

    @Override
    public void audit() {
        if (monitor != null) {
            joined.audit(monitor.failures());
            monitor.failures().audit();
        }
    }

    public Completion.Failure deathOf(int rank) {
        return monitor().failures().deathOf(rank, nameOf(identityOf(rank)));
    }

    @Override
    public byte[] addressOf(long peer) {
        return isOfThisJob(peer)
                ? job.addressOf((int) peer)
                : joined.withNumber(joined.numberOf(peer)).address();
    }

    @Override
    public Secret secretOf(long peer, Secret own) {
        return isOfThisJob(peer)
                ? own
                : joined.withNumber(joined.numberOf(peer)).secret();
    }

    @Override
    public String nameOf(long peer) {
        return "rank " + (int) peer + (isOfThisJob(peer) ? "" : " of another job");
    }

    @Override
    public Completion.Failure classifyLoss(long peer, Completion.Failure seen) {
        return tolerant && isOfThisJob(peer) && monitor().failures().awaitFate((int) peer) ? deathOf((int) peer) : seen;
    }

    @Override
    public Completion.Failure explain(long peer, Completion.Failure seen) {
        if (!isOfThisJob(peer) || monitor == null) {
            return seen;
        }
        if (!job.isMonitored()) {
            return new Completion.Failure(
                    seen.errorClass(), nameOf(peer) + " has finished or failed: " + seen.message());
        }
        return monitor.failures().hasFinished((int) peer)
                ? new Completion.Failure(
                        ErrorClass.PEER_FAILED, nameOf(peer) + " has finished: it has closed Weft or called Finalize")
                : seen;
    }

    @Override
    public Log logOf(long own, Log.Level threshold) {
        return new Log(nameOf(own), threshold, (topic, text) -> job.report(new RankReport.Warning(topic, text)));
    }

    /** Ends this rank as a kill would, or returns what the caller has to throw. */
    public Error crash() {
        engine.progress().abort(new Completion.Failure(ErrorClass.ABORTED, "it has crashed"));
        return job.crash(tolerant);
    }

    public void close() {
        resources.runCleanups();
        engine.progress().run(joined::sayGoodbye);
        engine.close(() -> {
            if (rma != null) {
                rma.close();
            }
            if (monitor != null) {
                monitor.sendFinalReport();
            }
        });
        try {
            job.leave();
        } finally {
            awaitThreadsIfGuest();
        }
    }

    private void awaitThreadsIfGuest() {
        if (job.isGuest()) {
            engine.progress().threads().forEach(resources::addThread);
            engine.transports().list().forEach(transport -> transport.threads().forEach(resources::addThread));
            resources.awaitThreads();
        }
    }
}
