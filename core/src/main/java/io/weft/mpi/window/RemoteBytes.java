package io.weft.mpi.window;

import io.weft.internal.collective.schedule.Team;
import io.weft.internal.mpi.Waiting;
import io.weft.memory.Buf;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/** The bytes of a part, where they are registered and RDMA devices are to reach them. */
record RemoteBytes(RemoteMemory memory, long base) {
    /** With more runs, one question to the agent costs less than an access for each. */
    private static final int MOST_RUNS = 8;

    static boolean suits(Slice slice) {
        return !slice.effect().kind().isAtomic() && slice.runs().length <= 2 * MOST_RUNS;
    }

    /** Starts a slice that only puts or only gets. */
    CompletableFuture<?> move(Slice slice) {
        MemorySegment packed = MemorySegment.ofArray(new byte[slice.bytes()]);
        if (slice.effect().fetches()) {
            return copy(slice, packed, false).thenRun(() -> slice.result().write(0, packed, 0, slice.bytes()));
        }
        slice.operand().read(0, packed, 0, slice.bytes());
        return copy(slice, packed, true);
    }

    /** Carries out any slice on a copy of its runs. The caller holds the part's mutex. */
    void update(Slice slice, Waiting waiting) {
        MemorySegment packed = MemorySegment.ofArray(new byte[slice.bytes()]);
        waiting.await(copy(slice, packed, false));
        try (Arena arena = Arena.ofConfined()) {
            new NearPart(
                            Team.of(waiting.ranks()),
                            arena.allocate(ControlWords.BYTES, Long.BYTES),
                            new Memory(Buf.of(packed)))
                    .carryOut(new Slice(
                            slice.effect(),
                            new long[] {0, slice.bytes()},
                            slice.bytes(),
                            slice.operand(),
                            slice.result()));
        }
        if (slice.effect().kind() != Effect.Kind.FETCH) {
            waiting.await(copy(slice, packed, true));
        }
    }

    private CompletableFuture<?> copy(Slice slice, MemorySegment packed, boolean putting) {
        long[] runs = slice.runs();
        CompletableFuture<?>[] copies = new CompletableFuture<?>[runs.length / 2];
        long position = 0;
        for (int i = 0; i < runs.length; i += 2) {
            Buf run = Buf.of(packed.asSlice(position, runs[i + 1]));
            copies[i / 2] = (putting ? memory.put(run, base + runs[i]) : memory.get(run, base + runs[i])).future();
            position += runs[i + 1];
        }
        return CompletableFuture.allOf(copies);
    }
}
