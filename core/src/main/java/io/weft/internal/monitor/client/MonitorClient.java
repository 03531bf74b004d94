package io.weft.internal.monitor.client;

import io.weft.ErrorClass;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.TagEngine;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Speaks for one rank, and takes the arbiter's notices. */
public final class MonitorClient {
    private final TagEngine engine;
    private final Consumer<RankReport> monitor;
    private final Thread main = Thread.currentThread();
    private final WaitReport waitReport;
    private final StallDetector stalls;
    private final FailureState failures;

    public MonitorClient(
            TagEngine engine, ContextNames contextNames, ThreadCensus census, Consumer<RankReport> monitor) {
        this.engine = engine;
        this.monitor = monitor;

        this.waitReport = new WaitReport(engine, contextNames);
        this.stalls = new StallDetector(engine, waitReport, census, monitor);
        engine.progress().setStallListener(stalls);
        this.failures = new FailureState(engine, monitor);
    }

    /** Takes a step of closing something. The arbiter gives an exception that passes through it time to come out. */
    public <T> T whileClosing(Supplier<T> step) {
        stalls.closing.incrementAndGet();
        try {
            return step.get();
        } finally {
            stalls.closing.decrementAndGet();
        }
    }

    public FailureState failures() {
        return failures;
    }

    /** Learns that another job may end any wait of this rank. */
    public void expose() {
        stalls.exposed = true;
    }

    /** Takes a notice on any thread without waiting, and returns the answer if there is one at once. */
    public Optional<RankReport> hear(Notice notice) {
        switch (notice) {
            case Notice.Survey(int number) -> {
                return Optional.of(new RankReport.Whereabouts(number, stalls.stances(main)));
            }
            case Notice.Inquiry(int wave) -> engine.progress().post(() -> stalls.onInquiry(wave));
            case Notice.Release(String reason) ->
                engine.progress().abort(new Completion.Failure(ErrorClass.DEADLOCK, reason));
            case Notice.Gone gone -> failures.learn(gone);
            case Notice.Running running -> failures.learn(running);
            case Notice.Revoked(long context) -> failures.learnOfRevocation(context);
            case Notice.Decision decision -> failures.learn(decision);
        }
        return Optional.empty();
    }

    /** Learns that the arbiter is out of reach, so that no wait may go on. */
    public void abandon(String reason) {
        engine.progress().abort(new Completion.Failure(ErrorClass.ABORTED, reason));
    }

    /** Is called when the engine has sent its last. */
    public void sendFinalReport() {
        monitor.accept(new RankReport.Farewell(waitReport.ledger()));
    }
}
