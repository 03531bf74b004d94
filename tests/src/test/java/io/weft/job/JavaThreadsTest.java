package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static io.weft.testing.Interrupts.assertInterrupted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import io.weft.testing.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Futures, interrupts and virtual threads where ranks end, die and share one carrier. */
@Timeout(120)
class JavaThreadsTest {
    private static void assertFutureFails(ErrorClass expected, CompletableFuture<?> future, String phrase) {
        Throwable error = future.handle((_, thrown) -> thrown).join();
        assertFails(
                expected,
                () -> {
                    throw error;
                },
                phrase);
    }

    @Test
    void processesUseOneCarrierAndTheirFuturesLearnOfAKill() {
        assertThat(Command.job(3, Program.class)
                        .with("WEFT_FT", "ulfm")
                        .with(
                                "JAVA_TOOL_OPTIONS",
                                "-Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1")
                        .run()
                        .output()
                        .lines())
                .containsExactlyInAnyOrder("rank 0 has closed", "rank 1 has closed");
    }

    @Test
    void aFutureFailsWhenItsJobDoes() {
        CompletableFuture<CompletableFuture<Status>> pending = new CompletableFuture<>();
        assertThat(catchThrowable(() -> Mpi.run(2, world -> {
                    if (world.rank() == 0) {
                        pending.complete(world.receiveAsync(Buf.EMPTY, 1, 0).future());
                    }
                    CompletableFuture<Status> future = pending.join();
                    if (world.rank() == 1) {
                        throw new IllegalStateException("the cause");
                    }
                    future.join();
                })))
                .hasMessageContaining("the cause");
        assertFutureFails(ErrorClass.ABORTED, pending.join(), "the cause");
    }

    /** A report would come after about two seconds. */
    @Test
    @Tag("extended")
    void waitsWithATimeLimitAreNoDeadlock() {
        Mpi.run(2, Map.of("threads", "serialized"), world -> {
            Request receive = world.receiveAsync(Buf.EMPTY, 1 - world.rank(), 0);
            assertFails(ErrorClass.TIMED_OUT, () -> receive.await(Duration.ofSeconds(4)), "4000 ms");
            receive.cancel();
            receive.await();
        });
    }

    static final class Program {
        private static final int THREADS = 200;

        public static void main(String[] args) throws Exception {
            CompletableFuture<Status> unanswered;
            int rank;
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                rank = world.rank();
                relayInVirtualThreads(world);
                Communicator alive = outliveLastRank(world);
                unanswered = alive.receiveAsync(Buf.EMPTY, 1 - rank, 0).future();
                assertInterrupted(() -> alive.receive(Buf.EMPTY, 1 - rank, 1));
                alive.barrier();
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
            assertFutureFails(ErrorClass.STATE, unanswered, "closed");
            System.out.println("rank " + rank + " has closed");
        }

        /** The thread that starts last has to run first, which it cannot if an earlier one keeps the carrier. */
        private static void relayInVirtualThreads(Communicator world) throws Exception {
            int next = (world.rank() + 1) % world.size();
            List<Future<Integer>> sums = new ArrayList<>();
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                sums.add(threads.submit(() -> world.allReduce(1, Op.SUM)));
                for (int i = 0; i < THREADS; i++) {
                    int tag = i;
                    sums.add(threads.submit(() -> {
                        int count = tag == THREADS - 1 ? 0 : world.receiveInts(Mpi.ANY_SOURCE, tag + 1)[0];
                        world.send(new int[] {count + 1}, next, tag);
                        return count;
                    }));
                }
            }
            assertThat(sums.get(0).get()).isEqualTo(3);
            assertThat(world.receiveInts(Mpi.ANY_SOURCE, 0)).containsExactly(THREADS);
        }

        private static Communicator outliveLastRank(Communicator world) {
            if (world.rank() == 2) {
                world.receive(Buf.EMPTY, 0, 1000);
                world.receive(Buf.EMPTY, 1, 1000);
                world.mpi().crash();
            }
            List<Request> doomed = List.of(
                    world.receiveAsync(Buf.EMPTY, 2, 0),
                    world.receiveAsync(Buf.EMPTY, Mpi.ANY_SOURCE, 1001),
                    world.sendAsync(new byte[1 << 20], 2, 1002),
                    world.async(CollectiveOperations::barrier));
            List<CompletableFuture<Status>> futures =
                    doomed.stream().map(Request::future).toList();
            world.send(Buf.EMPTY, 2, 1000);
            futures.forEach(future -> assertFutureFails(ErrorClass.PEER_FAILED, future, "rank 2"));
            return world.shrinkAsync().resultFuture().join();
        }
    }
}
