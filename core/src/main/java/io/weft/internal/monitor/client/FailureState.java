package io.weft.internal.monitor.client;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.config.Setting;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.TagEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What a rank has learnt of deaths, revocations and agreements. Any thread may use it. */
public final class FailureState {
    private static final long ANSWER_SECONDS = 2;

    private final TagEngine engine;
    private final Consumer<RankReport> monitor;

    /** In the order in which the job learnt of them, which is the same on all ranks. */
    private final List<Integer> dead = new CopyOnWriteArrayList<>();

    private final Set<Long> revoked = ConcurrentHashMap.newKeySet();
    private final Map<Integer, CompletableFuture<Boolean>> fates = new ConcurrentHashMap<>();
    private final Map<List<Long>, CompletableFuture<Notice.Decision>> decisions = new ConcurrentHashMap<>();
    private final Map<Integer, CompletableFuture<Boolean>> inquiries = new ConcurrentHashMap<>();
    /** The ranks that have closed in good order, and from which nothing more will come. */
    private final Set<Integer> finished = ConcurrentHashMap.newKeySet();

    /** How many frames the ranks have sent that have closed, until all of those have come. It needs the engine's lock. */
    private final Map<Integer, Long> finishing = new HashMap<>();

    private volatile int version;

    FailureState(TagEngine engine, Consumer<RankReport> monitor) {
        this.engine = engine;
        this.monitor = monitor;
    }

    /** Returns a number that is 0 at first, and grows with each death, revocation and finished rank. */
    public int version() {
        return version;
    }

    public List<Integer> dead() {
        return List.copyOf(dead);
    }

    public boolean isFinished(int rank) {
        return finished.contains(rank);
    }

    /** Learns from the engine that a rank of another job is out of reach for good. Needs the engine's lock. */
    public void onEndOfJoinedRank(int rank, Peer peer) {
        onEnd(rank, peer, !peer.hasSaidGoodbye());
    }

    void learn(Notice.Finished news) {
        fateOf(news.rank()).complete(false);
        engine.progress().post(() -> {
            finishing.put(news.rank(), news.frames());
            audit();
        });
    }

    /** Gives up the ranks that have closed and whose last frames have come. Needs the engine's lock. */
    public void audit() {
        if (!finishing.isEmpty()) {
            finishing.entrySet().removeIf(closed -> tryFinishing(closed.getKey(), closed.getValue()));
        }
    }

    private boolean tryFinishing(int rank, long frames) {
        Peer peer = engine.peer(identityOf(rank));
        boolean complete = peer.hasFailed() || peer.counters().framesIn() >= frames;
        if (complete) {
            onEnd(rank, peer, false);
        }
        return complete;
    }

    private long identityOf(int rank) {
        return engine.host().id() >> Integer.SIZE << Integer.SIZE | rank;
    }

    private void onEnd(int rank, Peer peer, boolean died) {
        if (died) {
            dead.add(rank);
        } else {
            finished.add(rank);
        }
        advance();
        engine.giveUp(
                peer.id(),
                new Completion.Failure(ErrorClass.PEER_FAILED, peer + (died ? " has died" : " has finished")));
    }

    public boolean isRevoked(long context) {
        return revoked.contains(context);
    }

    /** Describes a rank of the list of the dead. That list also has those that closed before an agreement. */
    public Completion.Failure deathOf(int rank, String name) {
        return new Completion.Failure(
                ErrorClass.PEER_FAILED, name + (fateOf(rank).getNow(true) ? " has died" : " has finished"));
    }

    public static Completion.Failure revocation() {
        return new Completion.Failure(ErrorClass.REVOKED, "the communicator has been revoked");
    }

    public void revoke(long context, List<Integer> members) {
        monitor.accept(new RankReport.Revocation(context, members));
        learnOfRevocation(context);
    }

    public CompletableFuture<Notice.Decision> vote(RankReport.Vote vote) {
        CompletableFuture<Notice.Decision> decision = new CompletableFuture<>();
        decisions.put(List.of(vote.context(), (long) vote.round()), decision);
        monitor.accept(vote);
        return decision;
    }

    /**
     * Waits to hear why a peer is out of reach, and tells whether it has died. A transport may know first, but a call
     * must not throw for a death that the list of the dead lacks.
     */
    public boolean awaitFate(int rank) {
        CompletableFuture<Boolean> fate = fateOf(rank);
        if (!fate.isDone()) {
            monitor.accept(new RankReport.PeerQuery(rank));
        }
        long limit = 2 * Math.min(engine.settings().get(Setting.HOST_TIMEOUT), Long.MAX_VALUE / 2);
        return fate.copy().completeOnTimeout(false, limit, TimeUnit.NANOSECONDS).join();
    }

    /** Asks whether an unreachable peer has closed normally, which it reports to the job monitor first. */
    public boolean hasFinished(int rank) {
        CompletableFuture<Boolean> fate = fateOf(rank);
        if (!fate.isDone()) {
            CompletableFuture<Boolean> running = new CompletableFuture<>();
            inquiries.put(rank, running);
            monitor.accept(new RankReport.PeerQuery(rank));
            CompletableFuture.anyOf(fate, running)
                    .completeOnTimeout(false, ANSWER_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
        return !fate.getNow(true);
    }

    void learn(Notice.Running news) {
        CompletableFuture<Boolean> running = inquiries.remove(news.rank());
        if (running != null) {
            running.complete(true);
        }
    }

    private CompletableFuture<Boolean> fateOf(int rank) {
        return fates.computeIfAbsent(rank, _ -> new CompletableFuture<>());
    }

    void learn(Notice.Gone gone) {
        if (gone.dead()) {
            dead.add(gone.rank());
            advance();
            engine.giveUp(identityOf(gone.rank()), deathOf(gone.rank(), "rank " + gone.rank()));
        }
        fateOf(gone.rank()).complete(gone.dead());
    }

    void learnOfRevocation(long context) {
        if (revoked.add(context)) {
            advance();
            engine.progress().post(() -> engine.breakOff(context, revocation()));
        }
    }

    void learn(Notice.Decision decision) {
        requireNonNull(decisions.remove(List.of(decision.context(), (long) decision.round())))
                .complete(decision);
        engine.progress().post(() -> {});
    }

    private synchronized void advance() {
        version = version + 1;
        if (!dead.isEmpty() || !revoked.isEmpty()) {
            engine.progress().engineLock().forbidShortPath();
        }
    }
}
