package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Several threads of a rank make calls at once. */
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

    @MpiTest(
            ranks = {1, 3},
            settings = "threads=multiple")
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

    @MpiTest(settings = "threads=multiple")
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

    @MpiTest(ranks = 3, settings = "threads=multiple")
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
