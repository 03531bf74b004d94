package io.weft.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LifetimesTest {
    @Test
    void onlyMemoryThatNobodyCanFreeIsLasting() {
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            assertThat(List.of(
                            Arena.ofAuto().allocate(1),
                            Arena.global().allocate(1),
                            MemorySegment.ofBuffer(ByteBuffer.allocateDirect(1))))
                    .allMatch(SegmentLifetimes::isLasting);
            assertThat(List.of(
                            shared.allocate(1),
                            confined.allocate(1),
                            MemorySegment.ofBuffer(shared.allocate(1).asByteBuffer())))
                    .noneMatch(SegmentLifetimes::isLasting);
        }
    }

    @Test
    void anArenaCannotBeClosedDuringTheActionAndCanAfterOneThatThrew() {
        Arena arena = Arena.ofShared();
        MemorySegment memory = arena.allocate(1);
        assertThatThrownBy(() -> SegmentLifetimes.during(memory, () -> {
                    arena.close();
                    return true;
                }))
                .hasMessageContaining("acquired");
        assertThat(SegmentLifetimes.during(memory, memory.scope()::isAlive)).isTrue();
        arena.close();
        assertThatThrownBy(() -> SegmentLifetimes.during(memory, () -> true)).hasMessageContaining("closed");
    }
}
