package io.weft.internal.bootstrap.peer;

import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.MonitorCodec;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one rank has to tell a new leader: the notices that the old one may not have given to all, and the reports that it may not have
 * acted on. It is thread-safe.
 */
final class MonitorJournal {
    /** Another rank can lack a decision only while it is under way there, and so many of one communicator may be at once. */
    private static final int DECISIONS_KEPT = 64;

    /** Deaths and revocations, in the order of their arrival. */
    private final Set<Notice> notices = new LinkedHashSet<>();

    private final Map<Round, Notice> decisions = new HashMap<>();

    /** Each is under a key that its answer, or the report that outdates it, can find. */
    private final Map<Object, ControlMessage> unanswered = new LinkedHashMap<>();

    /** Of the ranks that had closed at a handover. Only the next leader gets more than an empty array. */
    private final Map<Integer, byte[]> finalReports = new HashMap<>();

    /** One agreement. */
    record Round(long context, int number) {}

    /** Returns the message of a report. */
    synchronized ControlMessage record(RankReport report) {
        ControlMessage message = ControlMessage.of(Kind.REPORT, 0, (Object) MonitorCodec.encode(report));
        if (report instanceof RankReport.Stalled) {
            unanswered.put(RankReport.Stalled.class, message);
        } else if (report instanceof RankReport.Resumed) {
            unanswered.remove(RankReport.Stalled.class);
        } else if (report instanceof RankReport.Vote vote) {
            unanswered.put(new Round(vote.context(), vote.round()), message);
        } else if (report instanceof RankReport.Revocation revocation) {
            unanswered.put(new Notice.Revoked(revocation.context()), message);
        } else if (report instanceof RankReport.PeerQuery query) {
            unanswered.put(query.peer(), message);
        } else if (report instanceof RankReport.Finalized) {
            unanswered.put(RankReport.Finalized.class, message);
        }
        return message;
    }

    synchronized ControlMessage record(ControlMessage failure) {
        unanswered.put(failure.kind(), failure);
        return failure;
    }

    /** Records a notice, and tells whether no earlier leader has sent it. */
    synchronized boolean isNews(Notice notice) {
        return switch (notice) {
            case Notice.Gone gone -> {
                unanswered.remove(gone.rank());
                yield !gone.dead() || notices.add(gone);
            }
            case Notice.Revoked revoked -> {
                unanswered.remove(revoked);
                yield notices.add(revoked);
            }
            case Notice.Decision decision -> {
                Round round = new Round(decision.context(), decision.round());
                decisions.put(round, decision);
                decisions.remove(new Round(round.context, round.number - DECISIONS_KEPT));
                yield unanswered.remove(round) != null;
            }
            default -> true;
        };
    }

    synchronized void onHandover(Unpacker fields) throws IOException {
        for (int left = fields.readInt(); left > 0; left--) {
            finalReports.put(fields.readInt(), fields.readBytes());
        }
    }

    synchronized Map<Integer, byte[]> finalReports() {
        return Map.copyOf(finalReports);
    }

    synchronized boolean isGone(int rank) {
        return finalReports.containsKey(rank) || notices.contains(new Notice.Gone(rank, true));
    }

    synchronized void replay(ControlConnection leader) {
        List<byte[]> known = new ArrayList<>();
        notices.forEach(notice -> known.add(MonitorCodec.encode(notice)));
        decisions.values().forEach(decision -> known.add(MonitorCodec.encode(decision)));
        leader.send(Kind.LISTEN, known);
        unanswered.values().forEach(leader::send);
    }
}
