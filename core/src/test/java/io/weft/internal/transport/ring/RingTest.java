package io.weft.internal.transport.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.internal.os.SystemVSegment;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class RingTest {
    private static final RingLayout LAYOUT = new RingLayout(8, 1024);

    private final MemorySegment memory = Arena.ofAuto().allocate(LAYOUT.bytes(), Words.PADDING);
    private final RingReader reader = new RingReader(memory, LAYOUT);
    private final Queue<List<Object>> expected = new ArrayDeque<>();

    private final FrameSink sink = new FrameSink() {
        @Override
        public void onFrame(int kind, long a, long b, long c, MemorySegment ring, long offset, int length) {
            ByteBuffer payload = ring.asSlice(offset, length).asByteBuffer();
            assertThat(List.<Object>of(reader.ticket(), kind, a, b, c, payload)).isEqualTo(expected.remove());
        }

        @Override
        public void onFailure(String reason) {
            throw new AssertionError(reason);
        }
    };

    @Test
    void framesOfTwoWritersComeOutInOrderOverManyLaps() {
        SplittableRandom random = new SplittableRandom(1);
        List<RingWriter> writers = List.of(new RingWriter(memory, LAYOUT, 1), new RingWriter(memory, LAYOUT, 2));
        int refusals = 0;
        for (long step = 0; step < 100_000; step++) {
            if (random.nextBoolean()) {
                int writer = random.nextInt(50) == 0 ? 1 : 0;
                int kind = random.nextInt(256);
                byte[] payload = new byte[random.nextInt(1 + (random.nextBoolean() ? 40 : LAYOUT.maxPayload()))];
                random.nextBytes(payload);
                if (writers.get(writer).tryWriteInTurn(kind, step, -step, ~step, payload, 0, payload.length)) {
                    expected.add(List.of(writer + 1, kind, step, -step, ~step, ByteBuffer.wrap(payload)));
                } else {
                    assertThat(expected).as("an empty ring takes any frame").isNotEmpty();
                    refusals++;
                }
            } else if (reader.hasFrame()) {
                reader.deliver(sink);
            } else {
                assertThat(expected).isEmpty();
            }
        }
        assertThat(refusals).isPositive();
    }

    @Test
    void aPayloadThatCannotBeReadLeavesTheRingAsItWas() {
        RingWriter writer = new RingWriter(memory, LAYOUT, 1);
        MemorySegment freed;
        try (Arena arena = Arena.ofConfined()) {
            freed = arena.allocate(100);
        }
        assertThatThrownBy(() -> writer.tryWriteInTurn(1, 0, 0, 0, freed, 0, 100))
                .isInstanceOf(IllegalStateException.class);
        assertThat(reader.hasFrame()).isFalse();
        assertThat(new RingWriter(memory, LAYOUT, 2).tryLock()).isTrue();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRingThatADeadProcessHeldIsFreedOnceItsFramesAreRead() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("cat").start();
        RingWriter victim = new RingWriter(memory, LAYOUT, RingLayout.pack((int) process.pid(), 1));
        RingWriter next = new RingWriter(memory, LAYOUT, 2);
        byte[] payload = new byte[100];
        assertThat(victim.tryLock() && victim.tryWrite(1, 0, 0, 0, payload, 0, 100))
                .isTrue();
        expected.add(List.of(1, 1, 0L, 0L, 0L, ByteBuffer.allocate(100)));
        expected.add(List.of(2, 5, 0L, 0L, 0L, ByteBuffer.allocate(100)));
        process.getOutputStream().close();
        process.waitFor();

        reader.reclaimFromDead();
        assertThat(next.tryLock()).as("a frame is unread").isFalse();
        assertThat(reader.hasFrame()).isTrue();
        reader.deliver(sink);
        reader.reclaimFromDead();
        assertThat(next.tryWriteInTurn(5, 0, 0, 0, payload, 0, 100) && reader.hasFrame())
                .isTrue();
        reader.deliver(sink);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRingThatAnotherContainerHoldsIsFreedOnlyWhenItsSegmentHasGone() throws IOException {
        try (Arena life = Arena.ofConfined()) {
            int process = ~SystemVSegment.create(1, life).id();
            assertThat(new RingWriter(memory, LAYOUT, RingLayout.pack(process, 1)).tryLock())
                    .isTrue();
            reader.reclaimFromDead();
            assertThat(new RingWriter(memory, LAYOUT, 2).tryLock()).isFalse();
        }
        reader.reclaimFromDead();
        assertThat(new RingWriter(memory, LAYOUT, 2).tryLock()).isTrue();
    }

    @Test
    void aRingThatALiveProcessHoldsIsLeftAlone() {
        assertThat(new RingWriter(
                                memory,
                                LAYOUT,
                                RingLayout.pack((int) ProcessHandle.current().pid(), 1))
                        .tryLock())
                .isTrue();
        reader.reclaimFromDead();
        assertThat(new RingWriter(memory, LAYOUT, 2).tryLock()).isFalse();
    }
}
