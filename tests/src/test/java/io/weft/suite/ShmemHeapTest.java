package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.SymmetricLongs;
import io.weft.shmem.Team;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** OpenSHMEM's start, its end and its heap. */
class ShmemHeapTest extends Suite {
    @MpiTest(ranks = {1, 2, 3, 6})
    void arraysComeZeroedAndAlignedAndNeverOverlap(Shmem shmem) {
        Random random = new Random(1);
        List<SymmetricLongs> live = new ArrayList<>();
        for (int step = 0; step < 60; step++) {
            if (!live.isEmpty() && random.nextInt(5) < 2) {
                live.remove(random.nextInt(live.size())).close();
                continue;
            }
            int alignment = 8 << random.nextInt(10);
            int length = random.nextInt(1 << random.nextInt(17));
            SymmetricLongs array = shmem.allocateLongs(length, alignment);
            assertThat(array.segment().address() % alignment).isZero();
            Data.assertSame("a new array", array.segment().toArray(JAVA_LONG), new long[length]);
            shmem.barrier();
            array.put(Buf.of(Data.longs(length, length)), 0, next(shmem));
            live.add(array);
        }
        shmem.barrier();
        for (SymmetricLongs array : live) {
            int length = (int) array.length();
            Data.assertSame(array, array.segment().toArray(JAVA_LONG), Data.longs(length, length));
        }
    }

    @MpiTest(ranks = {1, 3})
    void registeredMemoryKeepsItsContentsAndTakesAccesses(Shmem shmem) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment own = arena.allocateFrom(JAVA_LONG, shmem.pe(), 0);
            SymmetricBytes bytes = shmem.register(own);
            assertThat(bytes.asLongs().get(0, next(shmem))).isEqualTo(next(shmem));
            bytes.slice(Long.BYTES, Long.BYTES).asLongs().add(0, 5, 0);
            assertFails(ErrorClass.TYPE, () -> bytes.slice(2, Integer.BYTES).asInts(), "multiples of 4");
            bytes.close();
            assertThat(own.toArray(JAVA_LONG)).containsExactly(shmem.pe(), shmem.pe() == 0 ? 5 * shmem.size() : 0);
        }
        assertFails(ErrorClass.BUFFER, () -> shmem.register(MemorySegment.ofArray(new long[1])), "Java heap");
    }

    @MpiTest(ranks = 2, settings = "symmetric_size=64")
    void anArrayOutsideTheHeapLeavesItsLimitAlone(Shmem shmem) {
        SymmetricBytes outside = shmem.allocateOutsideHeap(1000);
        outside.put(999, (byte) 7, next(shmem));
        shmem.allocateBytes(64).close();
        assertThat(outside.get(999)).isEqualTo((byte) 7);
        outside.close();
        assertFails(ErrorClass.NO_MEMORY, () -> shmem.allocateBytes(65), "64 bytes left");
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void resizingKeepsTheFirstElements(Shmem shmem) {
        SymmetricLongs small = shmem.allocateLongs(2);
        small.put(1, shmem.pe() + 1L, next(shmem));
        SymmetricLongs large = small.resize(100_000);
        assertThat(large.get(1, next(shmem))).isEqualTo(shmem.pe() + 1);
        assertThat(large.get(99_999, next(shmem))).isZero();
        assertThat(large.resize(2).segment().toArray(JAVA_LONG)).containsExactly(0, previous(shmem) + 1);
        assertFails(ErrorClass.STATE, () -> small.get(0), "freed");
    }

    @MpiTest(
            ranks = {1, 3},
            settings = "symmetric_size=.5k")
    void theHeapHoldsWhatItsSettingSaysAndNoMore(Shmem shmem) {
        SymmetricBytes first = shmem.allocateBytes(500);
        first.set(0, (byte) 7);
        assertFails(
                ErrorClass.NO_MEMORY,
                () -> shmem.allocateInts(4),
                "allocate 4 ints",
                "12 bytes left",
                "symmetric_size=.5k");
        assertFails(ErrorClass.NO_MEMORY, () -> first.resize(513), "512 bytes left");
        SymmetricBytes all = first.resize(512);
        assertThat(all.get(0)).isEqualTo((byte) 7);
        all.close();
        assertThat(shmem.allocateLongs(64).length()).isEqualTo(64);
    }

    @MpiTest(ranks = {2, 3})
    void aBadAllocationFailsOnAllAndLeavesTheHeapWorking(Shmem shmem) {
        boolean first = shmem.pe() == 0;
        assertFails(
                ErrorClass.MISMATCH, () -> shmem.allocateLongs(first ? 8 : 9), "allocate 8 longs", "allocate 9 longs");
        assertFails(ErrorClass.NO_MEMORY, () -> shmem.allocateBytes(1L << 45), "cannot grow");
        assertFails(ErrorClass.NO_MEMORY, () -> shmem.allocateLongs(Long.MAX_VALUE), "bytes left");
        assertFails(ErrorClass.COUNT, () -> shmem.allocateLongs(-1), "-1");
        assertFails(ErrorClass.ARGUMENT, () -> shmem.allocateLongs(1, 24), "power of two");
        SymmetricLongs one = shmem.allocateLongs(2);
        SymmetricLongs other = shmem.allocateLongs(2);
        assertFails(ErrorClass.MISMATCH, (first ? one : other)::close, "free allocation 1", "free allocation 2");
        assertFails(ErrorClass.ARGUMENT, one.slice(0, 1)::close, "slice");
        one.add(0, 1, 0);
        shmem.barrier();
        assertThat(one.get(0, 0)).isEqualTo(shmem.size());
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void theSharedTeamIsThePesWhoseMemoryIsInView(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(1);
        array.set(0, shmem.pe());
        shmem.barrier();
        Team shared = shmem.world().splitShared();
        for (int pe = 0; pe < shmem.size(); pe++) {
            long expected = shmem.world().translate(pe, shared).isPresent() ? pe : -1;
            assertThat(array.segment(pe).map(view -> view.get(JAVA_LONG, 0)).orElse(-1L))
                    .isEqualTo(expected);
        }
        String transport = shmem.mpi().settings().getOrDefault("tls", System.getenv("UCX_TLS"));
        assertThat(shared.size()).isEqualTo(List.of("local", "shm", "sm").contains(transport) ? shmem.size() : 1);
        assertThat(List.of(shmem.isAccessible(shmem.size() - 1), shmem.isAccessible(shmem.size())))
                .containsExactly(true, false);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void itStartsAgainAndAgainBesideMpi(Communicator world) {
        Communicator half = world.split(world.rank() % 2, 0);
        for (Communicator ranks : List.of(world, half)) {
            Shmem shmem = Shmem.init(ranks);
            SymmetricLongs array = shmem.allocateLongs(1);
            array.put(0, 1, next(shmem));
            shmem.quiet();
            ranks.barrier();
            ranks.allReduce(array.buffer(), Op.SUM);
            assertThat(array.get(0)).isEqualTo(ranks.size());
            shmem.close();
            assertFails(ErrorClass.STATE, () -> array.get(0), "freed");
            assertFails(ErrorClass.STATE, () -> shmem.allocateInts(1), "closed");
        }
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
    }
}
