package io.weft.internal.monitor.client;

import io.weft.internal.monitor.RankSummary;
import io.weft.internal.monitor.ReportLine;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.FrameCounters;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Describes a rank's pending requests and traffic for the job monitor. Call it with the engine's lock held. */
final class WaitReport {
    private static final int MOST_LINES = 6;

    private final TagEngine engine;
    private final ContextNames contextNames;

    WaitReport(TagEngine engine, ContextNames contextNames) {
        this.engine = engine;
        this.contextNames = contextNames;
    }

    RankSummary summary() {
        List<RankSummary.Traffic> traffic = new ArrayList<>();
        for (Peer peer : engine.peers()) {
            FrameCounters counters = peer.counters();
            if (rankOf(peer.id()) >= 0) {
                traffic.add(new RankSummary.Traffic(
                        rankOf(peer.id()),
                        peer.framesOwed(),
                        counters.framesIn(),
                        counters.messagesOut(),
                        counters.messagesIn(),
                        peer.hasFailed(),
                        counters.messagesOut() > 0 && contextNames.isOfProgram(counters.lastContext())
                                ? label(counters.lastContext(), counters.lastTag(), counters.lastSize())
                                : ""));
            }
        }
        return new RankSummary(traffic, contextNames.collectiveHistories(), leftovers());
    }

    private List<ReportLine> leftovers() {
        List<Wait> unfinished = new ArrayList<>();
        for (Transfer transfer : engine.unfinished()) {
            boolean _ = transfer.failure() == null && transfer.explain(unfinished);
        }
        List<UnexpectedMessage> unreceived = engine.arrivals();
        unreceived.addAll(engine.retired().examples());
        if (unfinished.isEmpty() && unreceived.isEmpty() && contextNames.unawaited() == 0) {
            return List.of();
        }
        unreceived.removeIf(message -> !contextNames.isOfProgram(message.context()));
        List<ReportLine> all = new ArrayList<>(firstFew(
                unfinished,
                wait -> new ReportLine(
                        wait.kind() == Wait.Kind.MESSAGE
                                ? "never completed a receive from"
                                : "never completed a send to",
                        rankOf(wait.peer()),
                        contextNames.label(wait.context(), wait.tag(), wait.mask())),
                "never completed",
                "more requests"));
        all.addAll(firstFew(
                unreceived,
                message -> reportLine("never received a message from", message, ""),
                "never received",
                "more messages"));
        if (engine.retired().otherDrops() > 0) {
            all.add(new ReportLine(
                    "never received",
                    ReportLine.NOBODY,
                    engine.retired().otherDrops() + " further messages on closed communicators"));
        }
        int ended = contextNames.unawaited() - unfinished.size();
        if (ended > 0) {
            all.add(new ReportLine(
                    "never awaited", ReportLine.NOBODY, ended + (ended == 1 ? " request" : " requests")));
        }
        return all;
    }

    List<ReportLine> needs(List<Wait> waits) {
        return firstFew(waits, this::reportLine, "the end of", "more requests");
    }

    List<ReportLine> nearMisses(List<Wait> waits) {
        List<Wait> receives = waits.stream()
                .filter(wait -> wait.kind() == Wait.Kind.MESSAGE)
                .limit(MOST_LINES)
                .toList();
        return engine.arrivals().stream()
                .flatMap(message -> receives.stream()
                        .flatMap(receive -> contextNames.soleDifference(receive, message).stream())
                        .limit(1)
                        .map(difference ->
                                reportLine("a message from", message, ": only its " + difference + " differs")))
                .distinct()
                .limit(MOST_LINES)
                .toList();
    }

    private ReportLine reportLine(Wait wait) {
        int peer = rankOf(wait.peer());
        return switch (wait.kind()) {
            case MESSAGE ->
                new ReportLine("a message from", peer, contextNames.label(wait.context(), wait.tag(), wait.mask()));
            case RECEIVER ->
                new ReportLine(
                        "",
                        peer,
                        "to receive its message " + contextNames.label(wait.context(), wait.tag(), wait.mask()));
            case MEMBER -> new ReportLine("", peer, "in " + wait.call() + " on " + contextNames.name(wait.context()));
            case VOTES ->
                new ReportLine(
                        "the other ranks", ReportLine.NOBODY, "to agree on " + contextNames.name(wait.context()));
            case ACCESS -> new ReportLine("", peer, "to answer an access to its memory");
            case MEMORY -> new ReportLine("another rank", ReportLine.NOBODY, "to change a word of memory");
        };
    }

    private ReportLine reportLine(String before, UnexpectedMessage message, String end) {
        return new ReportLine(
                before, rankOf(message.sender().id()), label(message.context(), message.tag(), message.size()) + end);
    }

    private String label(long context, long tag, long size) {
        return contextNames.label(context, tag, TagEngine.EXACT) + " (" + size + " bytes)";
    }

    private static <T> List<ReportLine> firstFew(
            List<T> things, Function<T, ReportLine> describe, String beforeCount, String afterCount) {
        List<ReportLine> reportLines =
                new ArrayList<>(things.stream().limit(MOST_LINES).map(describe).toList());
        if (things.size() > MOST_LINES) {
            reportLines.add(
                    new ReportLine(beforeCount, ReportLine.NOBODY, (things.size() - MOST_LINES) + " " + afterCount));
        }
        return reportLines;
    }

    private int rankOf(long peer) {
        if (peer == Wait.ANY_PEER) {
            return ReportLine.ANY_RANK;
        }
        return peer >> Integer.SIZE == engine.host().id() >> Integer.SIZE ? (int) peer : ReportLine.NOBODY;
    }
}
