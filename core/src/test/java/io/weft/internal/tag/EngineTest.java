package io.weft.internal.tag;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.transport.Transport;
import io.weft.memory.Buf;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
    @AutoClose
    private final Engines engines = new Engines();

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp", "ud"})
    void aFloodStaysNearTheBudget(String transport) throws InterruptedException {
        Map<String, String> settings = Map.of("tls", transport, "unexpected_budget", "1m");
        TagEngine sender = engines.add(settings);
        TagEngine receiver = engines.add(settings);
        Span data = Span.of(Buf.of(new byte[64 * 1024]));
        int flood = 4000;
        for (int i = 0; i <= flood; i++) {
            sender.send(sender.peer(1), 0, i, 0, data, false);
            receiver.progress().drain();
        }
        engines.driveUntil(() -> receiver.peek(0, flood, TagEngine.EXACT) != null);
        assertThat(receiver.unexpectedBytes())
                .as("of %d bytes sent", flood * data.bytes())
                .isBetween(1L << 20, 32L << 20);
    }

    @Test
    void senselessFramesAreCountedAndHarmNoMessage() throws InterruptedException {
        TagEngine sender = engines.add(Map.of());
        TagEngine receiver = engines.add(Map.of());
        byte[] got = new byte[1];
        Receive receive = receiver.receive(5, 5, TagEngine.EXACT, Span.of(Buf.of(got)));
        MemorySegment zeros = Arena.ofAuto().allocate(64);
        Peer from = receiver.peer(0);
        from.onFrame(Frames.EAGER, 5, 5, Frames.describe(0, Integer.MAX_VALUE), zeros, 0, 8);
        from.onFrame(Frames.EAGER, 5, 5, Frames.describe(0, 4), zeros, 0, 8);
        from.onFrame(Frames.EAGER, 5, 5, -1, zeros, 0, 8);
        from.onFrame(Frames.RTS, 5, 5, 0, zeros, 0, 3);
        from.onFrame(Frames.RTS, 5, 5, 0, zeros, 0, Frames.RTS_BYTES);
        for (int kind : new int[] {Frames.MORE, Frames.CTS, Frames.DATA, Frames.DONE, Frames.BROKEN, 0, 200}) {
            from.onFrame(kind, 1, 1, 1, zeros, 0, 8);
        }
        assertThat(receiver.drops().count()).isEqualTo(12);
        assertThat(receiver.unexpectedBytes()).isZero();

        sender.send(sender.peer(1), 5, 5, 0, Span.of(Buf.of(new byte[] {9})), false);
        engines.driveUntil(receive);
        assertThat(got).containsExactly(9);
    }

    @Test
    void withNoCommonTransportTheErrorGivesEachReason() {
        TagEngine sender = engines.add(Map.of("tls", "tcp"));
        engines.add(Map.of("tls", "shm"));
        Send send = sender.send(sender.peer(1), 0, 0, 0, new Span(), false);
        assertThat(send.failure().errorClass()).isEqualTo(ErrorClass.UNREACHABLE);
        assertThat(send.failure().message())
                .contains("no transport reaches engine 1", "tcp fails (it has no tcp)", "shm is excluded by tls=tcp");
    }

    @Test
    void aTransportThatCannotOpenIsPassedOver(@TempDir Path folder) throws InterruptedException {
        Map<String, String> settings = Map.of(
                "tls", "shm,tcp", "shm_directory", folder.resolve("missing").toString(), "log_level", "error");
        TagEngine sender = engines.add(settings);
        TagEngine receiver = engines.add(settings);
        sender.send(sender.peer(1), 0, 0, 0, new Span(), false);
        engines.driveUntil(() -> receiver.peek(0, 0, TagEngine.EXACT) != null);
        assertThat(receiver.transports().list()).extracting(Transport::name).containsExactly("local", "tcp");
    }

    @Test
    void sendsThatAreQueuedAtCloseReachAReceiverThatComesLater() throws InterruptedException {
        Map<String, String> settings = Map.of("tls", "shm");
        TagEngine receiver = engines.add(settings);
        TagEngine sender = engines.add(settings);
        for (int tag = 0; tag < 10; tag++) {
            sender.send(sender.peer(0), 0, tag, 0, Span.of(Buf.of(new byte[100_000])), false);
        }
        engines.closeLast();
        Receive last = receiver.receive(0, 9, TagEngine.EXACT, Span.of(Buf.of(new byte[100_000])));
        engines.driveUntil(last);
        assertThat(last.failure()).isNull();
    }
}
