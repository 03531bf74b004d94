package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Several threads of a rank make calls at once, with no setting. */
class ThreadsTest extends Suite {
    private static final int THREADS = 4;

    /** Half of the threads are virtual. */
    private static void inThreads(IntConsumer work) {
        List<CompletableFuture<Void>> threads = IntStream.range(0, THREADS)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> work.accept(i),
                        (i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform().daemon())::start))
                .toList();
        threads.forEach(CompletableFuture::join);
    }

    @MpiTest(ranks = {1, 3})
    void aBlockedThreadHoldsUpNoOther(Communicator world) {
        inThreads(thread -> {
            for (int size : SIZES) {
                byte[] data = Data.bytes(thread / 2, size);
                if (thread % 2 == 0) {
                    Data.assertSame("the message", world.receiveBytes(previous(world), thread / 2), data);
                } else {
                    world.send(data, next(world), thread / 2);
                }
            }
        });
    }

    @MpiTest(ranks = 2)
    void eachThreadMayUseMemoryThatIsConfinedToIt(Communicator world) {
        List<Communicator> copies =
                Stream.generate(world::duplicate).limit(THREADS).toList();
        inThreads(thread -> {
            try (Arena arena = Arena.ofConfined()) {
                for (int size : new int[] {8, 70_000, 600_000}) {
                    byte[] data = Data.bytes(thread, size);
                    MemorySegment sent = arena.allocateFrom(ValueLayout.JAVA_BYTE, data);
                    MemorySegment got = arena.allocate(size);
                    world.sendReceive(Buf.of(sent), next(world), thread, Buf.of(got), previous(world), thread);
                    Data.assertSame("the message", got.toArray(ValueLayout.JAVA_BYTE), data);
                    copies.get(thread)
                            .async(all -> all.allReduce(Buf.of(got).as(ElementType.LONG), Op.XOR))
                            .await();
                    Data.assertSame("the reduction", got.toArray(ValueLayout.JAVA_BYTE), new byte[size]);
                }
            }
        });
    }

    @MpiTest(ranks = 2)
    void aThousandVirtualThreadsEachGetTheirOwnMessage(Communicator world) {
        int threads = 1000;
        int[] got = new int[threads];
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, threads)
                    .forEach(tag -> pool.execute(() -> world.receive(Buf.of(got, tag, 1), previous(world), tag)));
            for (int tag = threads - 1; tag >= 0; tag--) {
                world.send(new int[] {3 * tag}, next(world), tag);
            }
        }
        assertThat(got)
                .isEqualTo(IntStream.range(0, threads).map(tag -> 3 * tag).toArray());
    }

    @MpiTest
    void eachMessageIsClaimedByOneThread(Communicator world) {
        Set<Integer> sizes = ConcurrentHashMap.newKeySet();
        List<Request> sends = IntStream.range(0, 100 * THREADS)
                .mapToObj(i -> world.sendAsync(new int[20 * i], next(world), TAG))
                .toList();
        inThreads(_ -> {
            for (int i = 0; i < 100; i++) {
                ClaimedMessage message = world.claim(Mpi.ANY_SOURCE, Mpi.ANY_TAG);
                int[] got = new int[(int) message.status().count()];
                sizes.add((int) message.receive(Buf.of(got)).count());
            }
        });
        Request.awaitAll(sends);
        assertThat(sizes).hasSize(100 * THREADS);
    }

    @MpiTest(ranks = 3)
    void collectivesAndConstructorsRunAtOnceOnTheirOwnCommunicators(Communicator world) {
        List<Communicator> copies =
                Stream.generate(world::duplicate).limit(THREADS).toList();
        inThreads(thread -> {
            for (int round = 0; round < 10; round++) {
                try (Communicator own = copies.get(thread).duplicate()) {
                    for (int i = 0; i < 10; i++) {
                        assertThat(own.allReduce(thread + i, Op.SUM)).isEqualTo(3 * (thread + i));
                    }
                }
            }
        });
    }
}
