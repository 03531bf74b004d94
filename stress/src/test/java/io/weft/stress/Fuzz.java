package io.weft.stress;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.socket.FrameBuffer;
import io.weft.internal.transport.ud.FuzzedUdInterface;
import io.weft.messaging.FuzzedWorker;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Jazzer's entry point. Anything that a target throws is a finding. */
public final class Fuzz {
    private static final FuzzedWorker WORKER = new FuzzedWorker();

    private static final List<Consumer<FuzzedDataProvider>> TARGETS = List.of(
            WORKER::address,
            WORKER::key,
            WORKER::handshake,
            WORKER::frames,
            WORKER::frames,
            FuzzedUdInterface::datagrams,
            Fuzz::socketBytes);

    private Fuzz() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        data.pickValue(TARGETS).accept(data);
    }

    public static void fuzzerTearDown() {
        WORKER.close();
    }

    /** Changes a few bytes of a valid record and may cut it, which gets far deeper than random bytes do. */
    public static byte[] damage(byte[] valid, FuzzedDataProvider data) {
        byte[] bytes = valid.clone();
        for (int changes = data.consumeInt(0, 6); changes > 0; changes--) {
            bytes[data.consumeInt(0, bytes.length - 1)] = data.consumeByte();
        }
        return switch (data.consumeInt(0, 7)) {
            case 1 -> Arrays.copyOf(bytes, data.consumeInt(0, bytes.length + 20));
            case 2 -> data.consumeBytes(300);
            default -> bytes;
        };
    }

    /** Returns a sink that reads each payload, so that one which lies beyond its memory throws. */
    public static FrameSink readingSink() {
        return new FrameSink() {
            @Override
            public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
                assertThat(memory.asSlice(offset, length).byteSize()).isLessThanOrEqualTo(FrameBuffer.MAX_PAYLOAD);
            }

            @Override
            public void onFailure(String reason) {
                assertThat(reason).isNotEmpty();
            }
        };
    }

    private static void socketBytes(FuzzedDataProvider data) {
        FrameBuffer buffer = new FrameBuffer();
        try {
            while (data.remainingBytes() > 0) {
                buffer.put(Arrays.copyOf(
                        data.consumeBytes(data.consumeInt(1, 64)), data.consumeInt(0, FrameBuffer.MAX_PAYLOAD)));
                buffer.deliver(readingSink());
            }
        } catch (ProtocolException e) {
            assertThat(e).hasMessageContaining("the limit is");
        }
    }
}
