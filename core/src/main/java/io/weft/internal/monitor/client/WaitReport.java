package io.weft.internal.monitor.client;

import io.weft.internal.monitor.Phrase;
import io.weft.internal.monitor.RankSummary;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.FrameCounters;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Puts the state of a rank's engine into words. The caller has the turn. */
final class WaitReport {
    private static final int MOST_PHRASES = 6;

    private final TagEngine engine;
    private final ContextNames contextNames;

    WaitReport(TagEngine engine, ContextNames contextNames) {
        this.engine = engine;
        this.contextNames = contextNames;
    }

    RankSummary ledger() {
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
        return new RankSummary(traffic, contextNames.courses(), leftovers());
    }

    private List<Phrase> leftovers() {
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
        List<Phrase> all = new ArrayList<>(few(
                unfinished,
                wait -> new Phrase(
                        wait.kind() == Wait.Kind.MESSAGE
                                ? "never completed a receive from"
                                : "never completed a send to",
                        rankOf(wait.peer()),
                        contextNames.label(wait.context(), wait.tag(), wait.mask())),
                "never completed",
                "more requests"));
        all.addAll(few(
                unreceived,
                message -> phrase("never received a message from", message, ""),
                "never received",
                "more messages"));
        if (engine.retired().otherDrops() > 0) {
            all.add(new Phrase(
                    "never received",
                    Phrase.NOBODY,
                    engine.retired().otherDrops() + " further messages on closed communicators"));
        }
        int ended = contextNames.unawaited() - unfinished.size();
        if (ended > 0) {
            all.add(new Phrase("never awaited", Phrase.NOBODY, ended + (ended == 1 ? " request" : " requests")));
        }
        return all;
    }

    List<Phrase> needs(List<Wait> waits) {
        return few(waits, this::phrase, "the end of", "more requests");
    }

    List<Phrase> nearMisses(List<Wait> waits) {
        List<Wait> receives = waits.stream()
                .filter(wait -> wait.kind() == Wait.Kind.MESSAGE)
                .limit(MOST_PHRASES)
                .toList();
        return engine.arrivals().stream()
                .flatMap(message -> receives.stream()
                        .flatMap(receive -> contextNames.soleDifference(receive, message).stream())
                        .limit(1)
                        .map(difference -> phrase("a message from", message, ": only its " + difference + " differs")))
                .distinct()
                .limit(MOST_PHRASES)
                .toList();
    }

    private Phrase phrase(Wait wait) {
        int peer = rankOf(wait.peer());
        return switch (wait.kind()) {
            case MESSAGE ->
                new Phrase("a message from", peer, contextNames.label(wait.context(), wait.tag(), wait.mask()));
            case RECEIVER ->
                new Phrase(
                        "",
                        peer,
                        "to receive its message " + contextNames.label(wait.context(), wait.tag(), wait.mask()));
            case MEMBER -> new Phrase("", peer, "in " + wait.call() + " on " + contextNames.name(wait.context()));
            case VOTES ->
                new Phrase("the other ranks", Phrase.NOBODY, "to agree on " + contextNames.name(wait.context()));
            case ACCESS -> new Phrase("", peer, "to answer an access to its memory");
            case MEMORY -> new Phrase("another rank", Phrase.NOBODY, "to change a word of memory");
        };
    }

    private Phrase phrase(String before, UnexpectedMessage message, String end) {
        return new Phrase(
                before, rankOf(message.sender().id()), label(message.context(), message.tag(), message.size()) + end);
    }

    private String label(long context, long tag, long size) {
        return contextNames.label(context, tag, TagEngine.EXACT) + " (" + size + " bytes)";
    }

    private static <T> List<Phrase> few(
            List<T> things, Function<T, Phrase> describe, String beforeCount, String afterCount) {
        List<Phrase> phrases = new ArrayList<>(
                things.stream().limit(MOST_PHRASES).map(describe).toList());
        if (things.size() > MOST_PHRASES) {
            phrases.add(new Phrase(beforeCount, Phrase.NOBODY, (things.size() - MOST_PHRASES) + " " + afterCount));
        }
        return phrases;
    }

    private int rankOf(long peer) {
        if (peer == Wait.ANY_PEER) {
            return Phrase.ANY_RANK;
        }
        return peer >> Integer.SIZE == engine.host().id() >> Integer.SIZE ? (int) peer : Phrase.NOBODY;
    }
}
