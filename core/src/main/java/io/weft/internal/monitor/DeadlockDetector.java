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
 * Finds out whether a job can still move.
 *
 * <p>Once every working rank has said that it is stalled, all are asked again. A rank that has moved meanwhile says so,
 * which ends the wave. If all testify, all were stalled at the moment of asking, with the counts of frames that they
 * give. If those balance, nothing was under way either, and nothing ever will be.
 */
final class DeadlockDetector {
    private final RankStates standings;
    private final MonitorHost office;
    private final Map<Integer, RankReport.Stalled> stalled = new HashMap<>();
    private final NavigableMap<Integer, RankReport.Testimony> testimonies = new TreeMap<>();
    private int wave;
    private boolean warned;

    DeadlockDetector(RankStates standings, MonitorHost office) {
        this.standings = standings;
        this.office = office;
    }

    void stall(int rank, RankReport.Stalled statement) {
        if (standings.isWorking(rank)) {
            stalled.put(rank, statement);
            restart();
        }
    }

    /** Learns that a rank has moved or gone. */
    void drop(int rank) {
        stalled.remove(rank);
        restart();
    }

    /** Voids the testimonies so far. It must follow every notice that may end a wait. */
    void restart() {
        wave++;
        testimonies.clear();
        if (stalled.size() == standings.countWorking()) {
            Notice inquiry = new Notice.Inquiry(wave);
            stalled.keySet().forEach(rank -> office.deliver(rank, inquiry));
        }
    }

    /** Returns why the job must end, if this testimony settles that. */
    Optional<WeftException> testify(int rank, RankReport.Testimony testimony) {
        if (testimony.wave() != wave) {
            return Optional.empty();
        }
        testimonies.put(rank, testimony);
        return testimonies.size() == stalled.size() ? classifyLoss().filter(this::isCertain) : Optional.empty();
    }

    /** A thread that is not waiting may be about to end the others' waits, or may have nothing to do with them. */
    private boolean isCertain(WeftException finding) {
        if (!mayBeWokenByStore() && testimonies.values().stream().noneMatch(RankReport.Testimony::mayCall)) {
            return true;
        }
        if (!warned && isOverdue()) {
            warned = true;
            office.say("the job goes on, since the program has other threads that may yet make a call. "
                    + "If they will not, set threads=serialized; it is then ended as this "
                    + finding.getMessage());
        }
        return false;
    }

    private boolean isOverdue() {
        return stalled.values().stream().allMatch(RankReport.Stalled::overdue);
    }

    /** Tells whether a rank may hold an exception that has yet to come out. */
    boolean mayHideException() {
        return standings.hasLingerers()
                || testimonies.values().stream()
                        .flatMap(each -> each.stances().stream())
                        .anyMatch(ThreadReport::closing);
    }

    private boolean mayBeWokenByStore() {
        return testimonies.values().stream().anyMatch(RankReport.Testimony::watchesMemory)
                && testimonies.values().stream().anyMatch(RankReport.Testimony::mayStore);
    }

    private Optional<WeftException> classifyLoss() {
        NavigableMap<Integer, RankSummary> ledgers = new TreeMap<>(standings.closed);
        NavigableMap<Integer, List<ThreadReport>> stances = new TreeMap<>();
        testimonies.forEach((rank, testimony) -> {
            ledgers.put(rank, testimony.ledger());
            stances.put(rank, testimony.stances());
        });
        MismatchCheck books = new MismatchCheck(ledgers);
        Optional<String> underWay = books.framesUnderWay(standings::isWorking);
        Report report = new Report(standings, stances);
        if (underWay.isEmpty()) {
            String mismatch =
                    books.mismatch().map(text -> "\n  mismatch: " + text).orElse("");
            return Optional.of(new WeftException(
                    ErrorClass.DEADLOCK,
                    "deadlock: every rank is waiting, and no message is under way" + mismatch + report.ofDeadlock()));
        }
        return underWay.filter(_ -> isOverdue())
                .map(route -> new WeftException(
                        ErrorClass.UNREACHABLE,
                        "the network is cut: every rank has been waiting for longer than host_timeout, and what was sent "
                                + route + " has not arrived" + report.ofDeadlock()));
    }
}
