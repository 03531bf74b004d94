package io.weft.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.internal.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every sleep here would last for a day, so a ring that is lost fails the test. */
class DoorbellTest {
    private static final long DAY_NANOS = Duration.ofDays(1).toNanos();
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    enum Ringer {
        THREAD,
        THREAD_WHILE_SHARED,
        OTHER_PROCESS
    }

    /** A doorbell, and one way to ring it. */
    private record Bell(Doorbell doorbell, Runnable ring, AtomicInteger sleeps) {
        static Bell of(Ringer ringer) {
            Doorbell doorbell = new Doorbell();
            if (ringer == Ringer.THREAD) {
                return new Bell(doorbell, doorbell::ring, new AtomicInteger());
            }
            assumeTrue(Libc.isAvailable(), "without a futex, the owner of a shared doorbell polls");
            MemorySegment memory = Arena.ofAuto().allocate(SharedDoorbell.BYTES, SharedDoorbell.BYTES);
            doorbell.shareAs(new SharedDoorbell(memory));
            return new Bell(
                    doorbell,
                    ringer == Ringer.OTHER_PROCESS ? new SharedDoorbell(memory)::ring : doorbell::ring,
                    new AtomicInteger());
        }

        /** Waits as the progress engine does: it arms, looks for work once more, sleeps, and disarms. */
        void await(AtomicInteger counter, int wanted) {
            while (counter.get() < wanted) {
                doorbell.arm();
                if (counter.get() < wanted) {
                    sleeps.incrementAndGet();
                    doorbell.sleep(DAY_NANOS);
                }
                doorbell.disarm();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anOwnerSleepsUntilARing(Ringer ringer) throws InterruptedException {
        Bell bell = Bell.of(ringer);
        AtomicInteger work = new AtomicInteger();
        Thread owner = Thread.ofPlatform().daemon().start(() -> bell.await(work, 1));
        while (bell.sleeps().get() == 0) {
            Thread.sleep(1);
        }
        assertThat(owner.join(Duration.ofMillis(50))).isFalse();
        work.set(1);
        bell.ring().run();
        assertThat(owner.join(TIME_LIMIT)).as("the owner has woken").isTrue();
        assertThat(bell.sleeps())
                .as("sleeps, of which a few may end for no reason")
                .hasValueLessThan(10);
    }

    @ParameterizedTest
    @EnumSource
    void aRingBetweenArmingAndSleepingIsNotLost(Ringer ringer) {
        Bell bell = Bell.of(ringer);
        assertThat(start(() -> {
                    bell.doorbell().arm();
                    start(bell.ring()).join();
                    // The owner may park on the way, as for a lock.
                    LockSupport.parkNanos(1);
                    bell.doorbell().sleep(DAY_NANOS);
                }))
                .succeedsWithin(TIME_LIMIT);
    }

    /** The counter's atomic increment is the fence that a real ringer leaves out, so here no ring at all may be missed. */
    @ParameterizedTest
    @EnumSource
    void twoOwnersThatWakeEachOtherMissNoRing(Ringer ringer) {
        Bell even = Bell.of(ringer);
        Bell odd = Bell.of(ringer);
        AtomicInteger counter = new AtomicInteger();
        assertThat(CompletableFuture.allOf(
                        start(() -> play(even, odd, counter, 0)), start(() -> play(odd, even, counter, 1))))
                .succeedsWithin(TIME_LIMIT);
    }

    private static void play(Bell own, Bell other, AtomicInteger counter, int first) {
        for (int turn = first; turn < 2000; turn += 2) {
            own.await(counter, turn);
            counter.incrementAndGet();
            other.ring().run();
        }
    }

    private static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, Thread.ofPlatform().daemon()::start);
    }
}
