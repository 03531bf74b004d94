package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static io.weft.testing.Interrupts.assertInterrupted;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.junit.MpiTransports;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Comparison;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLocks;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.Data;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

@MpiTransports({"shm", "tcp"})
class InterruptTest extends Suite {
    private static final int LONG = 200_000;

    @MpiTest
    void aReceiveAndAProbeAreWithdrawnAndSwallowNothing(Communicator world) {
        int[] abandoned = new int[1];
        assertInterrupted(() -> world.receive(abandoned, previous(world), TAG), "has taken no message");
        assertInterrupted(() -> world.receive(abandoned, Mpi.ANY_SOURCE, TAG));
        assertInterrupted(() -> world.probe(previous(world), TAG));
        assertInterrupted(() -> world.receiveInts(previous(world), TAG));
        world.barrier();
        world.send(new int[] {5}, next(world), TAG);
        assertThat(world.receiveInts(previous(world), TAG)).containsExactly(5);
        assertThat(abandoned).containsExactly(0);
    }

    @MpiTest
    void aReceiveThatHasItsMessageFinishesIt(Communicator world) throws InterruptedException {
        byte[] sent = Data.bytes(1, LONG);
        if (world.rank() == 0) {
            Request[] sends = {world.sendAsync(sent, 1, 0), world.sendAsync(sent, 1, 1)};
            // The data moves only while this rank makes a call, so the receiver has to wait.
            for (Request send : sends) {
                Thread.sleep(20);
                send.await();
            }
            return;
        }
        world.probe(0, 0);
        ClaimedMessage second = world.claim(0, 1);
        byte[][] received = new byte[2][LONG];
        Thread.currentThread().interrupt();
        world.receive(received[0], 0, 0);
        second.receive(Buf.of(received[1]));
        assertThat(Thread.interrupted()).isTrue();
        Data.assertSame("received", received[0], sent);
        Data.assertSame("claimed", received[1], sent);
    }

    @MpiTest
    void aSendLetsGoOfItsBufferAndFailsItsReceive(Communicator world) {
        try (Arena arena = Arena.ofConfined()) {
            Buf data = Buf.of(arena.allocate(LONG));
            assertInterrupted(() -> world.send(data, next(world), TAG), "will fail");
            assertInterrupted(() -> world.send(Buf.of(new int[1]), next(world), TAG, SendMode.SYNCHRONOUS));
        }
        world.send(new int[] {5}, next(world), TAG);
        world.barrier();
        for (int send = 0; send < 2; send++) {
            assertFails(
                    ErrorClass.PEER_FAILED, () -> world.receive(new byte[LONG], previous(world), TAG), "interrupted");
        }
        assertThat(world.receiveInts(previous(world), TAG)).containsExactly(5);
        world.barrier();
    }

    @MpiTest
    void aSendReceiveSaysThatItsBufferHasAMessage(Communicator world) {
        world.send(new int[] {5}, next(world), 0);
        world.probe(previous(world), 0);
        int[] received = new int[1];
        Buf data = Buf.of(new byte[LONG]);
        assertInterrupted(
                () -> world.sendReceive(data, next(world), 1, Buf.of(received), previous(world), 0), "buffer has got");
        assertThat(received).containsExactly(5);
        world.barrier();
        assertFails(ErrorClass.PEER_FAILED, () -> world.receive(data, previous(world), 1), "interrupted");
        world.barrier();
    }

    @MpiTest
    void requestsStayUsableAndKeepAFailureForTheNextWait(Communicator world) {
        int[] value = new int[1];
        world.send(new int[2], next(world), 0);
        world.probe(previous(world), 0);
        Request truncated = world.receiveAsync(new int[1], previous(world), 0);
        Request receive = world.receiveAsync(value, previous(world), TAG);
        assertInterrupted(receive::await, "goes on");
        assertInterrupted(() -> Request.awaitAny(receive));
        assertInterrupted(() -> Request.awaitSome(receive));
        assertInterrupted(() -> Request.awaitAll(truncated, receive));
        world.barrier();
        world.send(new int[] {5}, next(world), TAG);
        assertFails(ErrorClass.TRUNCATED, () -> Request.awaitAll(truncated, receive), "truncated");
        assertThat(value).containsExactly(5);
    }

    @MpiTest
    void aNonBlockingCollectiveGoesOn(Communicator world) {
        int[] sum = {1};
        if (world.rank() == 1) {
            world.receive(Buf.EMPTY, 0, TAG);
        }
        Request reduction = world.async(all -> all.allReduce(Buf.of(sum), Op.SUM));
        if (world.rank() == 0) {
            assertInterrupted(reduction::await);
            world.send(Buf.EMPTY, 1, TAG);
        }
        reduction.await();
        assertThat(world.allReduce(sum[0], Op.SUM)).isEqualTo(4);
    }

    /** After some calls a collective takes the short path. */
    @MpiTest
    void aCollectiveThatIsBrokenOffEndsThoseOfItsCommunicatorAlone(Communicator world) {
        for (int earlierCalls : new int[] {0, 3}) {
            try (Communicator copy = world.duplicate()) {
                for (int call = 0; call < earlierCalls; call++) {
                    assertThat(copy.allReduce(1, Op.SUM)).isEqualTo(2);
                }
                if (world.rank() == 0) {
                    assertInterrupted(() -> copy.allReduce(1, Op.SUM), "takes no more collectives");
                    assertFails(ErrorClass.COMMUNICATOR, () -> copy.allReduce(1, Op.SUM), "was interrupted");
                    assertFails(
                            ErrorClass.COMMUNICATOR, () -> copy.async(CollectiveOperations::barrier), "interrupted");
                }
                world.barrier();
            }
        }
    }

    @MpiTest(ranks = 3)
    void aLockGoesPastARankThatHasGivenUpWaiting(Communicator world) {
        try (Window window = Window.allocate(world, Long.BYTES, Long.BYTES)) {
            if (world.rank() == 0) {
                window.lock(0, LockMode.EXCLUSIVE);
            }
            world.barrier();
            if (world.rank() == 1) {
                assertInterrupted(() -> window.lock(0, LockMode.EXCLUSIVE));
                assertInterrupted(() -> window.lock(0, LockMode.SHARED));
            }
            world.barrier();
            if (world.rank() == 0) {
                window.unlock(0);
            }
            window.lock(0, LockMode.EXCLUSIVE);
            long before = window.getAndUpdate(Target.at(0, 0), Op.SUM, 1);
            window.unlock(0);
            assertThat(world.allReduce(before, Op.SUM)).isEqualTo(0 + 1 + 2);
        }
    }

    @MpiTest
    void aWindowClosesOnAnInterruptedThreadThatHoldsALock(Communicator world) {
        try (Window window = Window.allocate(world, Long.BYTES, Long.BYTES)) {
            window.lock(0, LockMode.EXCLUSIVE);
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @MpiTest
    void aWindowClosesAfterAnInterruptedFence(Communicator world) {
        try (Window window = Window.allocate(world, 0, 1)) {
            if (world.rank() == 0) {
                assertInterrupted(window::fence);
                assertFails(ErrorClass.COMMUNICATOR, window::fence, "was interrupted");
            } else {
                assertInterrupted(() -> window.start(world.group().include(0)));
            }
            world.barrier();
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @MpiTest(ranks = 3)
    void aSymmetricLockGoesPastAPeThatHasGivenUpWaiting(Shmem shmem) {
        SymmetricLocks locks = shmem.allocateLocks(1);
        SymmetricLongs count = shmem.allocateLongs(1);
        if (shmem.pe() == 0) {
            locks.lock(0);
        }
        shmem.barrier();
        if (shmem.pe() == 1) {
            assertInterrupted(() -> locks.lock(0));
        }
        shmem.barrier();
        if (shmem.pe() == 0) {
            locks.unlock(0);
        }
        locks.lock(0);
        count.put(0, count.get(0, 0) + 1, 0);
        locks.unlock(0);
        shmem.barrier();
        assertThat(count.get(0, 0)).isEqualTo(3);
    }

    @MpiTest
    void anAllocationThatIsBrokenOffEndsTheCollectivesAndOpenShmemStillCloses(Communicator world) {
        try (Shmem shmem = Shmem.init(world);
                SymmetricLongs word = shmem.allocateLongs(1)) {
            shmem.barrier();
            if (shmem.pe() == 0) {
                assertInterrupted(() -> shmem.allocateLongs(word.length()), "allocate 1 long");
                assertFails(ErrorClass.COMMUNICATOR, shmem::barrier, "was interrupted");
            }
            world.barrier();
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @MpiTest
    void aFileClosesOnAnInterruptedThreadOnceItsWritesHaveEnded(Communicator world) throws IOException {
        Path path = Files.createTempFile("interrupted", null);
        byte[] written = Data.bytes(1, 4 << 20);
        try (ParallelFile file = ParallelFile.open(world.mpi().self(), path, FileMode.WRITE)) {
            file.writeAsync(Buf.of(written), Place.at(0));
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        Data.assertSame("file", Files.readAllBytes(path), written);
        Files.delete(path);
    }

    @MpiTest(ranks = 1)
    void anAcceptEnds(Communicator world) {
        try (Port port = world.mpi().openPort()) {
            assertInterrupted(() -> world.accept(port, 0));
        }
    }

    @MpiTest
    void aWaitForSymmetricMemoryEnds(Shmem shmem) {
        SymmetricLongs word = shmem.allocateLongs(1);
        assertInterrupted(() -> word.await(0, Comparison.EQUAL, 1));
        shmem.barrier();
        word.put(0, 1, next(shmem));
        assertThat(word.await(0, Comparison.EQUAL, 1)).isOne();
    }
}
