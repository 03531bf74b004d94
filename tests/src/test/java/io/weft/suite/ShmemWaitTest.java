package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Op;
import io.weft.shmem.Comparison;
import io.weft.shmem.Conditions;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricInts;
import io.weft.shmem.SymmetricLocks;
import io.weft.shmem.SymmetricLongs;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** OpenSHMEM's waits, tests and locks. */
class ShmemWaitTest extends Suite {
    @MpiTest(ranks = 1)
    void eachComparisonMeansWhatItSays(Shmem shmem) {
        SymmetricInts array = shmem.allocateInts(1);

        array.set(0, -1);
        assertThat(array.test(0, Comparison.EQUAL, 0xFFFF_FFFFL)).isTrue();
        assertThat(Arrays.stream(Comparison.values()).filter(comparison -> array.test(0, comparison, 1)))
                .containsExactly(
                        Comparison.NOT_EQUAL,
                        Comparison.LESS,
                        Comparison.AT_MOST,
                        Comparison.UNSIGNED_GREATER,
                        Comparison.UNSIGNED_AT_LEAST);
        assertThat(Arrays.stream(Comparison.values()).filter(comparison -> array.test(0, comparison, -1)))
                .containsExactly(
                        Comparison.EQUAL,
                        Comparison.AT_LEAST,
                        Comparison.AT_MOST,
                        Comparison.UNSIGNED_AT_LEAST,
                        Comparison.UNSIGNED_AT_MOST);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aPeWaitsForAllForAnyOrForSomeOfTheOthers(Shmem shmem) {
        int size = shmem.size();
        for (int form = 0; form < 6; form++) {
            SymmetricInts flags = shmem.allocateInts(size);
            boolean[] seen = new boolean[size];
            Conditions left = (form % 2 == 0
                            ? flags.each(Comparison.GREATER, 0)
                            : flags.each(
                                    Comparison.EQUAL,
                                    LongStream.rangeClosed(1, size).toArray()))
                    .except(seen);
            assertThat(left.testSome()).isEmpty();
            assertThat(left.testAny()).isEmpty();
            assertThat(left.testAll()).isFalse();
            shmem.barrier();
            IntStream.range(0, size).forEach(pe -> flags.put(shmem.pe(), shmem.pe() + 1, pe));
            for (int count = 0; count < size; ) {
                if (form < 2) {
                    left.awaitAll();
                }
                for (int index : form < 2
                        ? left.testSome()
                        : form < 4 ? left.awaitSome() : left.awaitAny().stream().toArray()) {
                    assertThat(flags.get(index)).isEqualTo(index + 1);
                    assertThat(seen[index]).isFalse();
                    seen[index] = true;
                    count++;
                }
            }
            assertThat(left.awaitAny()).isEmpty();
            assertThat(left.awaitSome()).isEmpty();
            assertThat(left.testAll()).isTrue();
        }
    }

    @MpiTest(ranks = 1)
    void repeatedWaitsComeToEachElement(Shmem shmem) {
        Conditions zero = shmem.allocateInts(4).each(Comparison.EQUAL, 0);
        Set<Integer> found = new HashSet<>();
        IntStream.range(0, 1000).forEach(_ -> found.add(zero.awaitAny().orElseThrow()));
        assertThat(found).containsExactly(0, 1, 2, 3);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aLockLosesNoUpdateOfAnyThread(Shmem shmem) {
        int rounds = 40;
        SymmetricLocks locks = shmem.allocateLocks(2);
        SymmetricLongs totals = shmem.allocateLongs(2);
        Runnable work = () -> {
            for (int i = 0; i < rounds; i++) {
                int which = i % 2;
                if (i % 3 != 0 || !locks.tryLock(which)) {
                    locks.lock(which);
                }
                totals.put(which, totals.get(which, 0) + 1, 0);
                locks.unlock(which);
            }
        };
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(work, Thread.ofPlatform().daemon()::start);
        work.run();
        other.join();
        shmem.barrier();
        assertThat(new long[] {totals.get(0, 0), totals.get(1, 0)}).containsOnly((long) rounds * shmem.size());
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void exactlyOnePeGetsAFreeLock(Shmem shmem) {
        SymmetricLocks locks = shmem.allocateLocks(1);
        boolean held = locks.tryLock(0);
        assertThat(shmem.world().allReduce(held ? 1 : 0, Op.SUM)).isOne();
        if (held) {
            assertFails(ErrorClass.STATE, () -> locks.lock(0), "holds already");
            locks.unlock(0);
        }
        assertFails(ErrorClass.STATE, () -> locks.unlock(0), "does not hold");
        assertFails(ErrorClass.COUNT, () -> locks.lock(1), "index 1");
    }
}
