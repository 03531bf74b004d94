package io.weft.internal.monitor;

import static java.util.Objects.requireNonNullElse;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.DaemonThread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hears the ranks of a job, and decides what none of them can see alone. Any thread may use it. */
public final class JobMonitor {
    /** How long an error that may be a consequence is held back for its cause. */
    private static final Duration WAIT_FOR_CAUSE = Duration.ofSeconds(3);

    /** The same for a deadlock, whose report is due within five seconds. */
    private static final Duration WAIT_BEFORE_VERDICT = Duration.ofSeconds(2);

    private static final Duration BETWEEN_SURVEYS = Duration.ofMillis(50);

    private final MonitorHost office;
    private final RankStates standings;
    private final DeadlockDetector hearing;
    private final Agreements ballots;
    private final Set<String> topics = new HashSet<>();
    private final Set<Long> revoked = new HashSet<>();

    /** For a rank, those that have lost touch with it. */
    private final Map<Integer, List<Integer>> suspicions = new HashMap<>();

    private final Map<Integer, NavigableMap<Integer, List<ThreadReport>>> surveys = new HashMap<>();
    private int surveysMade;
    private @Nullable WeftException verdict;

    /** Set once the job is sure to fail, and done when its cause has had the time to come out. */
    private @Nullable CompletableFuture<Boolean> search;

    public JobMonitor(int size, MonitorHost office) {
        this.office = office;
        this.standings = new RankStates(size);
        this.hearing = new DeadlockDetector(standings, office);
        this.ballots = new Agreements(standings, office);
    }

    // A switch over the types would cost every job its bootstrap.
    public synchronized void hear(int rank, RankReport statement) {
        if (standings.dead.get(rank)) {
            return;
        }
        if (statement instanceof RankReport.Farewell farewell) {
            standings.close(rank, farewell.ledger());
            requireNonNullElse(suspicions.remove(rank), List.<Integer>of()).forEach(asker -> suspect(asker, rank));
            hearing.drop(rank);
            notifyAll();
        } else {
            consider(rank, statement);
        }
    }

    private void consider(int rank, RankReport statement) {
        switch (statement) {
            case RankReport.Stalled stalled -> hearing.stall(rank, stalled);
            case RankReport.Resumed _, RankReport.Farewell _ -> hearing.drop(rank);
            case RankReport.Testimony testimony ->
                hearing.testify(rank, testimony).ifPresent(this::pronounce);
            case RankReport.Whereabouts(int survey, List<ThreadReport> stances) -> {
                surveys.getOrDefault(survey, new TreeMap<>()).put(rank, stances);
                notifyAll();
            }
            case RankReport.Remark(String topic, String text) -> {
                if (topics.add(topic)) {
                    office.say("rank " + rank + ": " + text);
                }
            }
            case RankReport.Suspicion(int peer) -> suspect(rank, peer);
            case RankReport.Revocation(long context, List<Integer> members) -> {
                if (revoked.add(context)) {
                    members.forEach(member -> office.deliver(member, new Notice.Revoked(context)));
                }
            }
            case RankReport.Vote vote -> ballots.cast(rank, vote);
        }
    }

    private void suspect(int asker, int peer) {
        if (standings.closed.containsKey(peer)) {
            office.deliver(asker, new Notice.Gone(peer, false));
        } else if (!standings.dead.get(peer)) {
            suspicions.computeIfAbsent(peer, _ -> new ArrayList<>()).add(asker);
            office.deliver(asker, new Notice.Running(peer));
        }
    }

    /** Learns that a rank's program is over. It may still be sending its last. */
    public synchronized void end(int rank) {
        standings.ended.set(rank);
        notifyAll();
    }

    /** Learns that a rank has died, in a job that goes on without it. One that has closed owes the others nothing. */
    public synchronized void giveUp(int rank) {
        if (standings.closed.containsKey(rank)) {
            end(rank);
            return;
        }
        standings.die(rank);
        suspicions.remove(rank);
        Notice death = new Notice.Gone(rank, true);
        // One that has closed may still be seeing out its connection to the dead.
        IntStream.range(0, standings.size)
                .filter(other -> !standings.ended.get(other))
                .forEach(other -> office.deliver(other, death));
        ballots.recount();
        hearing.drop(rank);
        notifyAll();
    }

    private void pronounce(WeftException found) {
        if (search == null) {
            verdict = found;
            if (hearing.mayHideException()) {
                var _ = searchForCause(WAIT_BEFORE_VERDICT);
            } else {
                search = CompletableFuture.completedFuture(true);
                office.fail(found);
            }
        }
    }

    /**
     * Holds back a rank whose error another may have caused, so that the job's failure names the other. That one has
     * been killed, or has thrown and is closing its resources, which shows as a peer that has gone or as a mismatch.
     */
    public void holdBack(int rank) {
        CompletableFuture<Boolean> done;
        synchronized (this) {
            done = searchForCause(WAIT_FOR_CAUSE);
            standings.end(rank);
            hearing.drop(rank);
        }
        done.join();
    }

    private CompletableFuture<Boolean> searchForCause(Duration limit) {
        if (search == null) {
            search = CompletableFuture.supplyAsync(
                    () -> awaitCause(System.nanoTime() + limit.toNanos()), work -> DaemonThread.start("arbiter", work));
        }
        return search;
    }

    /** A rank is in no closing call for a moment between two of them, so one calm survey is not enough. */
    private synchronized boolean awaitCause(long deadline) {
        Notice release =
                new Notice.Release(verdict != null ? String.valueOf(verdict.getMessage()) : "another rank has failed");
        for (int calm = 0; calm < 2 && deadline - System.nanoTime() > 0; ) {
            NavigableMap<Integer, List<ThreadReport>> answers = survey(deadline);
            answers.forEach((rank, stances) -> {
                if (stances.stream()
                        .anyMatch(stance -> stance.closing() && !stance.needs().isEmpty())) {
                    office.deliver(rank, release);
                }
            });
            boolean closing = Arrays.stream(standings.working())
                    .anyMatch(rank ->
                            answers.getOrDefault(rank, List.of()).stream().anyMatch(ThreadReport::closing));
            calm = closing || standings.hasLingerers() ? 0 : calm + 1;
            awaitUntil(() -> false, System.nanoTime() + BETWEEN_SURVEYS.toNanos());
        }
        if (verdict != null) {
            office.fail(verdict);
        }
        return true;
    }

    /** Asks the ranks where they are, and describes those that answer in time. */
    public synchronized String stacks(Duration limit) {
        return new Report(standings, survey(System.nanoTime() + limit.toNanos())).ofStacks();
    }

    private NavigableMap<Integer, List<ThreadReport>> survey(long deadline) {
        NavigableMap<Integer, List<ThreadReport>> answers = new TreeMap<>();
        Notice.Survey survey = new Notice.Survey(++surveysMade);
        surveys.put(survey.number(), answers);
        for (int rank : standings.working()) {
            office.deliver(rank, survey);
        }
        awaitUntil(() -> Arrays.stream(standings.working()).allMatch(answers::containsKey), deadline);
        surveys.remove(survey.number());
        answers.keySet().removeIf(rank -> !standings.isWorking(rank));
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

    /** Lists what the ranks have left undone, and fails the job if they disagreed. It is for a job that has ended well. */
    public synchronized void conclude() {
        MismatchCheck books = new MismatchCheck(standings.closed);
        Optional<String> mismatch = standings.dead.isEmpty() && revoked.isEmpty() ? books.mismatch() : Optional.empty();
        if (verdict != null || mismatch.isPresent()) {
            office.fail(
                    verdict != null ? verdict : new WeftException(ErrorClass.MISMATCH, "mismatch: " + mismatch.get()));
        } else if (standings.dead.isEmpty() && revoked.isEmpty()) {
            Grouping.tell("", books.leftovers(), standings.size, false).forEach(office::say);
        }
    }
}
