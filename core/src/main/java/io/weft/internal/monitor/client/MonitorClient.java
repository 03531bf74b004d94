package io.weft.internal.monitor.client;

import io.weft.ErrorClass;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.TagEngine;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sends one rank's reports to the job monitor, and handles its notices. */
public final class MonitorClient {
    private final TagEngine engine;
    private final Consumer<RankReport> monitor;
    private final Thread main = Thread.currentThread();
    private final ThreadCensus census;
    private final WaitReport waitReport;
    private final StallDetector stalls;
    private final FailureState failures;

    public MonitorClient(
            TagEngine engine, ContextNames contextNames, ThreadCensus census, Consumer<RankReport> monitor) {
        this.engine = engine;
        this.monitor = monitor;
        this.census = census;

        this.waitReport = new WaitReport(engine, contextNames);
        this.stalls = new StallDetector(engine, waitReport, census, monitor);
        engine.progress().setStallListener(stalls);
        this.failures = new FailureState(engine, monitor);
    }

    /**
     * Runs a step that closes a resource. Meanwhile the job monitor delays other errors, since an exception may be
     * propagating.
     */
    public <T> T whileClosing(Supplier<T> step) {
        stalls.closing.incrementAndGet();
        try {
            return step.get();
        } finally {
            stalls.closing.decrementAndGet();
        }
    }

    public ThreadCensus census() {
        return census;
    }

    public FailureState failures() {
        return failures;
    }

    /** Records that another job can reach this rank, which turns its deadlock detection off. */
    public void expose() {
        stalls.reachableByOtherJobs = true;
    }

    /** Handles a notice on any thread without blocking, and returns the answer if one is due at once. */
    public Optional<RankReport> onNotice(Notice notice) {
        switch (notice) {
            case Notice.StackRequest(int number) -> {
                return Optional.of(new RankReport.Stacks(number, stalls.threadReports(main)));
            }
            case Notice.ConfirmStall(int wave) -> engine.progress().post(() -> stalls.onConfirmStall(wave));
            case Notice.AbortWaits(String reason) -> abort(ErrorClass.DEADLOCK, reason);
            case Notice.Gone gone -> failures.learn(gone);
            case Notice.Finished finished -> failures.learn(finished);
            case Notice.Running running -> failures.learn(running);
            case Notice.Revoked(long context) -> failures.learnOfRevocation(context);
            case Notice.Decision decision -> failures.learn(decision);
        }
        return Optional.empty();
    }

    /** Makes all waits throw, now and from now on. */
    public void abort(ErrorClass errorClass, String reason) {
        engine.progress().abort(new Completion.Failure(errorClass, reason));
    }

    /** Call it once the engine has sent its last frame. */
    public void sendFinalReport() {
        monitor.accept(new RankReport.Finalized(waitReport.summary()));
    }
}
