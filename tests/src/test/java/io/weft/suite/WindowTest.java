package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.testing.Data;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

class WindowTest extends Suite {
    /** Runs a test on a window of so many longs on each rank, of each kind that has its memory from the start. */
    static void onEachKind(Communicator world, int longs, Consumer<Window> test) {
        for (Supplier<Window> maker : List.<Supplier<Window>>of(
                () -> Window.create(world, Buf.of(new long[longs])),
                () -> Window.allocate(world, 8L * longs, 8),
                () -> Window.allocateShared(world, 8L * longs, 8))) {
            Window window = maker.get();
            test.accept(window);
            window.close();
        }
    }

    static long[] own(Window window) {
        long[] values = new long[(int) (window.buffer().byteSize() / 8)];
        Packing.pack(window.buffer(), Buf.of(values));
        return values;
    }

    @MpiTest(ranks = {1, 3})
    void putsAndGetsOfEverySizeArriveByTheFence(Communicator world) {
        for (int count : new int[] {0, 1, 4096, 4097, 1_200_000}) {
            onEachKind(world, count + 2, window -> {
                long[] back = new long[count];
                window.fence();
                window.put(Buf.of(Data.longs(world.rank(), count)), Target.at(next(world), 1));
                window.fence();
                window.get(Buf.of(back), Target.at(next(world), 1));
                window.fence();
                long[] expected = new long[count + 2];
                System.arraycopy(Data.longs(previous(world), count), 0, expected, 1, count);
                Data.assertSame("the window", own(window), expected);
                Data.assertSame("what came back", back, Data.longs(world.rank(), count));
            });
        }
    }

    @MpiTest
    void aDatatypeLaysOutTheTarget(Communicator world) {
        int rows = 3000;
        Target column = Target.at(next(world), 1).as(Datatype.LONG.vector(rows, 1, 3), 1);
        onEachKind(world, 3 * rows, window -> {
            long[] values = LongStream.rangeClosed(1, rows).toArray();
            long[] old = new long[rows];
            window.fence();
            window.put(Buf.of(values), column);
            window.fence();
            window.getAndAccumulate(Buf.of(values), Buf.of(old), column, Op.PRODUCT);
            window.fence();
            assertThat(old).isEqualTo(values);
            assertThat(own(window))
                    .isEqualTo(LongStream.range(0, 3L * rows)
                            .map(i -> i % 3 == 1 ? (i / 3 + 1) * (i / 3 + 1) : 0)
                            .toArray());
        });
    }

    @MpiTest(ranks = 3)
    void pairsWithGapsAccumulateWhole(Communicator world) {
        int pairs = 2500;
        ByteBuffer memory = ByteBuffer.allocate(8 * pairs).order(ByteOrder.nativeOrder());
        ByteBuffer given = ByteBuffer.allocate(8 * pairs).order(ByteOrder.nativeOrder());
        for (int i = 0; i < pairs; i++) {
            given.putShort(8 * i, (short) (i % 3 == world.rank() ? 9 : 1)).putInt(8 * i + 4, world.rank());
        }
        try (Window window = Window.create(world, Buf.of(memory))) {
            window.fence();
            window.accumulate(Buf.of(given).as(Datatype.SHORT_INT, pairs), Target.at(0, 0), Op.MAX_LOCATION);
        }
        for (int i = 0; i < pairs && world.rank() == 0; i++) {
            assertThat(List.of((int) memory.getShort(8 * i), memory.getInt(8 * i + 4)))
                    .containsExactly(9, i % 3);
        }
    }

    @MpiTest(ranks = 4)
    void atomicsAndLocksLoseNoUpdate(Communicator world) {
        int rounds = 40;
        onEachKind(world, 3, window -> {
            long[] tickets = new long[rounds];
            for (int i = 0; i < rounds; i++) {
                window.lockAll();
                tickets[i] = window.getAndUpdate(Target.at(0, 0), Op.SUM, 1);
                for (long seen = 0, was; (was = window.compareAndSwap(Target.at(0, 1), seen, seen + 1)) != seen; ) {
                    seen = was;
                }
                window.unlockAll();
                long[] value = new long[1];
                window.lock(0, LockMode.EXCLUSIVE);
                window.get(Buf.of(value), Target.at(0, 2));
                window.flushAsync(0).await();
                window.put(Buf.of(new long[] {value[0] + 1}), Target.at(0, 2));
                window.unlock(0);
            }
            long[] all = new long[4 * rounds];
            world.allGather(Buf.of(tickets), Buf.of(all));
            assertThat(all)
                    .containsExactlyInAnyOrder(LongStream.range(0, all.length).toArray());
            assertThat(own(window)).containsOnly(world.rank() == 0 ? all.length : 0);
        });
    }

    @MpiTest
    void accumulatesOfOneOriginKeepTheirOrder(Communicator world) {
        onEachKind(world, 1, window -> {
            Target word = Target.at(next(world), 0);
            long[] swapped = {5};
            long[] last = new long[1];
            window.fence();
            window.replace(Buf.of(new long[] {3}), word);
            window.accumulate(Buf.of(new long[] {4}), word, Op.PRODUCT);
            window.swap(Buf.of(swapped), Buf.of(swapped), word);
            window.getAtomic(Buf.of(last), word);
            window.fence();
            assertThat(List.of(swapped[0], last[0])).containsExactly(12L, 5L);
        });
    }

    @MpiTest
    void aPassiveTargetMakesNoCall(Communicator world) {
        long[] flag = new long[1];
        try (Window window = Window.create(world, Buf.of(flag))) {
            if (world.rank() == 0) {
                window.lock(1, LockMode.EXCLUSIVE);
                window.put(Buf.of(new long[] {42}), Target.at(1, 0));
                window.unlock(1);
            }
            while (world.rank() == 1 && flag[0] == 0) {
                VarHandle.fullFence();
                Thread.onSpinWait();
            }
        }
        assertThat(flag).containsExactly(42L * world.rank());
    }

    @MpiTest(ranks = {1, 3})
    void postAndStartPairNeighbors(Communicator world) {
        onEachKind(world, 1, window -> {
            for (long round = 1; round <= 20; round++) {
                window.post(world.group().include(previous(world)));
                window.start(world.group().include(next(world)));
                window.put(Buf.of(new long[] {100 * round + world.rank()}), Target.at(next(world), 0));
                window.complete();
                if (round % 2 == 0 || !window.test()) {
                    window.await();
                }
                assertThat(own(window)).containsExactly(100 * round + previous(world));
            }
        });
    }

    @MpiTest
    void aDynamicWindowReachesWhatIsAttachedAndNothingElse(Communicator world) {
        int[] attached = new int[4];
        try (Window window = Window.createDynamic(world)) {
            window.attach(Buf.of(new int[world.rank()]));
            long address = window.attach(Buf.of(attached));
            long theirs = world.allGatherObjects(address).get(next(world));
            window.lockAll();
            window.put(Buf.of(new int[] {7, 8}), Target.at(next(world), theirs + 8));
            window.flushAll();
            window.put(Buf.of(new int[] {1, 1}), Target.at(next(world), theirs + 12));
            assertFails(ErrorClass.WINDOW_RANGE, window::flushAll, "no memory that holds 8 bytes");
            world.barrier();
            window.detach(address);
            world.barrier();
            window.put(Buf.of(new int[] {1}), Target.at(next(world), theirs));
            assertFails(ErrorClass.WINDOW_RANGE, window::unlockAll, "no memory");
        }
        assertThat(attached).containsExactly(0, 0, 7, 8);
    }

    @MpiTest(ranks = 2)
    void memoryIsAttachedAtAChosenDisplacementUnlessThatIsTaken(Communicator world) {
        int[] attached = new int[2];
        try (Window window = Window.createDynamic(world)) {
            window.attach(Buf.of(attached), 1000);
            window.attach(Buf.of(new byte[1]), 1008);
            for (long taken : new long[] {-1, 999, 1007, 1008}) {
                assertFails(ErrorClass.ARGUMENT, () -> window.attach(Buf.of(new byte[2]), taken), "negative or taken");
            }
            window.fence();
            window.put(Buf.of(new int[] {7}), Target.at(next(world), 1004));
        }
        assertThat(attached).containsExactly(0, 7);
    }

    /** Open MPI's 7203. */
    @MpiTest(ranks = 4)
    void aSharedWindowWithEmptyPartsIsContiguous(Communicator world) {
        try (Window window = Window.allocateShared(world, world.rank() % 2 * 12L, 4)) {
            window.segment().fill((byte) world.rank());
            window.fence();
            assertThat(window.segment(Mpi.PROC_NULL).toArray(ValueLayout.JAVA_BYTE))
                    .hasSize(12)
                    .containsOnly(1);
            assertThat(window.segment(3).toArray(ValueLayout.JAVA_BYTE))
                    .hasSize(12)
                    .containsOnly(3);
            assertThat(window.segment(3).address()).isEqualTo(window.segment(1).address() + 12);
        }
    }

    /** MPICH's 4631. */
    @MpiTest
    void aWindowBeyondTheRoomForSharedMemoryIsAnErrorOnEveryRank(Communicator world) {
        long bytes = world.rank() == 1 ? 1L << 50 : 8;
        assertFails(
                ErrorClass.NO_MEMORY, () -> Window.allocateShared(world, bytes, 1), "no memory for a shared window");
        assertFails(ErrorClass.NO_MEMORY, () -> Window.allocate(world, bytes, 1), "no memory for a window");
    }

    @MpiTest
    void anAccessBeyondThePartThrowsAtTheOriginAndTouchesNothing(Communicator world) {
        onEachKind(world, 4, window -> {
            Buf two = Buf.of(new long[] {1, 1});
            window.fence();
            assertFails(
                    ErrorClass.WINDOW_RANGE,
                    () -> window.put(two, Target.at(0, 3)),
                    "from byte 24 to 40 of a part that holds 32");
            assertFails(ErrorClass.WINDOW_RANGE, () -> window.get(two, Target.at(0, -1)), "from byte -8");
            assertFails(
                    ErrorClass.WINDOW_RANGE, () -> window.put(two, Target.at(0, Long.MAX_VALUE)), "beyond any window");
            assertFails(
                    ErrorClass.WINDOW_RANGE,
                    () -> window.accumulate(two, Target.at(0, 0).as(Datatype.LONG.resized(0, -8), 2), Op.SUM),
                    "from byte -8");
            assertFails(
                    ErrorClass.TRUNCATED,
                    () -> window.put(two, Target.at(0, 0).as(Datatype.LONG, 1)),
                    "16 bytes into a place that holds 8");
            assertFails(
                    ErrorClass.TYPE,
                    () -> window.put(two, Target.at(0, 0).as(Datatype.DOUBLE, 2)),
                    "2 longs with a target of DOUBLE");
            assertFails(ErrorClass.RANK, () -> window.put(two, Target.at(2, 0)), "ranks 0 to 1");
            assertFails(
                    ErrorClass.OPERATION,
                    () -> window.accumulate(two, Target.at(0, 0), Op.ofLongs(Long::sum)),
                    "only the constants");
            assertFails(
                    ErrorClass.OPERATION,
                    () -> window.accumulate(Buf.of(new double[1]), Target.at(0, 0), Op.BIT_OR),
                    "not defined");
            window.put(two, Target.at(Mpi.PROC_NULL, 0));
            window.fence();
            assertThat(own(window)).containsOnly(0);
        });
    }

    @MpiTest
    void callsOutsideTheirEpochAreErrors(Communicator world) {
        Window window = Window.allocate(world, 8, 1);
        assertFails(
                ErrorClass.WINDOW_SYNC,
                () -> window.put(Buf.of(new byte[1]), Target.at(0, 0)),
                "needs a fence, a start or a lock");
        assertFails(ErrorClass.WINDOW_SYNC, () -> window.unlock(0), "holds no lock");
        assertFails(ErrorClass.WINDOW_SYNC, window::complete, "has not called start");
        assertFails(ErrorClass.WINDOW_SYNC, window::await, "has not called post");
        window.lock(0, LockMode.SHARED);
        assertFails(ErrorClass.WINDOW_SYNC, () -> window.put(Buf.of(new byte[1]), Target.at(1, 0)), "target 1 needs");
        assertFails(ErrorClass.WINDOW_SYNC, window::close, "holds a lock");
        window.unlock(0);

        window.close();
        assertFails(ErrorClass.WINDOW, window::fence, "closed");
    }

    /** Each run of the suite excludes all transports but one. */
    @MpiTest
    void anEightByteWindowWorksOnTheTransportsThatAreLeft(Communicator world) {
        try (Window window = Window.allocate(world, 8, 1)) {
            window.fence();
            window.put(Buf.of(new long[] {world.rank() + 1}), Target.at(next(world), 0));
            window.fence();
            assertThat(own(window)).containsExactly(previous(world) + 1);
        }
    }
}
