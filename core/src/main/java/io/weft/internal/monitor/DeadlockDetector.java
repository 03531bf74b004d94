package io.weft.internal.monitor;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Detects deadlocks, by distributed termination detection in waves.
 *
 * <p>Once every working rank has reported a stall, a wave asks each to confirm it. A rank that has made progress
 * reports that instead, which cancels the wave. If all confirm, all were stalled when the wave began. If their counts
 * of sent and received frames also match, no message was in flight, so no wait can ever end.
 */
final class DeadlockDetector {
    private final RankStates states;
    private final MonitorHost host;
    private final Map<Integer, RankReport.Stalled> stalled = new HashMap<>();
    private final NavigableMap<Integer, RankReport.StallConfirmed> confirmations = new TreeMap<>();
    /** It starts anywhere, so that a monitor that takes over from another does not repeat that one's numbers. */
    private int wave = (int) System.nanoTime();

    private boolean warned;

    DeadlockDetector(RankStates states, MonitorHost host) {
        this.states = states;
        this.host = host;
    }

    void onStalled(int rank, RankReport.Stalled report) {
        if (states.isWorking(rank)) {
            stalled.put(rank, report);
            restart();
        }
    }

    /** Records that a rank has made progress or has left. */
    void drop(int rank) {
        stalled.remove(rank);
        restart();
    }

    /**
     * Cancels the current wave, and starts another if all ranks are stalled. Call it after every notice that may end a
     * wait.
     */
    void restart() {
        wave++;
        confirmations.clear();
        if (stalled.size() == states.countWorking()) {
            Notice request = new Notice.ConfirmStall(wave);
            stalled.keySet().forEach(rank -> host.deliver(rank, request));
        }
    }

    /** Returns the error that ends the job, if this confirmation completes a wave that proves a deadlock. */
    Optional<WeftException> onConfirmation(int rank, RankReport.StallConfirmed confirmation) {
        if (confirmation.wave() != wave) {
            return Optional.empty();
        }
        confirmations.put(rank, confirmation);
        return confirmations.size() == stalled.size() ? diagnose().filter(this::isCertain) : Optional.empty();
    }

    /** An active thread may be about to end a wait, so with one the job gets at most a warning. */
    private boolean isCertain(WeftException finding) {
        if (!mayBeWokenByStore() && confirmations.values().stream().noneMatch(RankReport.StallConfirmed::mayCall)) {
            return true;
        }
        if (!warned && isOverdue()) {
            warned = true;
            host.printMessage("the job goes on, since the program has other threads that may yet make a call. "
                    + "If they will not, set threads=serialized; it is then ended as this "
                    + finding.getMessage());
        }
        return false;
    }

    private boolean isOverdue() {
        return stalled.values().stream().allMatch(RankReport.Stalled::overdue);
    }

    /** Tells whether a rank may be unwinding from an exception that it has not reported yet. */
    boolean mayHideException() {
        return states.hasClosedRankRunning()
                || confirmations.values().stream()
                        .flatMap(each -> each.threadReports().stream())
                        .anyMatch(ThreadReport::closing);
    }

    private boolean mayBeWokenByStore() {
        return confirmations.values().stream().anyMatch(RankReport.StallConfirmed::watchesMemory)
                && confirmations.values().stream().anyMatch(RankReport.StallConfirmed::mayStore);
    }

    private Optional<WeftException> diagnose() {
        NavigableMap<Integer, RankSummary> summaries = new TreeMap<>(states.closed);
        NavigableMap<Integer, List<ThreadReport>> threadReports = new TreeMap<>();
        confirmations.forEach((rank, confirmation) -> {
            summaries.put(rank, confirmation.summary());
            threadReports.put(rank, confirmation.threadReports());
        });
        MismatchCheck check = new MismatchCheck(summaries);
        Optional<String> underWay = check.framesUnderWay(states::isWorking);
        ReportFormatter report = new ReportFormatter(states, threadReports);
        if (underWay.isEmpty()) {
            String mismatch =
                    check.mismatch().map(text -> "\n  mismatch: " + text).orElse("");
            return Optional.of(new WeftException(
                    ErrorClass.DEADLOCK,
                    "deadlock: every rank is waiting, and no message is under way" + mismatch + report.ofDeadlock()));
        }
        return underWay.filter(_ -> isOverdue())
                .map(route -> new WeftException(
                        ErrorClass.UNREACHABLE,
                        "the network is partitioned: every rank has been waiting for longer than host_timeout, and what was sent "
                                + route + " has not arrived" + report.ofDeadlock()));
    }
}
