package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

class BadInputTest extends Suite {
    private static final int[] ONE = {1};

    @MpiTest
    void aBadSendNamesItsCauseAndSendsNothing(Communicator world) {
        int peer = next(world);
        MemorySegment freed;
        try (Arena arena = Arena.ofConfined()) {
            freed = arena.allocate(8);
        }
        assertFails(
                ErrorClass.RANK, () -> world.send(ONE, 2, TAG), "rank " + world.rank() + ": send to rank 2", "0 to 1");
        assertFails(ErrorClass.RANK, () -> world.sendAsync(ONE, Mpi.ANY_SOURCE, TAG), "-1");
        assertFails(ErrorClass.TAG, () -> world.send(ONE, peer, -5), "tag -5");
        assertFails(ErrorClass.COUNT, () -> world.send(Buf.of(new int[8], 0, 12), peer, TAG), "12 ints", "holds 8");
        assertFails(ErrorClass.COUNT, () -> world.send(Buf.of(ONE, 1, Long.MAX_VALUE), peer, TAG), "holds 1");
        assertFails(ErrorClass.COUNT, () -> world.send(Buf.of(ONE, -1, 1), peer, TAG), "offset -1");
        assertFails(ErrorClass.BUFFER, () -> world.send((int[]) null, peer, TAG), "null");
        assertFails(ErrorClass.BUFFER, () -> world.send(freed, peer, TAG), "arena is closed");
        assertFails(ErrorClass.BUFFER, () -> world.send(CharBuffer.wrap("text"), peer, TAG), "String");
        assertFails(ErrorClass.RANK, () -> world.sendReceive(Buf.of(ONE), peer, TAG, Buf.EMPTY, 9, TAG), "from rank 9");
        world.send(Buf.EMPTY, peer, 0);
        assertThat(world.receive(new int[1], previous(world), Mpi.ANY_TAG).tag())
                .isZero();
    }

    @MpiTest(ranks = 1)
    void aBadReceiveNamesItsCauseAndTakesNoMessage(Communicator world) {
        world.send(ONE, 0, TAG);
        assertFails(ErrorClass.RANK, () -> world.receive(new int[1], 1, TAG), "receive from rank 1");
        assertFails(ErrorClass.TAG, () -> world.probe(0, -9), "tag -9");
        assertFails(
                ErrorClass.BUFFER, () -> world.receive(IntBuffer.allocate(1).asReadOnlyBuffer(), 0, TAG), "read-only");
        assertFails(ErrorClass.TYPE, () -> world.receiveDoubles(0, TAG), "doubles", "1 int");
        assertThat(world.receiveInts(0, TAG)).containsExactly(1);
    }

    @MpiTest
    void aTruncatedReceiveWritesOnlyItsBufferAndTheNextMessageIsWhole(Communicator world) {
        for (int size : new int[] {3, 50_000, 500_000}) {
            byte[] memory = new byte[size];
            Request send = world.sendAsync(Data.bytes(1, size), next(world), TAG);
            assertFails(
                    ErrorClass.TRUNCATED,
                    () -> world.receive(Buf.of(memory, 0, size - 1), previous(world), TAG),
                    size + " bytes",
                    "holds " + (size - 1));
            send.await();
            Data.assertSame(size, memory, Arrays.copyOf(Arrays.copyOf(Data.bytes(1, size), size - 1), size));
        }
    }

    @MpiTest
    void doublesAreNotReceivedAsInts(Communicator world) {
        world.send(new double[] {1}, next(world), TAG);
        assertFails(ErrorClass.TYPE, () -> world.receive(new int[2], previous(world), TAG), "1 double", "2 ints");
    }

    @MpiTest
    void aClosedCommunicatorRefusesCalls(Communicator world) {
        Communicator closed = world.duplicate();
        closed.close();
        closed.close();
        assertFails(ErrorClass.COMMUNICATOR, () -> closed.send(ONE, 0, TAG), "send", "closed");
        assertFails(ErrorClass.COMMUNICATOR, closed::barrier, "barrier", "closed");
        assertFails(ErrorClass.COMMUNICATOR, closed::duplicate, "closed");
    }

    @MpiTest
    void anArenaClosedUnderARequestIsAnErrorOnBothSides(Communicator world) {
        if (world.rank() == 0) {
            Request send;
            try (Arena arena = Arena.ofShared()) {
                send = world.sendAsync(arena.allocate(1 << 20), 1, TAG);
            }
            world.send(Buf.EMPTY, 1, 0);
            assertFails(ErrorClass.BUFFER, send::await, "buffer was lost");
        } else {
            world.receive(Buf.EMPTY, 0, 0);
            assertFails(
                    ErrorClass.PEER_FAILED,
                    () -> world.receive(new byte[1 << 20], 0, TAG),
                    "rank 0 failed in the middle");
        }
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
    }

    @MpiTest
    void aBadCollectiveLeavesTheCommunicatorUsable(Communicator world) {
        Buf three = Buf.of(new int[3]);
        assertFails(ErrorClass.ROOT, () -> world.broadcast(three, 2), "broadcast with root 2");
        assertFails(ErrorClass.OPERATION, () -> world.allReduce(new double[1], Op.BIT_OR), "BIT_OR", "doubles");
        assertFails(ErrorClass.OPERATION, () -> world.allReduce(1, Op.ofLongs(Long::sum)), "ints");
        assertFails(ErrorClass.COUNT, () -> world.allReduce(three, Buf.of(new int[2]), Op.SUM), "3 ints", "holds 2");
        assertFails(ErrorClass.TYPE, () -> world.allReduce(three, Buf.of(new long[3]), Op.SUM), "ints into longs");
        assertFails(ErrorClass.COUNT, () -> world.allGather(three, Buf.of(new int[5])), "6 ints", "holds 5");
        assertFails(ErrorClass.COUNT, () -> world.allToAll(three), "3 ints equally among 2");
        assertFails(ErrorClass.ARGUMENT, () -> world.allGather(three, Blocks.of(1, 1, 1)), "2 ranks with 3 blocks");
        assertFails(ErrorClass.COUNT, () -> world.allGather(three, Blocks.of(2, Long.MAX_VALUE - 2)), "holds 3");
        assertFails(ErrorClass.COUNT, () -> Blocks.of(1, -1), "rank 1 has count -1");
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
    }

    @MpiTest
    void ranksInDifferentReductionsFindOut(Communicator world) {
        try (Communicator copy = world.duplicate()) {
            copy.barrier();
            assertFails(
                    ErrorClass.MISMATCH,
                    () -> copy.allReduce(1, world.rank() == 0 ? Op.SUM : Op.MAX),
                    "allReduce",
                    "another size, type or reduction");
            assertFails(ErrorClass.COMMUNICATOR, copy::barrier, "failed half way");
        }
    }
}
