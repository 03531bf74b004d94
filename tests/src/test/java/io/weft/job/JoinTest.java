package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.memory.Op;
import io.weft.messaging.SharedKey;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Window;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that {@link Mpi#join} makes of threads of this JVM. */
class JoinTest {
    private static final Duration SHORT = Duration.ofSeconds(3);
    private static final Duration LONG = Duration.ofSeconds(100);

    private final InetSocketAddress address = freeAddress();
    private final SharedKey key = SharedKey.random();
    private final List<FutureTask<Boolean>> started = new ArrayList<>();

    interface Work {
        void run() throws Exception;
    }

    interface RankWork {
        void run(Mpi mpi) throws Exception;
    }

    static InetSocketAddress freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return (InetSocketAddress) socket.getLocalSocketAddress();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private Thread start(Work work) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            work.run();
            return true;
        });
        started.add(task);
        return Thread.ofPlatform().daemon().start(task);
    }

    private void awaitAll() throws InterruptedException, ExecutionException {
        for (FutureTask<Boolean> task : started) {
            task.get();
        }
    }

    private Mpi join(int rank, int size, Duration limit) {
        return Mpi.join(address, rank, size, key, limit, Map.of());
    }

    /** Rank 0 starts last. */
    private void run(int size, Map<String, String> settings, RankWork work) throws Exception {
        for (int number = size - 1; number >= 0; number--) {
            int rank = number;
            start(() -> {
                try (Mpi mpi = Mpi.join(address, rank, size, key, LONG, settings)) {
                    work.run(mpi);
                }
            });
        }
        awaitAll();
    }

    private void expectFailure(
            int rank, int size, Duration limit, ErrorClass errorClass, String phrase, String... more) {
        start(() -> assertFails(errorClass, () -> join(rank, size, limit), phrase, more));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "udp"})
    void ranksOfOneJvmFormAJob(String transport) throws Exception {
        run(3, Map.of("tls", transport), mpi -> {
            Communicator world = mpi.world();
            assertThat(world.allReduce(world.rank() + 1, Op.SUM)).isEqualTo(6);
            assertThat(world.splitByHost(true, 0).orElseThrow().size()).isEqualTo(3);
        });
    }

    @Test
    void anEncryptedJobOutlivesItsLeader() throws Exception {
        run(3, Map.of("tls", "tcp", "encrypt", "on", "host_timeout", "1s"), mpi -> {
            Communicator world = mpi.world();
            world.barrier();
            if (world.rank() == 0) {
                // The other ranks' reads run into their time limit meanwhile.
                Thread.sleep(700);
                assertThatThrownBy(mpi::crash).hasMessageContaining("has crashed");
            } else {
                assertThat(world.shrink().allReduce(world.rank(), Op.SUM)).isEqualTo(3);
            }
        });
    }

    @Test
    void aRankThatWouldSendInTheClearIsRefused() throws Exception {
        // A JVM's first handshake can take longer than the short limit.
        Mpi.join(anyPort(), 0, 1, key, LONG, Map.of("encrypt", "on")).close();
        start(() -> assertFails(
                ErrorClass.TIMED_OUT,
                () -> Mpi.join(address, 0, 2, key, SHORT, Map.of("encrypt", "on")),
                "rank 1 has not joined"));
        assertFails(ErrorClass.UNREACHABLE, () -> join(1, 2, LONG), "only one side has encrypt=on");
        awaitAll();
    }

    @Test
    void aRankAloneIsAJob() {
        try (Mpi mpi = Mpi.join(address, 0, 1, key)) {
            assertThat(mpi.world().size()).isOne();
        }
    }

    @Test
    void badArgumentsAreRefusedAtOnce() {
        assertFails(ErrorClass.ARGUMENT, () -> join(2, 2, LONG), "rank 2", "ranks 0 to 1");
        assertFails(ErrorClass.ARGUMENT, () -> join(0, 5000, LONG), "1 to 4096");
        assertFails(ErrorClass.ARGUMENT, () -> join(0, 2, Duration.ZERO), "time limit");
        assertFails(ErrorClass.ARGUMENT, () -> Mpi.join(anyPort(), 1, 2, key), "port 0");
    }

    @Test
    void aPortThatIsTakenIsNamed() throws IOException {
        try (ServerSocket _ = new ServerSocket(address.getPort(), 1, address.getAddress())) {
            assertFails(
                    ErrorClass.ADDRESS,
                    () -> join(0, 2, Duration.ofMillis(200)),
                    "cannot listen",
                    ":" + address.getPort());
        }
    }

    @Test
    void aRankThatNeverComesIsNamedWhenTheShortestLimitIsUp() throws Exception {
        expectFailure(0, 4, LONG, ErrorClass.TIMED_OUT, "ranks 2, 3 have not joined within 3 s");
        expectFailure(1, 4, SHORT, ErrorClass.TIMED_OUT, "ranks 2, 3 have not joined within 3 s");
        awaitAll();
    }

    @Test
    void rankZeroThatNeverComesIsNamed() {
        assertFails(
                ErrorClass.TIMED_OUT, () -> join(1, 2, Duration.ofMillis(200)), "rank 0 has not come within 200 ms");
    }

    @Test
    void aWrongKeyIsNamedOnEveryRank() throws Exception {
        expectFailure(0, 3, SHORT, ErrorClass.TIMED_OUT, "rank 2 from 127.0.0.1 was refused, since the keys differ");
        expectFailure(1, 3, SHORT, ErrorClass.TIMED_OUT, "rank 2 from 127.0.0.1 was refused, since the keys differ");
        assertFails(ErrorClass.UNREACHABLE, () -> Mpi.join(address, 2, 3, SharedKey.random()), "the keys differ");
        awaitAll();
    }

    @Test
    void connectionsWithoutTheKeyDoNotDisturbAJob() throws Exception {
        start(() -> join(0, 2, LONG).close());
        assertFails(ErrorClass.UNREACHABLE, () -> Mpi.join(address, 1, 2, SharedKey.random()), "the keys differ");
        try (Socket _ = new Socket(address.getAddress(), address.getPort());
                Socket browser = new Socket(address.getAddress(), address.getPort())) {
            browser.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            try (Mpi mpi = join(1, 2, LONG)) {
                assertThat(mpi.world().size()).isEqualTo(2);
            }
            awaitAll();
        }
    }

    @Test
    void aRepeatedRankIsNamedOnEveryRank() throws Exception {
        for (int rank : new int[] {1, 1, 2, 0}) {
            expectFailure(rank, 4, LONG, ErrorClass.ARGUMENT, "two have joined as rank 1");
        }
        awaitAll();
    }

    @Test
    void aRepeatedRankZeroIsNamedOnEveryRank() throws Exception {
        for (int rank : new int[] {0, 0, 1}) {
            expectFailure(rank, 3, Duration.ofSeconds(10), ErrorClass.ARGUMENT, "two have joined as rank 0");
        }
        awaitAll();
    }

    @Test
    void differingSizesAreNamedOnEveryRank() throws Exception {
        for (int rank = 2; rank >= 0; rank--) {
            expectFailure(rank, rank == 2 ? 4 : 3, LONG, ErrorClass.ARGUMENT, "rank 0 gives 3, and rank 2 gives 4");
        }
        awaitAll();
    }

    @Test
    void aRankThatCannotOpenItsTransportsFailsAll() throws Exception {
        expectFailure(0, 2, LONG, ErrorClass.UNREACHABLE, "rank 1: no transport reaches");
        assertFails(
                ErrorClass.UNREACHABLE,
                () -> Mpi.join(address, 1, 2, key, LONG, Map.of("tls", "self")),
                "no transport reaches");
        awaitAll();
    }

    @Test
    void anInterruptEndsTheWaitAndFreesTheAddress() throws Exception {
        Thread waiting = start(() -> {
            assertFails(ErrorClass.INTERRUPTED, () -> join(0, 2, LONG), "interrupted");
            assertThat(Thread.interrupted()).isTrue();
        });
        assertFails(ErrorClass.UNREACHABLE, () -> Mpi.join(address, 1, 2, SharedKey.random()), "the keys differ");
        waiting.interrupt();
        awaitAll();
        join(0, 1, LONG).close();
    }

    @Test
    void aDeadlockIsReportedAlsoAfterRankZeroHasClosed() throws Exception {
        run(3, Map.of(), mpi -> {
            Communicator world = mpi.world();
            if (world.rank() > 0) {
                assertFails(
                        ErrorClass.DEADLOCK,
                        () -> world.receive(new int[1], 3 - world.rank(), 7),
                        "deadlock",
                        "tag 7",
                        "JoinTest");
            }
        });
    }

    /** Rank 0 is also the leader. With threads=multiple, no deadlock report could end the waits. */
    @ParameterizedTest
    @CsvSource({"shm, 0", "shm, 2", "tcp, 2", "udp, 2"})
    void theOthersGoOnWithoutARankThatHasClosedEarly(String transport, int early) throws Exception {
        run(3, Map.of("tls", transport, "threads", "multiple"), mpi -> {
            Communicator world = mpi.world();
            for (int step = 0; step < 100; step++) {
                world.barrier();
            }
            if (world.rank() == early) {
                world.send(new int[] {5}, 1, 1);
                return;
            }
            assertThatThrownBy(() ->
                            world.receiveAsync(new int[1], early, 0).future().join())
                    .hasMessageContaining("rank " + early + " has finished");
            assertFails(ErrorClass.PEER_FAILED, () -> world.probe(early, 0), "has finished");
            assertFails(ErrorClass.PEER_FAILED, () -> world.allReduce(1, Op.SUM), "allReduce");
            if (world.rank() == 1) {
                assertThat(world.receiveArray(int[].class, early, 1)).containsExactly(5);
            }
            assertThat(world.agree(1).hasNewFailures()).isTrue();
            assertThat(world.failedRanks().size()).isOne();
            assertFails(ErrorClass.PEER_FAILED, () -> world.probe(early, 0), "has finished");
            assertThat(world.shrink().allReduce(world.rank(), Op.SUM)).isEqualTo(3 - early);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aWaitForALockEndsWhenItsHolderHasClosed(String transport) throws Exception {
        run(2, Map.of("tls", transport, "threads", "multiple"), mpi -> {
            Communicator world = mpi.world();
            Window window = Window.allocate(world, 8, 1);
            if (world.rank() == 1) {
                window.lock(0, LockMode.EXCLUSIVE);
            }
            world.barrier();
            if (world.rank() == 0) {
                assertFails(ErrorClass.PEER_FAILED, () -> window.lock(0, LockMode.SHARED), "rank 1 has finished");
            }
        });
    }

    @Test
    void aLongWaitForARankThatThenClosesIsNoDeadlock() throws Exception {
        run(3, Map.of(), mpi -> {
            Communicator world = mpi.world();
            for (int step = 0; step < 100; step++) {
                world.barrier();
            }
            if (world.rank() == 2) {
                // The others report their stall meanwhile.
                assertFails(
                        ErrorClass.TIMED_OUT,
                        () -> world.receiveAsync(new int[1], 0, 0).await(Duration.ofMillis(2500)),
                        "goes on");
            } else {
                assertFails(ErrorClass.PEER_FAILED, () -> world.allReduce(1, Op.SUM), "allReduce");
                assertThat(world.shrink().size()).isEqualTo(2);
            }
        });
    }

    @Test
    void anOlderThreadThatWillYetSendPreventsADeadlockReport() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            Thread worker = pool.submit(Thread::currentThread).get();
            while (worker.getState() != Thread.State.WAITING) {
                Thread.onSpinWait();
            }
            run(1, Map.of(), mpi -> {
                var _ = pool.submit(() -> {
                    Thread.sleep(3000);
                    mpi.world().send(new int[] {5}, 0, 0);
                    return true;
                });
                int[] value = new int[1];
                mpi.world().receive(value, 0, 0);
                assertThat(value).containsExactly(5);
            });
        }
    }

    /** The three jobs run at once, since each has to outlast the search for a deadlock. */
    @Test
    void aCallerItsChildAndAFuturesActionEachPreventADeadlockReport() throws Exception {
        receiveFromAnOlderCaller(Runnable::run);
        receiveFromAnOlderCaller(work -> Thread.ofPlatform().daemon().start(work));
        start(() -> {
            try (Mpi mpi = Mpi.join(anyPort(), 0, 1, key)) {
                Communicator world = mpi.world();
                var _ = world.receiveAsync(new int[1], 0, 1).future().thenRun(() -> sendLate(world));
                world.sendAsync(new int[1], 0, 1).free();
                // Weft's own thread moves that message meanwhile, so the action's thread is no child of this one.
                Thread.sleep(100);
                assertThat(world.receiveInts(0, 0)).containsExactly(5);
            }
        });
        awaitAll();
    }

    private void receiveFromAnOlderCaller(Executor sender) {
        CompletableFuture<Communicator> handed = new CompletableFuture<>();
        CountDownLatch called = new CountDownLatch(1);
        start(() -> {
            // It is never parked without a time limit, as a timer's thread is not.
            Communicator world = handed.get(LONG.toSeconds(), TimeUnit.SECONDS);
            world.barrier();
            called.countDown();
            sender.execute(() -> sendLate(world));
        });
        start(() -> {
            try (Mpi mpi = Mpi.join(anyPort(), 0, 1, key)) {
                handed.complete(mpi.world());
                called.await();
                assertThat(mpi.world().receiveInts(0, 0)).containsExactly(5);
            }
        });
    }

    private InetSocketAddress anyPort() {
        return new InetSocketAddress(address.getAddress(), 0);
    }

    private static void sendLate(Communicator world) {
        assertThatCode(() -> Thread.sleep(3000)).doesNotThrowAnyException();
        world.send(new int[] {5}, 0, 0);
    }

    @Test
    void anAbortEndsTheWaitsOfAllRanksAndNotTheJvm() throws Exception {
        run(3, Map.of(), mpi -> {
            Communicator world = mpi.world();
            assertFails(
                    ErrorClass.ABORTED,
                    () -> {
                        if (world.rank() == 1) {
                            world.abort(9);
                        }
                        world.receive(new int[1], 1, 0);
                    },
                    "rank 1 aborted the job with status 9");
        });
    }

    @Test
    void survivorsAgreeWhileOneLeaderAfterAnotherCrashes() throws Exception {
        int size = 5;
        List<CompletableFuture<List<Integer>>> seen = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        run(size, Map.of(), mpi -> {
            Communicator world = mpi.world();
            int rank = world.rank();
            List<Integer> results = new ArrayList<>();
            for (int round = 0; round < 60; round++) {
                if (rank < 3 && round == 10 + 10 * rank) {
                    var _ = world.agreeAsync(~(1 << rank));
                    assertThatThrownBy(mpi::crash).hasMessageContaining("has crashed");
                    return;
                }
                results.add(world.agree(~(1 << rank)).flags());
            }
            assertThat(results.getFirst()).isEqualTo(~0b11111);
            assertThat(results.getLast()).isEqualTo(~0b11000);
            seen.get(rank - 3).complete(results);
            Communicator rest = world.shrink();
            assertThat(rest.allReduce(rank, Op.SUM)).isEqualTo(7);
        });
        assertThat(seen.get(0).get()).isEqualTo(seen.get(1).get());
    }

    @Test
    void ranksGoOnWhileOthersCloseInTurn() throws Exception {
        List<CountDownLatch> closed = List.of(new CountDownLatch(1), new CountDownLatch(1), new CountDownLatch(1));
        for (int number = 0; number < 3; number++) {
            int rank = number;
            start(() -> {
                try (Mpi mpi = join(rank, 3, LONG)) {
                    if (rank > 0) {
                        closed.get(rank - 1).await();
                        assertThat(mpi.self().agree(rank).flags()).isEqualTo(rank);
                        assertThat(mpi.world().failedRanks().size()).isZero();
                    }
                }
                closed.get(rank).countDown();
            });
        }
        awaitAll();
    }

    @Test
    void theLastRankToCloseLearnsOfMismatchedCollectives() {
        assertThatThrownBy(() -> run(
                        2,
                        Map.of("tls", "tcp"),
                        mpi -> mpi.world().broadcast(new int[1], mpi.world().rank())))
                .hasMessageContaining("mismatch");
    }
}
