package io.weft.internal.bootstrap.launcher;

import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.RankSummary;
import io.weft.internal.monitor.ReportLine;
import io.weft.internal.monitor.ThreadReport;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** The layouts of the job monitor's notices and reports. Each begins with a number for its kind. */
public final class MonitorCodec {
    private MonitorCodec() {}

    public static byte[] encode(Notice notice) {
        Packer out = new Packer();
        switch (notice) {
            case Notice.ConfirmStall(int wave) -> out.add(0, wave);
            case Notice.StackRequest(int number) -> out.add(1, number);
            case Notice.AbortWaits(String reason) -> out.add(2, reason);
            case Notice.Gone(int rank, boolean dead) -> out.add(3, rank, dead);
            case Notice.Running(int rank) -> out.add(4, rank);
            case Notice.Revoked(long context) -> out.add(5, context);
            case Notice.Decision it ->
                out.add(6, it.context(), it.round(), it.survivors(), it.values(), it.unacknowledged());
            case Notice.Finished(int rank, long frames) -> out.add(7, rank, frames);
        }
        return out.toBytes();
    }

    public static Notice decodeNotice(byte[] bytes) throws IOException {
        Unpacker in = new Unpacker(bytes);
        return switch (in.readInt()) {
            case 0 -> new Notice.ConfirmStall(in.readInt());
            case 1 -> new Notice.StackRequest(in.readInt());
            case 2 -> new Notice.AbortWaits(in.readString());
            case 3 -> new Notice.Gone(readRank(in), in.readBoolean());
            case 4 -> new Notice.Running(readRank(in));
            case 5 -> new Notice.Revoked(in.readLong());
            case 6 ->
                new Notice.Decision(
                        in.readLong(), in.readInt(), readRanks(in), in.readList(Unpacker::readLong), in.readBoolean());
            case 7 -> new Notice.Finished(readRank(in), in.readLong());
            default -> throw new ProtocolException("a notice of an unknown kind");
        };
    }

    /** Every rank sends a report as it closes, and linking a switch over the types would delay that. */
    public static byte[] encode(RankReport report) {
        Packer out = new Packer();
        if (report instanceof RankReport.Finalized(RankSummary summary)) {
            write(out.add(0), summary);
        } else if (report instanceof RankReport.Stalled(boolean overdue)) {
            out.add(1, overdue);
        } else if (report instanceof RankReport.Resumed) {
            out.add(2);
        } else if (report instanceof RankReport.StallConfirmed it) {
            out.add(3, it.wave(), it.watchesMemory(), it.mayStore(), it.mayCall());
            writeThreads(out, it.threadReports());
            write(out, it.summary());
        } else if (report instanceof RankReport.Stacks it) {
            writeThreads(out.add(4, it.request()), it.threadReports());
        } else if (report instanceof RankReport.Warning(String topic, String text)) {
            out.add(5, topic, text);
        } else if (report instanceof RankReport.PeerQuery(int peer)) {
            out.add(6, peer);
        } else if (report instanceof RankReport.Revocation it) {
            out.add(7, it.context(), it.members());
        } else if (report instanceof RankReport.Vote it) {
            out.add(8, it.context(), it.round(), it.members(), it.acknowledged(), it.value());
        } else if (report instanceof RankReport.FinishedQuery) {
            out.add(9);
        }
        return out.toBytes();
    }

    public static RankReport decodeReport(byte[] bytes) throws IOException {
        Unpacker in = new Unpacker(bytes);
        return switch (in.readInt()) {
            case 0 -> new RankReport.Finalized(readSummary(in));
            case 1 -> new RankReport.Stalled(in.readBoolean());
            case 2 -> new RankReport.Resumed();
            case 3 ->
                new RankReport.StallConfirmed(
                        in.readInt(),
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readList(MonitorCodec::readThread),
                        readSummary(in));
            case 4 -> new RankReport.Stacks(in.readInt(), in.readList(MonitorCodec::readThread));
            case 5 -> new RankReport.Warning(in.readString(), in.readString());
            case 6 -> new RankReport.PeerQuery(readRank(in));
            case 7 -> new RankReport.Revocation(in.readLong(), readRanks(in));
            case 8 -> new RankReport.Vote(in.readLong(), in.readInt(), readRanks(in), readRanks(in), in.readLong());
            case 9 -> new RankReport.FinishedQuery();
            default -> throw new ProtocolException("a report of an unknown kind");
        };
    }

    private static void write(Packer out, RankSummary summary) {
        out.add(summary.traffic().size());
        for (RankSummary.Traffic it : summary.traffic()) {
            out.add(it.peer(), it.framesOut(), it.framesIn(), it.messagesOut(), it.messagesIn());
            out.add(it.lost(), it.lastSent());
        }
        out.add(summary.histories().size());
        for (RankSummary.CollectiveHistory it : summary.histories()) {
            out.add(
                    it.context(),
                    it.name(),
                    it.count(),
                    it.digest(),
                    it.latest().size());
            for (RankSummary.CollectiveCall call : it.latest()) {
                out.add(call.signature(), call.title());
            }
            out.add(it.broken());
        }
        writeLines(out, summary.leftovers());
    }

    private static RankSummary readSummary(Unpacker in) throws IOException {
        return new RankSummary(
                in.readList(MonitorCodec::readTraffic), in.readList(MonitorCodec::readHistory), readLines(in));
    }

    private static RankSummary.Traffic readTraffic(Unpacker in) throws IOException {
        return new RankSummary.Traffic(
                readRank(in),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readBoolean(),
                in.readString());
    }

    private static RankSummary.CollectiveHistory readHistory(Unpacker in) throws IOException {
        return new RankSummary.CollectiveHistory(
                in.readLong(),
                in.readString(),
                in.readLong(),
                in.readLong(),
                in.readList(_ -> new RankSummary.CollectiveCall(in.readInt(), in.readString())),
                in.readBoolean());
    }

    private static void writeThreads(Packer out, List<ThreadReport> threads) {
        out.add(threads.size());
        for (ThreadReport thread : threads) {
            out.add(thread.call(), thread.frames(), thread.closing());
            writeLines(out, thread.needs());
            writeLines(out, thread.nearMisses());
        }
    }

    private static ThreadReport readThread(Unpacker in) throws IOException {
        return new ThreadReport(in.readString(), in.readStrings(), in.readBoolean(), readLines(in), readLines(in));
    }

    private static void writeLines(Packer out, List<ReportLine> reportLines) {
        out.add(reportLines.size());
        for (ReportLine reportLine : reportLines) {
            out.add(reportLine.before(), reportLine.peer(), reportLine.after());
        }
    }

    private static List<ReportLine> readLines(Unpacker in) throws IOException {
        return in.readList(_ -> new ReportLine(in.readString(), in.readInt(), in.readString()));
    }

    private static int readRank(Unpacker in) throws IOException {
        return in.readInt(0, Integer.MAX_VALUE);
    }

    private static List<Integer> readRanks(Unpacker in) throws IOException {
        return in.readList(MonitorCodec::readRank);
    }
}
