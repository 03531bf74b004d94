package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.junit.MpiTransports;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.PartitionedRequest;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.testing.Data;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;

/** A rank that joins a future makes no call meanwhile. */
@MpiTransports({"shm", "tcp"})
class FutureTest extends Suite {
    @MpiTest
    void aTimeLimitEndsTheWaitAndNotTheRequest(Communicator world) {
        int[] value = new int[1];
        Request receive = world.receiveAsync(value, previous(world), TAG);
        assertFails(ErrorClass.TIMED_OUT, () -> receive.await(Duration.ofMillis(15)), "15 ms");
        assertFails(ErrorClass.TIMED_OUT, () -> receive.await(Duration.ofSeconds(-1)), "0 ms");
        world.barrier();
        world.send(new int[] {5}, next(world), TAG);
        assertThat(receive.await(Duration.ofDays(1_000_000)).source()).isEqualTo(previous(world));
        assertThat(value).containsExactly(5);
    }

    @MpiTest
    void messagesOfEverySizeArrive(Communicator world) {
        for (int size : SIZES) {
            byte[] received = new byte[size];
            Request receive = world.receiveAsync(received, previous(world), TAG);
            CompletableFuture<Status> arrived = receive.future();
            world.sendAsync(Data.bytes(size, size), next(world), TAG).future().join();
            assertThat(arrived.join().byteSize()).isEqualTo(size);
            Data.assertSame(size, received, Data.bytes(size, size));
            assertThat(receive.await().byteSize()).isEqualTo(size);
            assertThat(receive.future().getNow(null).byteSize()).isEqualTo(size);
        }
    }

    @MpiTest(ranks = 3)
    void collectivesAndRequestsOfSeveralStepsEnd(Communicator world) {
        long[] sums = LongStream.range(0, 50_000).toArray();
        world.async(all -> all.allReduce(Buf.of(sums), Op.SUM)).future().join();
        Data.assertSame(
                "sums", sums, LongStream.range(0, 50_000).map(i -> 3 * i).toArray());
        assertThat(world.duplicateAsync().resultFuture().join().allReduce(1, Op.SUM))
                .isEqualTo(3);
        assertThat(world.agreeAsync(~(1 << world.rank())).resultFuture().join().flags())
                .isEqualTo(~7);

        int[] value = new int[1];
        Buf own = Buf.of(new int[] {world.rank()});
        world.sendReceiveAsync(own, next(world), TAG, Buf.of(value), previous(world), TAG)
                .future()
                .join();
        assertThat(value).containsExactly(previous(world));

        PartitionedRequest out = world.preparePartitionedSend(Buf.of(new int[] {8, 9}), 2, next(world), TAG);
        int[] parts = new int[2];
        PartitionedRequest in = world.preparePartitionedReceive(Buf.of(parts), 2, previous(world), TAG);
        PersistentRequest.startAll(out, in);
        CompletableFuture<Void> both = CompletableFuture.allOf(out.future(), in.future());
        out.ready(1);
        out.ready(0);
        both.join();
        assertThat(parts).containsExactly(8, 9);
    }

    @MpiTest
    void aPersistentRequestStartsAgainOnceItsFutureIsComplete(Communicator world) {
        int[] sum = {1};
        PersistentRequest doubling = world.prepare(all -> all.allReduce(Buf.of(sum), Op.SUM));
        for (int round = 0; round < 10; round++) {
            doubling.start();
            doubling.future().join();
        }
        assertThat(sum).containsExactly(1024);
    }

    @MpiTest
    void accessesToWindowsAndFilesEnd(Communicator world) throws IOException {
        long[] got = new long[1];
        try (Window window = Window.create(world, Buf.of(new long[] {10 + world.rank()}))) {
            window.lockAll();
            window.get(Buf.of(got), Target.at(next(world), 0));
            window.flushAsync(next(world)).future().join();
            assertThat(got).containsExactly(10 + next(world));
            window.unlockAll();
        }
        String name = world.broadcastObject(
                world.rank() == 0 ? Files.createTempFile("futures", null).toString() : "", 0);
        try (ParallelFile file =
                ParallelFile.open(world, Path.of(name), FileMode.READ, FileMode.WRITE, FileMode.DELETE_ON_CLOSE)) {
            Place place = Place.at(8L * world.rank());
            long[] read = new long[1];
            file.writeAsync(Buf.of(got), place)
                    .future()
                    .thenCompose(_ -> file.readAsync(Buf.of(read), place).future())
                    .join();
            assertThat(read).isEqualTo(got);
        }
    }

    /** Each action goes on only once all have begun, and then makes a blocking call. */
    @MpiTest
    void anActionMayBlockAndMakeCalls(Communicator world) {
        CountDownLatch begun = new CountDownLatch(8);
        List<CompletableFuture<int[]>> answers = new ArrayList<>();
        for (int tag = 0; tag < 8; tag++) {
            answers.add(world.receiveAsync(Buf.EMPTY, previous(world), tag)
                    .future()
                    .thenApply(status -> {
                        begun.countDown();
                        try {
                            begun.await();
                        } catch (InterruptedException e) {
                            throw new AssertionError(e);
                        }
                        world.send(new int[] {status.tag()}, next(world), 100 + status.tag());
                        return world.receiveInts(previous(world), 100 + status.tag());
                    }));
        }
        world.barrier();
        for (int tag = 0; tag < 8; tag++) {
            world.send(Buf.EMPTY, next(world), tag);
        }
        assertThat(answers.stream().map(answer -> answer.join()[0])).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @MpiTest
    void failuresAndCancellationsReachTheFuture(Communicator world) {
        Request first = world.receiveAsync(new int[1], previous(world), TAG);
        assertThat(first.future().cancel(true)).isTrue();
        assertThat(first.await().isCancelled()).isTrue();
        Request second = world.receiveAsync(new int[1], previous(world), TAG);
        CompletableFuture<Status> cancelled = second.future();
        assertThat(second.cancel()).isTrue();
        cancelled.exceptionally(_ -> null).join();
        assertThat(cancelled).isCancelled();

        CompletableFuture<Status> truncated =
                world.receiveAsync(new int[1], previous(world), TAG).future();
        world.barrier();
        world.send(new int[2], next(world), TAG);
        Throwable error = truncated.handle((_, thrown) -> thrown).join();
        assertFails(
                ErrorClass.TRUNCATED,
                () -> {
                    throw error;
                },
                "truncated");
        assertThat(truncated.cancel(true)).isFalse();
    }

    @MpiTest
    void aSendWithAFutureCanBeTakenBack(Communicator world) {
        Request send = world.sendAsync(Buf.of(new int[1]), next(world), TAG, SendMode.SYNCHRONOUS);
        CompletableFuture<Status> sent = send.future();
        world.barrier();
        send.requestCancel();
        sent.exceptionally(_ -> null).join();
        assertThat(sent).isCancelled();
        world.barrier();
    }

    @MpiTest
    void anErrorInAReductionFailsOnlyItsOwnFuture(Communicator world) {
        Op broken = Op.ofInts((_, _) -> {
            throw new AssertionError("broken");
        });
        if (world.rank() == 0) {
            Request reduction = world.async(all -> all.reduce(Buf.of(new int[1]), broken, 0));
            CompletableFuture<Throwable> failure = reduction.future().handle((_, thrown) -> thrown);
            world.sendAsync(Buf.EMPTY, 1, TAG).free();
            assertThat(failure.join()).hasRootCauseMessage("broken");
        } else {
            world.receive(Buf.EMPTY, 0, TAG);
            world.async(all -> all.reduce(Buf.of(new int[1]), broken, 0)).await();
        }
        Request receive = world.receiveAsync(new int[1], previous(world), TAG);
        world.send(new int[1], next(world), TAG);
        assertThat(receive.future().join().byteSize()).isEqualTo(4);
    }

    @MpiTest
    void confinedMemoryIsRefusedAndTheRequestStaysUsable(Communicator world) {
        try (Arena arena = Arena.ofConfined()) {
            Request receive = world.receiveAsync(Buf.of(arena.allocate(4)), previous(world), TAG);
            assertFails(ErrorClass.BUFFER, receive::future, "confined");
            world.barrier();
            world.send(new int[1], next(world), TAG);
            assertThat(receive.await().byteSize()).isEqualTo(4);
        }
    }
}
