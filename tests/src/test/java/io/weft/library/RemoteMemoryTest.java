package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Threading;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** No test calls the server's worker while an access is under way: its progress thread serves them. */
class RemoteMemoryTest extends Connected {
    private static final int BYTES = 1_000_016;

    private List<RegisteredMemory> allKinds() {
        return List.of(
                server.allocate(BYTES),
                server.register(Arena.ofAuto().allocate(BYTES, 8)),
                server.register(MemorySegment.ofArray(new long[BYTES / 8])));
    }

    @Test
    void putAndGetMoveExactlyTheirRange() {
        for (RegisteredMemory memory : allKinds()) {
            RemoteMemory remote = toServer.remoteMemory(memory.key());
            for (int size : SIZES) {
                memory.segment().fill((byte) 0);
                remote.put(Buf.of(Data.bytes(size, size)), 5).await();
                byte[] expected = new byte[BYTES];
                System.arraycopy(Data.bytes(size, size), 0, expected, 5, size);
                Data.assertSame(size, memory.segment().toArray(ValueLayout.JAVA_BYTE), expected);
                byte[] got = new byte[size];
                remote.get(Buf.of(got), 6).await();
                Data.assertSame(size, got, Arrays.copyOfRange(expected, 6, 6 + size));
            }
        }
    }

    @Test
    void allocatedMemoryNeedsNoWorkOfItsOwnerWhereItIsShared() {
        reconnect(Threading.SINGLE, Threading.SINGLE);
        RemoteMemory remote = toServer.remoteMemory(server.allocate(8).key());
        boolean shared = List.of("local", "shm").contains(transport);
        assertThat(remote.isDirect()).isEqualTo(shared);
        assertThat(List.of(remote.put(word(1), 0), remote.getAndUpdateLong(0, AtomicOp.ADD, 1), toServer.flush()))
                .allMatch(operation -> operation.isDone() == shared);
    }

    @Test
    void eachAtomicReturnsTheOldValueAndTouchesOnlyItsWord() {
        for (RegisteredMemory memory : allKinds()) {
            RemoteMemory remote = toServer.remoteMemory(memory.key());
            long high = 1L << 40;
            assertThat(List.of(
                            remote.getAndUpdateLong(8, AtomicOp.SWAP, high + 12).await(),
                            remote.getAndUpdateLong(8, AtomicOp.ADD, -2).await(),
                            remote.getAndUpdateLong(8, AtomicOp.AND, high + 6).await(),
                            remote.getAndUpdateLong(8, AtomicOp.OR, 7).await(),
                            remote.getAndUpdateLong(8, AtomicOp.XOR, high + 1).await(),
                            remote.compareAndSwapLong(8, 5, 1).await(),
                            remote.compareAndSwapLong(8, 6, -1).await()))
                    .containsExactly(0L, high + 12, high + 10, high + 2, high + 7, 6L, 6L);
            assertThat(List.of(
                            remote.getAndUpdateInt(16, AtomicOp.SWAP, -1).await(),
                            remote.getAndUpdateInt(16, AtomicOp.ADD, 11).await(),
                            remote.getAndUpdateInt(16, AtomicOp.AND, 6).await(),
                            remote.getAndUpdateInt(16, AtomicOp.OR, 7).await(),
                            remote.getAndUpdateInt(16, AtomicOp.XOR, 1).await(),
                            remote.compareAndSwapInt(16, 5, 1).await(),
                            remote.compareAndSwapInt(16, 6, -1).await()))
                    .containsExactly(0, -1, 10, 2, 7, 6, 6);
            assertThat(memory.segment().asSlice(0, 24).toArray(ValueLayout.JAVA_INT))
                    .containsExactly(0, 0, -1, -1, -1, 0);
        }
    }

    @Test
    void aCounterLosesNoUpdateBetweenPeersAndItsOwner() {
        RegisteredMemory counter = server.allocate(8);
        Endpoint second = workers.make("tls", transport).connect(server.address());
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Endpoint endpoint : List.of(toServer, second)) {
                threads.execute(() -> {
                    RemoteMemory remote = endpoint.remoteMemory(counter.key());
                    IntStream.range(0, 5000).forEach(_ -> remote.getAndUpdateLong(0, AtomicOp.ADD, 1));
                    endpoint.flush().await();
                });
            }
            IntStream.range(0, 5000)
                    .forEach(_ -> ValueLayout.JAVA_LONG.varHandle().getAndAdd(counter.segment(), 0L, 1L));
        }
        assertThat(counter.segment().get(ValueLayout.JAVA_LONG, 0)).isEqualTo(15_000);
    }

    @Test
    void aFenceKeepsALaterPutFromAnEarlierGetAndADirectPutBehindAServedOne() {
        reconnect(Threading.SINGLE, Threading.SINGLE);
        RegisteredMemory data = server.register(MemorySegment.ofArray(new byte[4_000_000]));
        RegisteredMemory flag = server.allocate(8);
        RemoteMemory remote = toServer.remoteMemory(data.key());
        byte[] got = Data.bytes(1, 4_000_000);
        remote.get(Buf.of(got), 0);
        toServer.fence();
        remote.put(word(-1), got.length - 8);
        toServer.fence();
        toServer.remoteMemory(flag.key()).put(word(1), 0);
        Workers.pollUntil(() -> flag.segment().get(ValueLayout.JAVA_LONG, 0) == 1, client, server);
        assertThat(data.segment().get(ValueLayout.JAVA_BYTE, got.length - 1)).isEqualTo((byte) -1);
        Data.assertSame("the get", got, new byte[got.length]);
    }

    @Test
    void aRangeBeyondTheMemoryIsThrownAndTouchesNothing() {
        RegisteredMemory memory = server.allocate(16);
        RemoteMemory remote = toServer.remoteMemory(memory.key());
        for (long offset : new long[] {-1, 9, Long.MAX_VALUE}) {
            assertFails(
                    ErrorClass.COUNT, () -> remote.put(word(-1), offset), "8 bytes at offset " + offset, "holds 16");
        }
        assertFails(ErrorClass.COUNT, () -> remote.getAndUpdateLong(16, AtomicOp.ADD, 1), "holds 16");
        assertFails(ErrorClass.ARGUMENT, () -> remote.getAndUpdateLong(4, AtomicOp.ADD, 1), "no multiple of 8");
        toServer.flush().await();
        assertThat(memory.segment().toArray(ValueLayout.JAVA_LONG)).containsOnly(0);
    }

    @Test
    void theOwnerChecksWhatAForgedKeyClaims() {
        byte[] array = new byte[100_000];
        ByteBuffer larger = ByteBuffer.wrap(
                        server.register(MemorySegment.ofArray(array).asSlice(0, 50_000))
                                .key())
                .putLong(24, 100_000);
        assertFails(
                ErrorClass.COUNT,
                toServer.remoteMemory(larger.array()).put(Buf.of(Data.bytes(1, 100_000)), 0)::await,
                "does not lie in");
        byte[] readOnly =
                server.register(MemorySegment.ofArray(array).asReadOnly()).key();
        assertFails(ErrorClass.KEY, () -> toServer.remoteMemory(readOnly).put(word(1), 0), "read-only");
        readOnly[32] = 1;
        assertFails(ErrorClass.KEY, toServer.remoteMemory(readOnly).put(word(1), 0)::await, "read-only");
        assertFails(
                ErrorClass.ARGUMENT,
                toServer.remoteMemory(larger.array()).getAndUpdateLong(0, AtomicOp.ADD, 1)::await,
                "not aligned");
        Data.assertSame("the memory", array, new byte[array.length]);
    }

    @Test
    void aRevokedKeyIsAnErrorOfTheAccessAndOfTheNextFlush() {
        for (RegisteredMemory memory : allKinds()) {
            RemoteMemory remote = toServer.remoteMemory(memory.key());
            remote.put(word(1), 0).await();
            memory.close();
            assertFails(ErrorClass.KEY, remote.put(word(2), 0)::await, "revoked");
            assertFails(ErrorClass.KEY, toServer.remoteMemory(memory.key()).get(word(0), 0)::await, "revoked");
            assertFails(ErrorClass.KEY, remote.getAndUpdateInt(0, AtomicOp.ADD, 1)::await, "revoked");
            assertFails(ErrorClass.KEY, toServer.flush()::await, "revoked");
            toServer.flush().await();
            assertThat(!memory.segment().scope().isAlive() || memory.segment().get(ValueLayout.JAVA_LONG, 0) == 1)
                    .isTrue();
        }
    }

    @Test
    void aKeyOfAnotherWorkerOrNoKeyAtAllTouchesNothing() {
        RegisteredMemory others = workers.make("tls", transport).allocate(8);
        assertFails(ErrorClass.KEY, toServer.remoteMemory(others.key()).put(word(1), 0)::await, "wrong");
        assertThat(others.segment().get(ValueLayout.JAVA_LONG, 0)).isZero();
        assertFails(ErrorClass.KEY, () -> toServer.remoteMemory(Arrays.copyOf(others.key(), 20)), "cut short");
        assertFails(ErrorClass.KEY, () -> toServer.remoteMemory(server.address()), "no key");
    }

    @Test
    void revokingStopsAGetThatIsHalfWay() {
        reconnect(Threading.SINGLE, Threading.SINGLE);
        RegisteredMemory memory =
                server.register(MemorySegment.ofArray(new byte[40_000_000]).fill((byte) 1));
        byte[] got = new byte[40_000_000];
        Operation<Void> get = toServer.remoteMemory(memory.key()).get(Buf.of(got), 0);
        while (got[0] == 0) {
            server.progress();
            client.progress();
        }
        memory.close();
        memory.segment().fill((byte) 2);
        Workers.pollUntil(get::isDone, client, server);
        assertFails(ErrorClass.BUFFER, get::await, "revoked");
        assertThat(IntStream.range(0, got.length).anyMatch(i -> got[i] == 2)).isFalse();
    }

    @Test
    void moreMemoryThanThereIsIsRefusedAtOnce() {
        assertFails(ErrorClass.BUFFER, () -> server.allocate(1L << 60), "annot reserve");
        assertThat(server.allocate(8).segment().byteSize()).isEqualTo(8);
    }

    @Test
    void aBufferThatRefusesItsDataIsTheErrorOfTheGetAndOfTheFlush() {
        Operation<Void> get = toServer.remoteMemory(server.allocate(8).key()).get(choosy(), 0);
        assertFails(ErrorClass.BUFFER, get::await, "while it was in use");
        assertFails(ErrorClass.BUFFER, toServer.flush()::await, "while it was in use");
    }
}
