package io.weft.internal.bootstrap.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.RankSummary;
import io.weft.internal.monitor.ReportLine;
import io.weft.internal.monitor.ThreadReport;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControlMessageTest {
    private static final List<ReportLine> LINES = List.of(new ReportLine("from", 3, "on é"));
    private static final List<ThreadReport> THREADS =
            List.of(new ThreadReport("receive", List.of("A.b", "C.d"), true, LINES, List.of()));
    private static final RankSummary SUMMARY = new RankSummary(
            List.of(new RankSummary.Traffic(1, 2, 3, 4, 5, true, "tag")),
            List.of(new RankSummary.CollectiveHistory(
                    6, "world", 7, 8, List.of(new RankSummary.CollectiveCall(9, "barrier")), true)),
            LINES);
    private static final List<RankReport> REPORTS = List.of(
            new RankReport.Finalized(SUMMARY),
            new RankReport.Stalled(true),
            new RankReport.Resumed(),
            new RankReport.FinishedQuery(),
            new RankReport.StallConfirmed(1, true, true, false, THREADS, SUMMARY),
            new RankReport.Stacks(2, THREADS),
            new RankReport.Warning("topic", "text"),
            new RankReport.PeerQuery(3),
            new RankReport.Revocation(4, List.of(5, 6)),
            new RankReport.Vote(7, 8, List.of(9, 10), List.of(10), -1));

    @Test
    void everyKindOfReportArrivesAsItWasSent() throws IOException {
        assertThat(REPORTS).hasSameSizeAs(RankReport.class.getPermittedSubclasses());
        for (RankReport report : REPORTS) {
            assertThat(MonitorCodec.decodeReport(MonitorCodec.encode(report))).isEqualTo(report);
        }
    }

    @Test
    void everyKindOfNoticeArrivesAsItWasSent() throws IOException {
        List<Notice> notices = List.of(
                new Notice.ConfirmStall(1),
                new Notice.StackRequest(2),
                new Notice.AbortWaits("why"),
                new Notice.Gone(3, true),
                new Notice.Finished(3, 1L << 40),
                new Notice.Running(4),
                new Notice.Revoked(5),
                new Notice.Decision(6, 7, List.of(8), List.of(9L), true));
        assertThat(notices).hasSameSizeAs(Notice.class.getPermittedSubclasses());
        for (Notice notice : notices) {
            assertThat(MonitorCodec.decodeNotice(MonitorCodec.encode(notice))).isEqualTo(notice);
        }
    }

    @Test
    void aTruncatedReportIsAnIoException() {
        for (RankReport report : REPORTS) {
            byte[] bytes = MonitorCodec.encode(report);
            for (int length = 0; length < bytes.length; length++) {
                byte[] start = Arrays.copyOf(bytes, length);
                assertThatIOException().isThrownBy(() -> MonitorCodec.decodeReport(start));
            }
        }
    }

    @Test
    void aCountMustFitTheRestOfTheMessage() {
        for (int count : new int[] {-1, 5, Integer.MAX_VALUE}) {
            byte[] bytes = new Packer().add(count, 0).toBytes();
            assertThatIOException().isThrownBy(() -> new Unpacker(bytes).readBytes());
            assertThatIOException().isThrownBy(() -> new Unpacker(bytes).readList(_ -> "nothing is read"));
        }
    }

    @Test
    void aNegativeRankAndAnEmptyCommandAreRefused() {
        byte[] query = MonitorCodec.encode(new RankReport.PeerQuery(-1));
        assertThatIOException().isThrownBy(() -> MonitorCodec.decodeReport(query));
        byte[] spawn = SpawnCodec.encode(new SpawnRequest("", "", List.of(new SpawnRequest.Part(1, List.of(), ""))));
        assertThatIOException().isThrownBy(() -> SpawnCodec.decode(spawn));
    }

    @Test
    void aHeaderWithAnUnknownKindOrAHugeLengthIsRefused() {
        byte[] unknown = ControlMessage.ok().encode();
        unknown[4] = -1;
        assertThatIOException().isThrownBy(() -> ControlMessage.decode(unknown)).withMessageContaining("unknown kind");
        byte[] huge = ControlMessage.ok().encode();
        huge[9] = Byte.MAX_VALUE;
        assertThatIOException().isThrownBy(() -> ControlMessage.decode(huge)).withMessageContaining("the limit is");
    }
}
