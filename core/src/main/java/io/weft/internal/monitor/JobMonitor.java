package io.weft.internal.monitor;

import static java.util.Objects.requireNonNullElse;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.DaemonThread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the reports of all ranks. It detects deadlocks and mismatched collectives, announces failed ranks and
 * revocations, and decides agreements. It is thread-safe.
 */
public final class JobMonitor {
    /** How long a secondary error is delayed, so that its cause can be reported first. */
    private static final Duration WAIT_FOR_CAUSE = Duration.ofSeconds(3);

    /** The same for a deadlock, whose report is due within five seconds. */
    private static final Duration WAIT_BEFORE_DEADLOCK_REPORT = Duration.ofSeconds(2);

    private static final Duration BETWEEN_STACK_REQUESTS = Duration.ofMillis(50);

    private final MonitorHost host;
    private final RankStates states;
    private final DeadlockDetector detector;
    private final Agreements agreements;
    private final Set<String> topics = new HashSet<>();
    private final Set<Long> revoked = new HashSet<>();

    /** For each rank, the ranks that have lost their connection to it and wait to learn why. */
    private final Map<Integer, List<Integer>> peerQueries = new HashMap<>();

    /** For each rank, the closed ranks that it has been told of. */
    private final Map<Integer, BitSet> announced = new HashMap<>();

    private final Map<Integer, NavigableMap<Integer, List<ThreadReport>>> stackRequests = new HashMap<>();
    private int stackRequestCount;
    private @Nullable WeftException deadlock;

    /** Set once the job is sure to fail. It completes when the cause has had time to be reported. */
    private @Nullable CompletableFuture<Boolean> causeSearch;

    public JobMonitor(int size, MonitorHost host) {
        this.host = host;
        this.states = new RankStates(size);
        this.detector = new DeadlockDetector(states, host);
        this.agreements = new Agreements(states, host);
    }

    // Every rank sends Finalized, and linking a switch over the types would delay the end of every job.
    public synchronized void onReport(int rank, RankReport report) {
        if (states.dead.get(rank)) {
            return;
        }
        if (report instanceof RankReport.Finalized finalized) {
            states.close(rank, finalized.summary());
            requireNonNullElse(peerQueries.remove(rank), List.<Integer>of()).forEach(asker -> onPeerQuery(asker, rank));
            detector.drop(rank);
            notifyAll();
        } else {
            dispatch(rank, report);
        }
    }

    private void dispatch(int rank, RankReport report) {
        switch (report) {
            case RankReport.Stalled stalled -> detector.onStalled(rank, stalled);
            case RankReport.Resumed _, RankReport.Finalized _ -> detector.drop(rank);
            case RankReport.StallConfirmed confirmation ->
                detector.onConfirmation(rank, confirmation).ifPresent(this::onDeadlock);
            case RankReport.Stacks(int request, List<ThreadReport> threadReports) -> {
                stackRequests.getOrDefault(request, new TreeMap<>()).put(rank, threadReports);
                notifyAll();
            }
            case RankReport.Warning(String topic, String text) -> {
                if (topics.add(topic)) {
                    host.printMessage("rank " + rank + ": " + text);
                }
            }
            case RankReport.PeerQuery(int peer) -> onPeerQuery(rank, peer);
            case RankReport.FinishedQuery _ -> {
                if (causeSearch == null && announceClosedTo(rank)) {
                    detector.restart();
                }
            }
            case RankReport.Revocation(long context, List<Integer> members) -> {
                if (revoked.add(context)) {
                    members.forEach(member -> host.deliver(member, new Notice.Revoked(context)));
                }
            }
            case RankReport.Vote vote -> agreements.onVote(rank, vote);
        }
    }

    private void onPeerQuery(int asker, int peer) {
        if (states.closed.containsKey(peer)) {
            host.deliver(asker, new Notice.Gone(peer, false));
        } else if (!states.dead.get(peer)) {
            peerQueries.computeIfAbsent(peer, _ -> new ArrayList<>()).add(asker);
            host.deliver(asker, new Notice.Running(peer));
        }
    }

    /** Tells a rank which others have closed, so that its waits for them fail. Returns whether any was news. */
    public synchronized boolean announceClosedTo(int rank) {
        BitSet known = announced.computeIfAbsent(rank, _ -> new BitSet());
        int before = known.cardinality();
        states.closed.forEach((closed, summary) -> {
            if (closed != rank && !known.get(closed)) {
                known.set(closed);
                host.deliver(rank, new Notice.Finished(closed, summary.framesTo(rank)));
            }
        });
        return known.cardinality() > before;
    }

    /** Records that a rank's program has returned. Its last messages may still be in flight. */
    public synchronized void end(int rank) {
        states.ended.set(rank);
        notifyAll();
    }

    /** Records a rank's death in a fault-tolerant job. The death of a rank that has closed is not announced. */
    public synchronized void markDead(int rank) {
        if (states.closed.containsKey(rank)) {
            end(rank);
        } else {
            announceDeath(rank);
        }
    }

    /** Counts the ranks as dead that have closed without a vote that others wait for, as one does that has thrown. */
    public synchronized void markClosedNonVotersDead() {
        for (OptionalInt rank = agreements.findClosedNonVoter();
                rank.isPresent();
                rank = agreements.findClosedNonVoter()) {
            announceDeath(rank.getAsInt());
        }
    }

    private void announceDeath(int rank) {
        states.die(rank);
        peerQueries.remove(rank);
        Notice death = new Notice.Gone(rank, true);
        // A rank that has closed may still be flushing its connection to the dead rank.
        IntStream.range(0, states.size)
                .filter(other -> !states.ended.get(other))
                .forEach(other -> host.deliver(other, death));
        agreements.recount();
        detector.drop(rank);
        notifyAll();
    }

    private void onDeadlock(WeftException found) {
        if (causeSearch == null) {
            deadlock = found;
            if (detector.mayHideException()) {
                var _ = startCauseSearch(WAIT_BEFORE_DEADLOCK_REPORT);
            } else {
                causeSearch = CompletableFuture.completedFuture(true);
                host.fail(found);
            }
        }
    }

    /**
     * Delays a rank whose error may be secondary, so that the job's failure names the rank that caused it. That rank
     * was killed, or has thrown and is closing its resources. Its peers see either as a lost connection or a mismatch.
     */
    public void awaitCause(int rank) {
        CompletableFuture<Boolean> done;
        synchronized (this) {
            done = startCauseSearch(WAIT_FOR_CAUSE);
            states.end(rank);
            detector.drop(rank);
        }
        done.join();
    }

    private CompletableFuture<Boolean> startCauseSearch(Duration limit) {
        if (causeSearch == null) {
            causeSearch = CompletableFuture.supplyAsync(
                    () -> findCause(System.nanoTime() + limit.toNanos()),
                    work -> DaemonThread.start("job-monitor", work));
        }
        return causeSearch;
    }

    /**
     * Waits until no rank is closing a resource. It takes two quiet rounds, because one may fall between two closing
     * calls.
     */
    private synchronized boolean findCause(long deadline) {
        Notice release = new Notice.AbortWaits(
                deadlock != null ? String.valueOf(deadlock.getMessage()) : "another rank has failed");
        for (int quietRounds = 0; quietRounds < 2 && deadline - System.nanoTime() > 0; ) {
            NavigableMap<Integer, List<ThreadReport>> answers = collectStacks(deadline);
            answers.forEach((rank, threadReports) -> {
                if (threadReports.stream()
                        .anyMatch(threadReport ->
                                threadReport.closing() && !threadReport.needs().isEmpty())) {
                    host.deliver(rank, release);
                }
            });
            boolean closing = Arrays.stream(states.working())
                    .anyMatch(rank ->
                            answers.getOrDefault(rank, List.of()).stream().anyMatch(ThreadReport::closing));
            quietRounds = closing || states.hasClosedRankRunning() ? 0 : quietRounds + 1;
            awaitUntil(() -> false, System.nanoTime() + BETWEEN_STACK_REQUESTS.toNanos());
        }
        if (deadlock != null) {
            host.fail(deadlock);
        }
        return true;
    }

    /** Collects the ranks' stacks, and describes those that arrive in time. */
    public synchronized String stacks(Duration limit) {
        return new ReportFormatter(states, collectStacks(System.nanoTime() + limit.toNanos())).ofStacks();
    }

    private NavigableMap<Integer, List<ThreadReport>> collectStacks(long deadline) {
        NavigableMap<Integer, List<ThreadReport>> answers = new TreeMap<>();
        Notice.StackRequest request = new Notice.StackRequest(++stackRequestCount);
        stackRequests.put(request.number(), answers);
        for (int rank : states.working()) {
            host.deliver(rank, request);
        }
        awaitUntil(() -> Arrays.stream(states.working()).allMatch(answers::containsKey), deadline);
        stackRequests.remove(request.number());
        answers.keySet().removeIf(rank -> !states.isWorking(rank));
        return answers;
    }

    private void awaitUntil(BooleanSupplier condition, long deadline) {
        try {
            while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Prints unfinished requests and unreceived messages, and fails the job if collectives were mismatched. Call it
     * after all ranks have succeeded.
     */
    public synchronized void runFinalChecks() {
        MismatchCheck check = new MismatchCheck(states.closed);
        Optional<String> mismatch = states.dead.isEmpty() && revoked.isEmpty() ? check.mismatch() : Optional.empty();
        if (deadlock != null || mismatch.isPresent()) {
            host.fail(
                    deadlock != null
                            ? deadlock
                            : new WeftException(ErrorClass.MISMATCH, "mismatch: " + mismatch.get()));
        } else if (states.dead.isEmpty() && revoked.isEmpty()) {
            Grouping.describe("", check.leftovers(), states.size, false).forEach(host::printMessage);
        }
    }
}
