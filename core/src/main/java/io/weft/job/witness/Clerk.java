package io.weft.job.witness;

import io.weft.job.arbiter.Ledger;
import io.weft.job.arbiter.Phrase;
import io.weft.messaging.protocol.Arrival;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Tally;
import io.weft.messaging.protocol.Transfer;
import io.weft.messaging.progress.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts the state of a rank's engine into words. The caller has the turn. */
final class Clerk {
    private static final int MOST_PHRASES = 6;

    private final Engine engine;
    private final Glossary glossary;

    Clerk(Engine engine, Glossary glossary) {
        this.engine = engine;
        this.glossary = glossary;
    }

    Ledger ledger() {
        List<Ledger.Traffic> traffic = new ArrayList<>();
        for (Peer peer : engine.peers()) {
            Tally tally = peer.tally();
            if (rankOf(peer.id()) >= 0) {
                traffic.add(new Ledger.Traffic(
                        rankOf(peer.id()),
                        peer.framesOwed(),
                        tally.framesIn(),
                        tally.messagesOut(),
                        tally.messagesIn(),
                        peer.hasFailed(),
                        tally.messagesOut() > 0 && glossary.isOfProgram(tally.lastContext())
                                ? label(tally.lastContext(), tally.lastTag(), tally.lastSize())
                                : ""));
            }
        }
        return new Ledger(traffic, glossary.courses(), leftovers());
    }

    private List<Phrase> leftovers() {
        List<Wait> unfinished = new ArrayList<>();
        for (Transfer transfer : engine.unfinished()) {
            boolean _ = transfer.failure() == null && transfer.explain(unfinished);
        }
        List<Arrival> unreceived = engine.arrivals();
        unreceived.addAll(engine.retired().examples());
        if (unfinished.isEmpty() && unreceived.isEmpty() && glossary.unawaited() == 0) {
            return List.of();
        }
        unreceived.removeIf(message -> !glossary.isOfProgram(message.context()));
        List<Phrase> all = new ArrayList<>(few(
                unfinished,
                wait -> new Phrase(
                        wait.kind() == Wait.Kind.MESSAGE
                                ? "never completed a receive from"
                                : "never completed a send to",
                        rankOf(wait.peer()),
                        glossary.label(wait.context(), wait.tag(), wait.mask())),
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
        int ended = glossary.unawaited() - unfinished.size();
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
                        .flatMap(receive -> glossary.soleDifference(receive, message).stream())
                        .limit(1)
                        .map(difference -> phrase("a message from", message, ": only its " + difference + " differs")))
                .distinct()
                .limit(MOST_PHRASES)
                .toList();
    }

    private Phrase phrase(Wait wait) {
        int peer = rankOf(wait.peer());
        return switch (wait.kind()) {
            case MESSAGE -> new Phrase("a message from", peer, glossary.label(wait.context(), wait.tag(), wait.mask()));
            case RECEIVER ->
                new Phrase(
                        "", peer, "to receive its message " + glossary.label(wait.context(), wait.tag(), wait.mask()));
            case MEMBER -> new Phrase("", peer, "in " + wait.call() + " on " + glossary.name(wait.context()));
            case VOTES -> new Phrase("the other ranks", Phrase.NOBODY, "to agree on " + glossary.name(wait.context()));
            case MEMORY -> new Phrase("another rank", Phrase.NOBODY, "to change a word of memory");
        };
    }

    private Phrase phrase(String before, Arrival message, String end) {
        return new Phrase(
                before, rankOf(message.sender().id()), label(message.context(), message.tag(), message.size()) + end);
    }

    private String label(long context, long tag, long size) {
        return glossary.label(context, tag, Engine.EXACT) + " (" + size + " bytes)";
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
