package io.weft.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.internal.config.Settings;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.memory.Buf;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Gives a worker the frames of a peer that ignores flow control, which no Weft does. */
class FloodTest {
    private static final int EAGER = 1;
    private static final int GET = 33;

    private final WorkerCore core = new WorkerCore(
            new Settings(Map.of("unexpected_budget", "1m"), Map.of(), Map.of()),
            new LocalRegistry(Integer.MAX_VALUE),
            Threading.SINGLE);

    @AutoClose
    private final Worker worker = new Worker(core, _ -> {});

    private final MemorySegment payload = Arena.ofAuto().allocate(65_536);
    private Connection connection;

    @BeforeEach
    void connect() {
        worker.connect(worker.address()).send(Buf.EMPTY, 1).await();
        worker.progress();
        connection = Connection.of(
                core.engine.claim(Connection.TAGGED, 1, Worker.EXACT_MASK).sender());
    }

    @Test
    void aPeerThatIgnoresTheThrottleIsCutOffAndItsMessagesAreFreed() {
        long mebibytes = 0;
        for (int sent = 0; sent < 8000 && !connection.hasEnded(); sent++) {
            connection.peer.onFrame(EAGER, Connection.TAGGED, 2, 65_536, payload, 0, 65_536);
            mebibytes = Math.max(mebibytes, core.engine.unexpectedBytes() >> 20);
            worker.progress();
        }
        long allowed = Math.min(256, (Runtime.getRuntime().maxMemory() / 4) >> 20);
        assertThat(mebibytes).isBetween(allowed, allowed + 2);
        assertThatThrownBy(connection.closed::await).hasMessageContaining("told to wait");
        assertThat(core.engine.unexpectedBytes()).isLessThan(1000);
    }

    @Test
    void aPeerThatAsksForMoreThanItsWindowIsCutOff() {
        long region = ByteBuffer.wrap(worker.register(MemorySegment.ofArray(new byte[1_000_000]))
                        .key())
                .getLong(16);
        payload.set(ValueLayout.JAVA_LONG, 0, 1_000_000);
        for (int sent = 0; sent < 257; sent++) {
            assertThat(connection.hasEnded()).isFalse();
            connection.peer.onFrame(GET, region, 0, 8, payload, 0, 8);
        }
        assertThatThrownBy(connection.closed::await).hasMessageContaining("more than 256 accesses");
    }
}
