package io.weft.internal.monitor.client;

import io.weft.internal.config.Setting;
import io.weft.internal.config.ThreadMode;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.ReportLine;
import io.weft.internal.monitor.ThreadReport;
import io.weft.internal.progress.StallListener;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.TagEngine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports to the job monitor when a rank's threads wait for other ranks and make no progress. */
final class StallDetector implements StallListener {
    private static final long REVIEW_NANOS = 400_000_000;
    private static final int MOST_THREADS_SHOWN = 16;

    /** A deadlock that can be proved is reported well before this, and its report says more than a failed wait. */
    private static final long BETWEEN_FINISHED_QUERIES_NANOS = 10_000_000_000L;

    private final TagEngine engine;
    private final WaitReport waitReport;
    private final ThreadCensus census;
    private final Consumer<RankReport> monitor;

    /** Whether the program has promised to make one call at a time, so that no other thread can end a wait. */
    private final boolean serialized;

    /** How many of the rank's threads are closing a resource, as a thread does while an exception propagates. */
    final AtomicInteger closing = new AtomicInteger();

    /** Whether another job can reach this rank, so that no wait is sure to be endless. */
    volatile boolean reachableByOtherJobs;

    /** The threads that had been waiting for long at the last review. */
    private volatile Map<Thread, ThreadReport> threadReports = Map.of();

    private final List<Thread> idle = new ArrayList<>();
    private int requestedWave;
    private int answeredWave;
    private long reviewedAt;
    private long queriedAt = System.nanoTime();
    private @Nullable State state;
    private long steadySince;
    private RankReport.@Nullable Stalled reported;

    /** All that must stay the same for the rank to count as stalled. */
    private record State(long frames, long census, boolean watchesMemory) {}

    StallDetector(TagEngine engine, WaitReport waitReport, ThreadCensus census, Consumer<RankReport> monitor) {
        this.engine = engine;
        this.waitReport = waitReport;
        this.census = census;
        this.monitor = monitor;
        this.serialized = engine.settings().get(Setting.THREADS) == ThreadMode.SERIALIZED;
    }

    /** Describes the waiting threads and the main thread. Any thread may call it. */
    List<ThreadReport> threadReports(Thread main) {
        Map<Thread, ThreadReport> waiting = threadReports;
        List<ThreadReport> all = new ArrayList<>(waiting.values());
        if (!waiting.containsKey(main) && main.isAlive()) {
            all.addFirst(threadReport(main, List.of(), List.of()));
        }
        return all;
    }

    private ThreadReport threadReport(Thread thread, List<ReportLine> needs, List<ReportLine> nearMisses) {
        CallSite site = CallSite.of(List.of(thread.getStackTrace()));
        return new ThreadReport(site.call(), site.frames(), closing.get() > 0, needs, nearMisses);
    }

    /** Post it to the engine, which then makes every waiter check its condition again before the answer is sent. */
    void onConfirmStall(int wave) {
        requestedWave = wave;
    }

    @Override
    public void review(List<Waiter> waiters, long now) {
        if (threadReports.isEmpty()) {
            describe(waiters);
        } else if (requestedWave == answeredWave && now - reviewedAt < REVIEW_NANOS) {
            return;
        }
        reviewedAt = now;
        if (Math.min(now - waiters.getFirst().since(), now - queriedAt) > BETWEEN_FINISHED_QUERIES_NANOS) {
            queriedAt = now;
            monitor.accept(new RankReport.FinishedQuery());
        }
        State found = currentState(waiters, now);
        if (found == null || !found.equals(state)) {
            resume();
            state = found;
            steadySince = now;
            return;
        }
        RankReport.Stalled stalled =
                new RankReport.Stalled(now - steadySince > engine.settings().get(Setting.HOST_TIMEOUT));
        if (!stalled.equals(reported)) {
            reported = stalled;
            monitor.accept(stalled);
        } else if (requestedWave != answeredWave && waiters.stream().allMatch(Waiter::hasChecked)) {
            answeredWave = requestedWave;
            describe(waiters);
            boolean active = found.census == ThreadCensus.ACTIVE;
            monitor.accept(new RankReport.StallConfirmed(
                    requestedWave,
                    found.watchesMemory,
                    active,
                    active && !serialized,
                    List.copyOf(threadReports.values()),
                    waitReport.summary()));
        }
    }

    @Override
    public void onChange() {
        idle.forEach(census.idle()::remove);
        idle.clear();
        threadReports = Map.of();
        state = null;
        resume();
    }

    private void describe(List<Waiter> waiters) {
        Map<Thread, ThreadReport> described = new LinkedHashMap<>();
        for (Waiter waiter : waiters.subList(0, Math.min(waiters.size(), MOST_THREADS_SHOWN))) {
            List<Wait> waits = new ArrayList<>();
            boolean _ = waiter.condition().explain(waits);
            described.put(
                    waiter.thread(),
                    threadReport(waiter.thread(), waitReport.needs(waits), waitReport.nearMisses(waits)));
        }
        threadReports = described;
    }

    /** Returns null if a wait may yet end without a call of any rank. */
    private @Nullable State currentState(List<Waiter> waiters, long now) {
        List<Wait> waits = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (reachableByOtherJobs
                    || now - waiter.since() < STALL_NANOS
                    || !waiter.condition().explain(waits)) {
                return null;
            }
        }
        if (engine.peers().stream().anyMatch(Peer::isOffloading)) {
            return null;
        }
        if (idle.isEmpty()) {
            waiters.forEach(waiter -> idle.add(waiter.thread()));
            census.idle().addAll(idle);
        }
        long frames = engine.peers().stream()
                .mapToLong(peer -> peer.framesOwed() + peer.counters().framesIn())
                .sum();
        return new State(frames, census.snapshot(), waits.stream().anyMatch(wait -> wait.kind() == Wait.Kind.MEMORY));
    }

    private void resume() {
        if (reported != null) {
            reported = null;
            monitor.accept(new RankReport.Resumed());
        }
    }
}
