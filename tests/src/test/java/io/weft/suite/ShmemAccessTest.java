package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.messaging.AtomicOp;
import io.weft.shmem.Comparison;
import io.weft.shmem.Context;
import io.weft.shmem.Shmem;
import io.weft.shmem.Signal;
import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.SymmetricDoubles;
import io.weft.shmem.SymmetricFloats;
import io.weft.shmem.SymmetricInts;
import io.weft.shmem.SymmetricLongs;
import io.weft.shmem.SymmetricShorts;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** OpenSHMEM's puts, gets, signals, atomics and contexts. */
class ShmemAccessTest extends Suite {
    @MpiTest(ranks = {1, 2, 3, 6})
    void anElementOfEachTypeIsPutAndGot(Shmem shmem) {
        SymmetricBytes bytes = shmem.allocateBytes(3);
        SymmetricShorts shorts = shmem.allocateShorts(3);
        SymmetricInts ints = shmem.allocateInts(3);
        SymmetricLongs longs = shmem.allocateLongs(3);
        SymmetricFloats floats = shmem.allocateFloats(3);
        SymmetricDoubles doubles = shmem.allocateDoubles(3);
        int value = -1 - shmem.pe();
        int next = next(shmem);
        bytes.put(1, (byte) value, next);
        shorts.put(1, (short) value, next);
        ints.put(1, value, next);
        longs.put(1, value, next);
        floats.put(1, value, next);
        doubles.put(1, value, next);
        shmem.barrier();
        for (int i = 0; i < 3; i++) {
            assertThat(new double[] {
                        bytes.get(i), shorts.get(i), ints.get(i), (double) longs.get(i), floats.get(i), doubles.get(i)
                    })
                    .containsOnly(i == 1 ? -1 - previous(shmem) : 0);
        }
        assertThat(new double[] {
                    bytes.get(1, next),
                    shorts.get(1, next),
                    ints.get(1, next),
                    (double) longs.get(1, next),
                    floats.get(1, next),
                    doubles.get(1, next)
                })
                .containsOnly(value);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void blocksOfEverySizeArriveAndTheSourceOfAPutIsFreeAtOnce(Shmem shmem) {
        for (int count : new int[] {0, 1, 8192, 8193, 150_000}) {
            SymmetricLongs array = shmem.allocateLongs(2L * count);
            long[] own = Data.longs(shmem.pe(), count);
            long[] reused = own.clone();
            array.put(Buf.of(reused), 0, next(shmem));
            Arrays.fill(reused, 0);
            array.putAsync(Buf.of(own), count, next(shmem));
            shmem.barrier();
            Data.assertSame(
                    "the put", array.slice(0, count).segment().toArray(JAVA_LONG), Data.longs(previous(shmem), count));
            long[] later = new long[count];
            array.getAsync(Buf.of(later), 0, next(shmem));
            array.get(Buf.of(reused), count, next(shmem));
            Data.assertSame("the get", reused, own);
            shmem.quiet();
            Data.assertSame("the get that did not wait", later, own);
            array.close();
        }
    }

    @MpiTest
    void confinedMemoryWorksOnEveryTransport(Shmem shmem) {
        long[] values = Data.longs(1, 20_000);
        SymmetricLongs array = shmem.allocateLongs(values.length);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment back = arena.allocate(JAVA_LONG, values.length);
            array.putAsync(Buf.of(arena.allocateFrom(JAVA_LONG, values)), 0, next(shmem));
            shmem.quiet();
            array.getAsync(Buf.of(back), 0, next(shmem));
            shmem.quiet();
            Data.assertSame("what came back", back.toArray(JAVA_LONG), values);
        }
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void stridesLeaveTheElementsBetweenAlone(Shmem shmem) {
        SymmetricInts array = shmem.allocateInts(12);
        int[] source = IntStream.rangeClosed(1, 9).toArray();
        array.putStrided(Buf.of(source).as(Datatype.INT.vector(3, 1, 3), 1), 0, 1, 2, next(shmem));
        array.putStrided(Buf.of(source, 0, 4), 7, 2, 3, next(shmem));
        shmem.barrier();
        assertThat(array.segment().toArray(JAVA_INT)).containsExactly(1, 0, 4, 0, 7, 0, 0, 1, 2, 0, 3, 4);
        int[] got = {-1, -1, -1, -1, -1};
        array.getStrided(Buf.of(got).as(Datatype.INT.vector(2, 2, 3), 1), 1, 2, 6, next(shmem));
        assertThat(got).containsExactly(0, 4, -1, 1, 2);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void whoeverSeesASignalOrAPutAfterAFenceSeesTheData(Shmem shmem) {
        int count = 30_000;
        SymmetricLongs data = shmem.allocateLongs(count);
        SymmetricLongs flags = shmem.allocateLongs(1);
        for (int round = 1; round <= 6; round++) {
            Buf own = Buf.of(Data.longs(round, count));
            switch (round % 3) {
                case 0 -> data.put(own, 0, Signal.set(flags, 0, round), next(shmem));
                case 1 -> data.putAsync(own, 0, Signal.add(flags, 0, 1), next(shmem));
                default -> {
                    data.putAsync(own, 0, next(shmem));
                    shmem.fence();
                    flags.put(0, round, next(shmem));
                }
            }
            assertThat(flags.await(0, Comparison.GREATER, round - 1L)).isEqualTo(round);
            Data.assertSame("round " + round, data.segment().toArray(JAVA_LONG), Data.longs(round, count));
            shmem.barrier();
        }
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void eachAtomicReturnsTheOldValueAndLeavesTheNew(Shmem shmem) {
        SymmetricLongs longs = shmem.allocateLongs(1);
        SymmetricInts ints = shmem.allocateInts(1);
        int pe = next(shmem);
        int value = 0;
        for (AtomicOp op : List.of(AtomicOp.SWAP, AtomicOp.ADD, AtomicOp.XOR, AtomicOp.OR, AtomicOp.AND)) {
            for (int form = 0; form < 3; form++) {
                int operand = (int) Data.longs(value + form, 1)[0] / 8;
                if (form == 0) {
                    longs.update(0, op, operand, pe);
                    ints.update(0, op, operand, pe);
                } else {
                    assertThat(
                                    form == 1
                                            ? longs.getAndUpdate(0, op, operand, pe)
                                            : longs.getAndUpdateAsync(0, op, operand, pe)
                                                    .join())
                            .isEqualTo(value);
                    assertThat(
                                    form == 1
                                            ? ints.getAndUpdate(0, op, operand, pe)
                                            : ints.getAndUpdateAsync(0, op, operand, pe)
                                                    .join())
                            .isEqualTo(value);
                }
                shmem.quiet();
                value = switch (op) {
                    case SWAP -> operand;
                    case ADD -> value + operand;
                    case XOR -> value ^ operand;
                    case OR -> value | operand;
                    case AND -> value & operand;
                };
            }
        }
        assertThat(longs.compareAndSwap(0, value + 1L, 5, pe)).isEqualTo(value);
        assertThat(ints.compareAndSwap(0, value + 1, 5, pe)).isEqualTo(value);
        assertThat(longs.compareAndSwapAsync(0, value, -6, pe).join()).isEqualTo(value);
        assertThat(ints.compareAndSwapAsync(0, value, -6, pe).join()).isEqualTo(value);
        assertThat(longs.getAtomic(0, pe)).isEqualTo(-6);
        assertThat(ints.getAtomicAsync(0, pe).join()).isEqualTo(-6);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void floatingPointNumbersAreSwapped(Shmem shmem) {
        SymmetricFloats floats = shmem.allocateFloats(1);
        SymmetricDoubles doubles = shmem.allocateDoubles(1);
        int pe = next(shmem);
        assertThat(floats.swap(0, -1.5f, pe)).isZero();
        assertThat(doubles.swap(0, -1.5, pe)).isZero();
        assertThat(floats.swapAsync(0, 2.5f, pe).join()).isEqualTo(-1.5f);
        assertThat(doubles.swapAsync(0, 2.5, pe).join()).isEqualTo(-1.5);
        assertThat(floats.getAtomic(0, pe)).isEqualTo(2.5f);
        assertThat(doubles.getAtomicAsync(0, pe).join()).isEqualTo(2.5);
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aCounterThatAllThreadsOfAllPesUpdateGivesEachTicketOnce(Shmem shmem) {
        int each = 300;
        SymmetricLongs counters = shmem.allocateLongs(2);
        Runnable adding = () -> IntStream.range(0, 2 * each).forEach(_ -> counters.add(1, 1, 0));
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(adding, Thread.ofPlatform().daemon()::start);
        long[] tickets =
                LongStream.range(0, each).map(_ -> counters.getAndAdd(0, 1, 0)).toArray();
        adding.run();
        other.join();
        shmem.barrier();
        long[] all = new long[each * shmem.size()];
        shmem.world().allGather(Buf.of(tickets), Buf.of(all));
        Arrays.sort(all);
        Data.assertSame("the tickets", all, LongStream.range(0, all.length).toArray());
        assertThat(counters.get(1, 0)).isEqualTo(4L * all.length);
    }

    @MpiTest
    void anAccessEndsWhileItsTargetMakesNoCall(Shmem shmem) {
        SymmetricLongs words = shmem.allocateLongs(2);
        if (shmem.pe() == 0) {
            words.put(0, 41, 1);
            shmem.quiet();
            words.put(1, words.getAndAdd(0, 1, 1), 1);
        } else {
            while (words.get(1) == 0) {
                Thread.onSpinWait();
            }
            assertThat(words.segment().toArray(JAVA_LONG)).containsExactly(42, 41);
        }
    }

    @MpiTest(ranks = {1, 2, 3, 6})
    void aContextNumbersPesAsItsTeamAndCompletesItsOwnAccesses(Shmem shmem) {
        int last = shmem.size() - 1;
        SymmetricInts array = shmem.allocateInts(shmem.size());
        var reversed = shmem.world().splitStrided(last, -1, shmem.size()).orElseThrow();
        Context context = reversed.newContext();
        array.in(context).put(shmem.pe(), shmem.pe() + 1, 0);
        context.quiet(new int[] {0});
        shmem.world().sync();
        assertThat(array.get(next(shmem), last)).isEqualTo(next(shmem) + 1);
        assertThat(context.team()).isSameAs(reversed);
        reversed.close();
        assertFails(ErrorClass.STATE, () -> array.in(context).get(0, 0), "context that is closed");
    }

    @MpiTest
    void aBadAccessIsNamedAndTouchesNothing(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(4);
        Buf two = Buf.of(new long[] {1, 1});
        int pe = next(shmem);
        assertFails(ErrorClass.COUNT, () -> array.put(4, 1, pe), "put of 1 long at index 4", "holds 4");
        assertFails(ErrorClass.COUNT, () -> array.getAndAdd(-1, 1, pe), "index -1");
        assertFails(ErrorClass.COUNT, () -> array.put(two, 3, pe), "2 longs at index 3");
        assertFails(ErrorClass.COUNT, () -> array.slice(1, 1).put(two, 0, pe), "holds 1");
        assertFails(ErrorClass.COUNT, () -> array.putStrided(two, 0, 1, 4, pe), "5 longs");
        assertFails(ErrorClass.COUNT, () -> array.putStrided(two, 0, 1, Long.MAX_VALUE, pe), "holds 4");
        assertFails(ErrorClass.COUNT, () -> array.put(two, 0, Signal.add(array, 9, 1), pe), "index 9");
        assertFails(ErrorClass.ARGUMENT, () -> array.putStrided(two, 0, 2, 1, pe), "stride of 1");
        assertFails(ErrorClass.TYPE, () -> array.put(Buf.of(new double[] {1}), 0, pe), "double", "longs");
        assertFails(ErrorClass.RANK, () -> array.get(0, 2), "PE 2", "0 to 1");
        assertFails(
                ErrorClass.BUFFER,
                () -> array.get(Buf.of(MemorySegment.ofArray(new long[1]).asReadOnly()), 0, pe),
                "read-only");
        shmem.barrier();
        assertThat(array.segment().toArray(JAVA_LONG)).containsOnly(0);
        SymmetricLongs view = array.slice(0, 1);
        array.close();
        assertFails(ErrorClass.STATE, () -> view.put(0, 1, pe), "freed");
        assertThat(view.isAccessible(pe)).isFalse();
    }

    @MpiTest
    void aFetchThatDoesNotWaitIsThereAfterAQuiet(Shmem shmem) {
        SymmetricInts counter = shmem.allocateInts(1);
        for (int i = 0; i < 500; i++) {
            CompletableFuture<Integer> old = counter.getAndUpdateAsync(0, AtomicOp.ADD, 1, next(shmem));
            shmem.quiet();
            assertThat(old).isCompletedWithValue(i);
        }
    }

    @MpiTest
    void aQuietWaitsForTheCallbackThatAnotherThreadIsRunning(Shmem shmem) throws InterruptedException {
        SymmetricInts counter = shmem.allocateInts(1);
        for (int i = 0; i < 3; i++) {
            CountDownLatch started = new CountDownLatch(1);
            CompletableFuture<Void> callback = counter.getAndUpdateAsync(0, AtomicOp.ADD, 1, next(shmem))
                    .thenRun(() -> {
                        started.countDown();
                        LockSupport.parkNanos(20_000_000);
                    });
            CompletableFuture<Void> otherQuiet = CompletableFuture.runAsync(shmem::quiet, Thread.ofPlatform()::start);
            started.await();
            shmem.quiet();
            assertThat(callback).isCompleted();
            otherQuiet.join();
        }
    }
}
