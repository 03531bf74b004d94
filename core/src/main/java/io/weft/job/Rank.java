package io.weft.job;

import io.weft.messaging.progress.Condition;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Backoff;
import io.weft.base.Log;
import io.weft.base.Secret;
import io.weft.base.linux.Affinity;
import io.weft.base.linux.Libc;
import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.job.arbiter.Statement;
import io.weft.job.trace.Tracer;
import io.weft.job.witness.Glossary;
import io.weft.job.witness.Losses;
import io.weft.job.witness.Witness;
import io.weft.messaging.Worker;
import io.weft.messaging.protocol.Directory;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Transfer;
import io.weft.transport.Transport;
import io.weft.transport.shm.ShmTransport;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A member of a job, with the engine through which it reaches the others. */
public final class Rank implements Directory {
    private final Job job;
    private final Engine engine;
    private final Guests guests;
    private final Map<String, String> overrides;
    private int @Nullable [] islands;
    private final boolean tolerant;
    private final @Nullable Tracer tracer;
    private @Nullable Witness witness;

    /** Opens the transports and publishes their address. It waits for no other rank. */
    public Rank(Job job, Settings settings) {
        this.job = job;
        this.guests = new Guests(job.size());
        this.tolerant = settings.get(Setting.FAULT_TOLERANCE).equals("ulfm");
        this.tracer = settings.get(Setting.TRACE).equals("on") ? new Tracer(job.id(), job.rank(), job.size()) : null;
        this.overrides = new HashMap<>(Network.overrides(job, settings));

        int neighbors = job.hosts().countWith(job.rank(), job.size()) - 1;
        if (Backoff.isCrowded(neighbors + 1)) {
            // The workers of windows and of OpenSHMEM cannot tell.
            overrides.put(Setting.SPIN.name(), "never");
        }
        Engine.Identity identity = new Engine.Identity(
                identityOf(job.rank()), false, job.size() - 1, neighbors, job.secret(), job.switchboard());
        this.engine = new Engine(identity, this, settings.with(overrides));
        Network.check(job, engine, settings);
        // The transports' threads have started, and so stay free. Those of the JVM need somewhere to run too.
        if (!job.processors().isEmpty() && !(Libc.isAvailable() && Affinity.bind(job.processors()))) {
            engine.log().warn("cannot bind to the processors " + job.processors());
        }
        job.publish(engine.address());
    }

    /** Starts to speak with the job's arbiter. It comes before the engine's first use. */
    public void attend(Glossary glossary) {
        witness = new Witness(engine, glossary, job.census(), job::tell);
        job.listen(witness, tolerant);
    }

    public Witness witness() {
        return requireNonNull(witness);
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

    public Engine engine() {
        return engine;
    }

    /** Makes a worker that is in reach of the same hosts as this rank. */
    public Worker newWorker(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(overrides);
        if (engine.transports().hasLostSharedMemory()) {
            // The job has had its notice of that.
            all.put(
                    Setting.TLS.name(),
                    engine.transports().list().stream().map(Transport::name).collect(Collectors.joining(",")));
        }
        return job.messaging(all).newWorker();
    }

    /** Tells whether all ranks of the job are on one {@linkplain #islandOf island}. */
    public boolean isOneIsland() {
        return islandPlacement().isOnePlace();
    }

    /** Returns a number that ranks of this job have in common if their messages to each other are cheap. */
    public int islandOf(int rank) {
        if (islands == null) {
            islands = islandPlacement().places(job.size());
        }
        return islands[rank];
    }

    private Placement islandPlacement() {
        boolean byProcess = !job.processes().isOnePlace()
                && !job.processes().isApart(job.size())
                && !engine.settings().get(Setting.TLS).allows(ShmTransport.NAME);
        return byProcess ? job.processes() : job.hosts();
    }

    /** Waits as a call of its own, which takes the engine's lock and shows in a trace. */
    public void await(Condition condition) {
        Tracer.Visit visit = tracer == null ? null : tracer.enter();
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
                : guests.withNumber(rank).identity();
    }

    public int numberOf(long identity) {
        return isOfThisJob(identity) ? (int) identity : guests.numberOf(identity);
    }

    public boolean isOfThisJob(long identity) {
        return (int) (identity >> Integer.SIZE) == job.id() && Integer.compareUnsigned((int) identity, job.size()) < 0;
    }

    /** Returns what a rank of another job needs to reach this one. */
    public byte[] contact() {
        witness().expose();
        engine.transports().openForOtherProcesses();
        return new Guests.Contact(identityOf(job.rank()), job.secret(), engine.address()).encode();
    }

    /** Learns of ranks by their contacts, one after another, and returns their numbers. */
    public int[] admit(byte[] contacts) {
        try {
            List<Guests.Contact> all = Guests.Contact.decodeAll(contacts);
            for (Guests.Contact contact : all) {
                if (!isOfThisJob(contact.identity()) && guests.add(contact)) {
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

    @Override
    public byte[] addressOf(long peer) {
        return isOfThisJob(peer)
                ? job.addressOf((int) peer)
                : guests.withNumber(guests.numberOf(peer)).address();
    }

    @Override
    public Secret secretOf(long peer, Secret own) {
        return isOfThisJob(peer)
                ? own
                : guests.withNumber(guests.numberOf(peer)).secret();
    }

    @Override
    public String nameOf(long peer) {
        return "rank " + (int) peer + (isOfThisJob(peer) ? "" : " of another job");
    }

    @Override
    public Transfer.Failure judge(long peer, Transfer.Failure seen) {
        return tolerant && isOfThisJob(peer) && witness().losses().awaitFate((int) peer)
                ? Losses.deathOf((int) peer)
                : seen;
    }

    @Override
    public Transfer.Failure explain(long peer, Transfer.Failure seen) {
        if (!isOfThisJob(peer) || witness == null) {
            return seen;
        }
        if (!job.isMonitored()) {
            return new Transfer.Failure(seen.errorClass(), nameOf(peer) + " has finished or failed: " + seen.message());
        }
        return witness.losses().hasFinished((int) peer)
                ? new Transfer.Failure(
                        ErrorClass.PEER_FAILED, nameOf(peer) + " has finished: it has closed Weft or called Finalize")
                : seen;
    }

    @Override
    public Log logOf(long own, Log.Level threshold) {
        return new Log(nameOf(own), threshold, (topic, text) -> job.tell(new Statement.Remark(topic, text)));
    }

    /** Ends this rank as a kill would, or returns what the caller has to throw. */
    public Error crash() {
        engine.progress().abort(new Transfer.Failure(ErrorClass.ABORTED, "it has crashed"));
        return job.crash(tolerant);
    }

    public void close() {
        engine.close(witness == null ? () -> {} : witness::sayFarewell);
        job.leave();
    }
}
