package io.weft.internal.monitor.client;

import io.weft.internal.config.Setting;
import io.weft.internal.config.ThreadMode;
import io.weft.internal.monitor.Phrase;
import io.weft.internal.monitor.RankReport;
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

/** Tells the arbiter when a rank's threads all wait for other ranks, and what for. */
final class StallDetector implements StallListener {
    private static final long REVIEW_NANOS = 400_000_000;
    private static final int MOST_THREADS_SHOWN = 16;

    private final TagEngine engine;
    private final WaitReport waitReport;
    private final ThreadCensus census;
    private final Consumer<RankReport> monitor;

    /** Whether the program has promised to make one call at a time, so that no other thread can end a wait. */
    private final boolean serialized;

    /** How many of the rank's threads are closing something, as a thread does while an exception passes through it. */
    final AtomicInteger closing = new AtomicInteger();

    /** Whether another job can reach this rank, so that no wait is sure to be endless. */
    volatile boolean exposed;

    /** The threads that had been waiting for long at the last review. */
    private volatile Map<Thread, ThreadReport> stances = Map.of();

    private final List<Thread> idle = new ArrayList<>();
    private int inquiry;
    private int answered;
    private long reviewedAt;
    private @Nullable State state;
    private long steadySince;
    private RankReport.@Nullable Stalled told;

    /** All that must stay the same for the rank to count as stalled. */
    private record State(long frames, long census, boolean watchesMemory) {}

    StallDetector(TagEngine engine, WaitReport waitReport, ThreadCensus census, Consumer<RankReport> monitor) {
        this.engine = engine;
        this.waitReport = waitReport;
        this.census = census;
        this.monitor = monitor;
        this.serialized = engine.settings().get(Setting.THREADS) == ThreadMode.SERIALIZED;
    }

    /** Returns where a thread is, and those that wait. Any thread may call it. */
    List<ThreadReport> stances(Thread main) {
        Map<Thread, ThreadReport> waiting = stances;
        List<ThreadReport> all = new ArrayList<>(waiting.values());
        if (!waiting.containsKey(main) && main.isAlive()) {
            all.addFirst(stance(main, List.of(), List.of()));
        }
        return all;
    }

    private ThreadReport stance(Thread thread, List<Phrase> needs, List<Phrase> nearMisses) {
        CallSite site = CallSite.of(List.of(thread.getStackTrace()));
        return new ThreadReport(site.call(), site.frames(), closing.get() > 0, needs, nearMisses);
    }

    /** As an errand of the engine, it makes every waiter look at its condition again before the answer. */
    void onInquiry(int wave) {
        inquiry = wave;
    }

    @Override
    public void review(List<Waiter> waiters, long now) {
        if (stances.isEmpty()) {
            describe(waiters);
        } else if (inquiry == answered && now - reviewedAt < REVIEW_NANOS) {
            return;
        }
        reviewedAt = now;
        State found = look(waiters, now);
        if (found == null || !found.equals(state)) {
            resume();
            state = found;
            steadySince = now;
            return;
        }
        RankReport.Stalled stalled =
                new RankReport.Stalled(now - steadySince > engine.settings().get(Setting.HOST_TIMEOUT));
        if (!stalled.equals(told)) {
            told = stalled;
            monitor.accept(stalled);
        } else if (inquiry != answered && waiters.stream().allMatch(Waiter::hasChecked)) {
            answered = inquiry;
            describe(waiters);
            boolean restless = found.census == ThreadCensus.RESTLESS;
            monitor.accept(new RankReport.Testimony(
                    inquiry,
                    found.watchesMemory,
                    restless,
                    restless && !serialized,
                    List.copyOf(stances.values()),
                    waitReport.ledger()));
        }
    }

    @Override
    public void onChange() {
        idle.forEach(census.idle()::remove);
        idle.clear();
        stances = Map.of();
        state = null;
        resume();
    }

    private void describe(List<Waiter> waiters) {
        Map<Thread, ThreadReport> described = new LinkedHashMap<>();
        for (Waiter waiter : waiters.subList(0, Math.min(waiters.size(), MOST_THREADS_SHOWN))) {
            List<Wait> waits = new ArrayList<>();
            boolean _ = waiter.condition().explain(waits);
            described.put(
                    waiter.thread(), stance(waiter.thread(), waitReport.needs(waits), waitReport.nearMisses(waits)));
        }
        stances = described;
    }

    /** Returns null if a wait may yet end without a call of any rank. */
    private @Nullable State look(List<Waiter> waiters, long now) {
        List<Wait> waits = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (exposed
                    || now - waiter.since() < PATIENCE_NANOS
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
        return new State(frames, census.take(), waits.stream().anyMatch(wait -> wait.kind() == Wait.Kind.MEMORY));
    }

    private void resume() {
        if (told != null) {
            told = null;
            monitor.accept(new RankReport.Resumed());
        }
    }
}
