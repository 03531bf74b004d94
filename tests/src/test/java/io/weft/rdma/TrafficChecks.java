package io.weft.rdma;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.library.Workers;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Message;
import io.weft.messaging.Operation;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import io.weft.testing.Data;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The device's counters show which way the data has gone. */
class TrafficChecks extends Guest {
    /** Far fewer than the 64 that a mebibyte takes as messages. Keepalives are among them. */
    private static final long FEW_MESSAGES = 40;

    private static void assertDirect(long bytes, Runnable transfer) {
        Counters counted = Counters.during(transfer);
        assertThat(counted.packets()).isGreaterThanOrEqualTo(bytes / Counters.MTU);
        assertThat(counted.messages()).isLessThan(FEW_MESSAGES * Math.ceilDiv(bytes, MIB));
    }

    /** The first long message has the pair for reading made. */
    private Endpoint connectForReading() {
        Endpoint endpoint = connect("tls", "rc");
        MemorySegment data = filled(Arena.global(), 1, MIB / 4);
        MemorySegment buffer = Arena.global().allocate(MIB / 4);
        eventually(() -> Counters.during(() -> pass(endpoint, data, buffer)).messages() < 16);
        return endpoint;
    }

    @ParameterizedTest
    @CsvSource({"rc, 16384", "ud_verbs, 1024"})
    void aHeapArrayGoesAsMessagesOfTheDevice(String transport, int messageBytes) {
        Endpoint endpoint = connect("tls", transport, "ud_faults_percent", "2");
        Counters counted = Counters.during(
                () -> pass(endpoint, MemorySegment.ofArray(Data.bytes(1, MIB)), MemorySegment.ofArray(new byte[MIB])));
        assertThat(counted.packets()).isGreaterThan(MIB / Counters.MTU);
        assertThat(counted.messages()).isGreaterThan(MIB / messageBytes);
    }

    @Test
    void offHeapMemoryIsReadWithNoCopyEvenBeyondTheLargestMessage() {
        Endpoint endpoint = connectForReading();
        int bytes = 8 * MIB + 1001;
        try (Arena arena = Arena.ofShared()) {
            assertDirect(bytes, () -> pass(endpoint, filled(arena, 2, bytes).asReadOnly(), arena.allocate(bytes)));
        }
    }

    @Test
    void aRegistrationIsKeptWhileItsMemoryLivesAndNoLonger() {
        Endpoint endpoint = connectForReading();
        MemorySegment data = filled(Arena.global(), 2, MIB / 4);
        Set<String> before = regionsOfSize(MIB / 4);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment buffer = arena.allocate(MIB / 4);
            pass(endpoint, data, buffer);
            Set<String> kept = regionsOfSize(MIB / 4);
            assertThat(kept).hasSize(before.size() + 1);
            pass(endpoint, data, buffer.fill((byte) 0));
            assertThat(regionsOfSize(MIB / 4)).isEqualTo(kept);
        }
        pass(endpoint, data, MemorySegment.ofBuffer(ByteBuffer.allocateDirect(MIB / 4)));
        assertThat(regionsOfSize(MIB / 4)).hasSizeLessThanOrEqualTo(before.size() + 1);
        // A worker refers to its latest buffer.
        pass(endpoint, MemorySegment.NULL, MemorySegment.NULL);
        eventually(() -> {
            System.gc();
            return regionsOfSize(MIB / 4).equals(before);
        });
    }

    private static Set<String> regionsOfSize(long bytes) {
        return Command.of("/usr/bin/rdma", "resource", "show", "mr", "mrlen", Long.toString(bytes))
                .run()
                .succeeded()
                .lines()
                .collect(Collectors.toSet());
    }

    /** Each mapping gets the address of the one before, with other pages. */
    @Test
    void memoryAtTheAddressOfAClosedArenaIsRegisteredAnew(@TempDir Path folder) throws IOException {
        Endpoint endpoint = connectForReading();
        List<Long> addresses = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            MemorySegment data = filled(Arena.global(), round, MIB / 4);
            try (FileChannel file = FileChannel.open(
                            Files.createTempFile(folder, "", ""), StandardOpenOption.READ, StandardOpenOption.WRITE);
                    Arena arena = Arena.ofShared()) {
                MemorySegment buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, MIB / 4, arena);
                pass(endpoint, data, buffer);
                addresses.add(buffer.address());
            }
        }
        assertThat(Set.copyOf(addresses)).hasSizeLessThan(addresses.size());
    }

    @Test
    void putGetAndAtomicsNeedNoWorkOfTheOwner() {
        String[] settings = {"tls", "rc", "atomic_mode", "device"};
        Worker origin = workers.make(settings);
        Worker owner = workers.make(Threading.SINGLE, settings);
        RegisteredMemory memory = owner.register(MemorySegment.ofBuffer(ByteBuffer.allocateDirect(MIB)));
        RemoteMemory remote = Workers.connectWithKey(origin, owner).toServer().remoteMemory(memory.key());
        Workers.pollUntil(remote.get(Buf.of(new byte[1]), 0)::isDone, owner);

        byte[] got = new byte[MIB];
        assertDirect(MIB, () -> remote.put(Buf.of(Data.bytes(1, MIB)), 0).await());
        assertDirect(MIB, () -> remote.get(Buf.of(got), 0).await());
        Data.assertSame("the get", got, Data.bytes(1, MIB));
        remote.put(Buf.of(new long[] {40}), 8).await();
        assertThat(remote.getAndUpdateLong(8, AtomicOp.ADD, 2).await()).isEqualTo(40);
        assertThat(remote.compareAndSwapLong(8, 42, -1).await()).isEqualTo(42);
        assertThat(memory.segment().get(ValueLayout.JAVA_LONG, 8)).isEqualTo(-1);
    }

    /** Soft-RoCE's atomics are not safe beside a processor's. A served atomic takes two messages, and the device's two packets. */
    @ParameterizedTest
    @CsvSource({"guess, rc, 200, 0", "device, rc, 0, 200", "device, shm, 0, 200"})
    void aWordsAtomicsAreAllTheProcessorsOrAllTheDevices(String mode, String transport, long messages, long packets) {
        server = workers.make("tls", "rc,sm", "atomic_mode", mode);
        RegisteredMemory counter = server.allocate(8);
        RemoteMemory remote =
                workers.make("tls", transport).connect(server.address()).remoteMemory(counter.key());
        remote.getAndUpdateLong(0, AtomicOp.XOR, 1).await();
        Counters counted = Counters.during(() -> IntStream.range(0, 100)
                .forEach(_ -> remote.getAndUpdateLong(0, AtomicOp.ADD, 1).await()));
        assertThat(counted.messages()).isBetween(messages, messages + 99);
        assertThat(counted.packets()).isGreaterThanOrEqualTo(packets);
        assertThat(counter.segment().get(ValueLayout.JAVA_LONG, 0)).isEqualTo(101);
    }

    @Test
    void anAccessThatTheDeviceRefusesCostsNeitherTheEndpointNorTheAccessesBehindIt() {
        Endpoint endpoint = connect("tls", "rc", "atomic_mode", "device");
        RegisteredMemory revoked = server.allocate(8);
        RegisteredMemory lasting = server.allocate(MIB);
        RemoteMemory gone = endpoint.remoteMemory(revoked.key());
        RemoteMemory there = endpoint.remoteMemory(lasting.key());
        gone.getAndUpdateLong(0, AtomicOp.ADD, 1).await();
        there.getAndUpdateLong(0, AtomicOp.ADD, 1).await();
        revoked.close();

        Operation<Void> refused = gone.put(Buf.of(new long[1]), 0);
        IntStream.range(0, 100).forEach(_ -> there.getAndUpdateLong(0, AtomicOp.ADD, 1));
        assertFails(ErrorClass.KEY, refused::await, "revoked");
        assertFails(ErrorClass.KEY, endpoint.flush()::await, "revoked");
        assertThat(lasting.segment().get(ValueLayout.JAVA_LONG, 0)).isEqualTo(101);
        assertDirect(MIB, () -> there.put(Buf.of(new byte[MIB]), 0).await());
    }

    @Test
    void revokingStopsAGetThatTheDevicesAreHalfWayThrough() {
        Worker origin = workers.make(Threading.SINGLE, "tls", "rc");
        Worker owner = workers.make("tls", "rc");
        RegisteredMemory memory =
                owner.register(Arena.ofAuto().allocate(4 * MIB).fill((byte) 1));
        RemoteMemory remote = Workers.connectWithKey(origin, owner).toServer().remoteMemory(memory.key());
        remote.get(Buf.of(new byte[1]), 0).await();
        byte[] got = new byte[4 * MIB];
        long before = Counters.now().packets();
        Operation<Void> get = remote.get(Buf.of(got), 0);
        eventually(() -> Counters.now().packets() - before > MIB / 2 / Counters.MTU);
        memory.close();
        memory.segment().fill((byte) 2);
        assertFails(ErrorClass.BUFFER, get::await, "revoked");
        assertThat(IntStream.range(0, got.length).map(i -> got[i]).max()).hasValue(1);
    }

    /** A device's key has only 32 bits, so the owner's worker serves such a peer, in at least 64 messages for a mebibyte. */
    @Test
    void aPeerThatHasProvedNoKeyGetsNoAccessThroughTheDevice() {
        Worker origin = workers.make("tls", "rc");
        Worker owner = workers.make("tls", "rc");
        RegisteredMemory memory = owner.register(MemorySegment.ofBuffer(ByteBuffer.allocateDirect(MIB)));
        RemoteMemory remote = Workers.connect(origin, owner).toServer().remoteMemory(memory.key());
        Buf data = Buf.of(Data.bytes(1, MIB));
        for (int round = 0; round < 4; round++) {
            assertThat(Counters.during(() -> remote.put(data, 0).await()).messages())
                    .isGreaterThanOrEqualTo(64);
        }
        Data.assertSame("the put", memory.segment().toArray(ValueLayout.JAVA_BYTE), Data.bytes(1, MIB));
    }

    @Test
    void memoryThatTheProgramCanFreeIsNeverLeftToTheDevice() {
        Endpoint endpoint = connect("tls", "rc");
        RemoteMemory remote;
        try (Arena arena = Arena.ofShared()) {
            remote = endpoint.remoteMemory(server.register(arena.allocate(8)).key());
            remote.put(Buf.of(new long[1]), 0).await();
        }
        assertFails(ErrorClass.KEY, remote.put(Buf.of(new long[1]), 0)::await, "revoked");
    }

    /** Seventeen peers' puts hold all 1,024 buffers, which only the origin's own thread gives back. */
    @Test
    void aSendAndALongReceiveGetThroughWhileAccessesHoldEveryBuffer() {
        Worker origin = workers.make(Threading.SINGLE, "tls", "rc");
        Worker owner = workers.make("tls", "rc");
        byte[] key = owner.allocate(8).key();
        Workers.Pair pair = Workers.connectWithKey(origin, owner);
        MemorySegment data = filled(Arena.ofAuto(), 1, MIB / 4);
        MemorySegment buffer = Arena.ofAuto().allocate(MIB / 4);
        pair.toClient().send(Buf.of(data), 1);
        origin.receive(Buf.of(buffer), 1).await();
        List<RemoteMemory> remotes = Stream.generate(
                        () -> Workers.connectWithKey(origin, owner).toServer().remoteMemory(key))
                .limit(17)
                .toList();
        remotes.forEach(remote -> remote.put(Buf.of(new long[1]), 0).await());
        pair.toClient().send(Buf.of(data), 2);
        Message announced = origin.claim(2, Worker.EXACT_MASK).await();

        List<Operation<Void>> puts = remotes.stream()
                .flatMap(remote -> Stream.generate(() -> remote.put(Buf.of(new long[1]), 0))
                        .limit(64))
                .toList();
        pair.toServer().send(Buf.EMPTY, 3);
        announced.receive(Buf.of(buffer.fill((byte) 0))).await();
        puts.forEach(Operation::await);
        owner.receive(Buf.EMPTY, 3).await();
        assertThat(buffer.mismatch(data)).isEqualTo(-1);
    }

    /** Each sends more than it has credits for, and the last two have fewer credits than the others. */
    @Test
    void sendersWaitForAReceiverThatComputesAndNoneFindsItWithoutABuffer() {
        long overruns = Counters.overruns();
        Worker receiver = workers.make(Threading.SINGLE, "tls", "rc");
        Worker sender = workers.make("tls", "rc");
        List<Endpoint> endpoints = Stream.generate(
                        () -> Workers.connectWithKey(sender, receiver).toServer())
                .limit(18)
                .toList();
        for (int tag = 0; tag < endpoints.size(); tag++) {
            for (int number = 0; number < 40; number++) {
                endpoints.get(tag).send(Buf.of(new int[] {number}), tag).await();
            }
        }
        sender.close();
        int[] got = new int[1];
        for (int tag = 0; tag < endpoints.size(); tag++) {
            for (int number = 0; number < 40; number++) {
                receiver.receive(Buf.of(got), tag).await();
                assertThat(got).containsExactly(number);
            }
        }
        assertThat(Counters.overruns()).isEqualTo(overruns);
    }
}
