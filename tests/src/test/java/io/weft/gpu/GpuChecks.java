package io.weft.gpu;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Cuda;
import io.weft.memory.Datatype;
import io.weft.memory.DeviceMemory;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Messaging;
import io.weft.messaging.Operation;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * Checks device memory in a job of processes, on a real device or on the stand-in. It needs no library but Weft, so that {@code
 * benchmarks/gpu} can take it to any machine. Rank 0 then goes on alone with ranks as threads, and with {@link KernelChecks}.
 */
public final class GpuChecks {
    /** In longs: around a frame, the eager limit and a block of the pipeline, and several such blocks. */
    private static final int[] COUNTS = {0, 1, 5, 2048, 2049, 16_384, 16_385, 65_536, 65_537, 200_001};

    private static final int LONG = 150_001;
    private static final long UNWRITTEN = -7;

    private final Communicator world;
    private final Cuda cuda;
    private final int rank;
    private final int size;
    private final int next;
    private final int previous;
    private final List<DeviceMemory> allocated = new ArrayList<>();

    private GpuChecks(Communicator world, Cuda cuda) {
        this.world = world;
        this.cuda = cuda;
        this.rank = world.rank();
        this.size = world.size();
        this.next = (rank + 1) % size;
        this.previous = (rank + size - 1) % size;
    }

    public static void main(String[] arguments) throws Exception {
        boolean first;
        try (Cuda cuda = Cuda.open()) {
            try (Mpi mpi = Mpi.init()) {
                GpuChecks checks = new GpuChecks(mpi.world(), cuda);
                first = checks.rank == 0;
                checks.runAll("processes");
                checks.run(checks::aHandleIsOpenedOnceAndNeverOutlivesItsMemory);
                checks.run(checks::longCollectivesStayOnTheDevices);
                checks.run(checks::separateBlocksStayOnTheDevices);
                checks.run(checks::aColumnOfAWindowTakesFewCopies);
            }
            if (first) {
                KernelChecks.runAll(cuda);
                Mpi.run(2, world -> new GpuChecks(world, cuda).runAll("threads"));
                for (String transport : List.of("tcp", "ud")) {
                    Mpi.run(2, Map.of("tls", transport), world -> new GpuChecks(world, cuda).runOverNetwork(transport));
                }
            }
        }
        Expect.thatNothingIsLeft();
    }

    private interface Check {
        void run() throws Exception;
    }

    private void run(Check check) throws Exception {
        check.run();
        world.barrier();
        allocated.forEach(DeviceMemory::close);
        allocated.clear();
    }

    private void runAll(String title) throws Exception {
        run(this::messagesPassBetweenDeviceAndHostMemory);
        run(this::eitherSideMayHaveGaps);
        run(this::messagesPassBetweenTwoDevices);
        run(this::aBufferedSendTakesACopy);
        run(this::reductionsTakeEitherMemoryOnEachRank);
        run(this::blocksMoveBetweenEitherMemory);
        run(this::aPersistentCollectiveRunsAgain);
        run(this::aWindowLiesInDeviceMemory);
        run(this::aFileIsWrittenAndRead);
        run(this::virtualThreadsSendAtOnce);
        run(this::memoryThatIsFreedUnderWayFailsItsTransfer);
        report(title);
    }

    private void runOverNetwork(String transport) throws Exception {
        run(this::messagesPassBetweenDeviceAndHostMemory);
        run(this::eitherSideMayHaveGaps);
        run(this::memoryThatIsFreedUnderWayFailsItsTransfer);
        if (rank == 0) {
            workersMoveDeviceMemory(transport);
        }
        run(() -> report(transport));
    }

    private void report(String title) {
        if (rank == 0) {
            System.out.println("passed: " + title);
        }
    }

    private static long[] values(int owner, int count) {
        return longs(count, i -> owner * 1_000_003L + i * 0x0101_0101_0101L);
    }

    private static long[] longs(int count, IntToLongFunction element) {
        return IntStream.range(0, count).mapToLong(element).toArray();
    }

    private static long[] unwritten(int count) {
        return longs(count, _ -> UNWRITTEN);
    }

    /** The buffer begins inside its allocation, which an IPC handle does not say. */
    private Buf onDevice(int device, long[] values) {
        DeviceMemory memory = cuda.allocate(device, (values.length + 3L) * Long.BYTES);
        allocated.add(memory);
        Buf buffer = Buf.of(memory).as(ElementType.LONG).slice(3, values.length);
        Packing.pack(Buf.of(values), buffer);
        return buffer;
    }

    private Buf onDevice(long[] values) {
        return onDevice(0, values);
    }

    private Buf in(boolean device, long[] values) {
        return device ? onDevice(values) : Buf.of(values);
    }

    private void messagesPassBetweenDeviceAndHostMemory() {
        for (int count : COUNTS) {
            Buf data = onDevice(values(rank, count));
            long[] expected = Arrays.copyOf(values(previous, count), count + 1);
            expected[count] = UNWRITTEN;
            for (int way = 0; way < 3; way++) {
                Buf buffer = in(way != 1, unwritten(count + 1));
                world.sendReceive(way == 2 ? Buf.of(values(rank, count)) : data, next, 0, buffer, previous, 0);
                Expect.contents(buffer, expected, count + " longs in way " + way);
            }
        }
    }

    private void eitherSideMayHaveGaps() {
        for (int count : new int[] {3, 70_001}) {
            Datatype column = Datatype.of(ElementType.LONG).vector(count, 1, 2);
            long[] theirs = values(previous, 2 * count);
            Buf data = onDevice(values(rank, 2 * count));
            Buf buffer = onDevice(unwritten(2 * count));
            world.sendReceive(data.slice(0, count), next, 0, buffer.as(column, 1), previous, 0);
            Expect.contents(
                    buffer,
                    longs(2 * count, i -> i % 2 == 0 ? theirs[i / 2] : UNWRITTEN),
                    "a column that was received");
            world.sendReceive(data.as(column, 1), next, 0, buffer.as(column, 1, Long.BYTES), previous, 0);
            Expect.contents(
                    buffer, longs(2 * count, i -> theirs[i % 2 == 0 ? i / 2 : i - 1]), "a column that was sent");
        }
    }

    private void messagesPassBetweenTwoDevices() {
        int device = rank % cuda.deviceCount();
        Buf buffer = onDevice(device, unwritten(LONG));
        world.sendReceive(onDevice(device, values(rank, LONG)), next, 0, buffer, previous, 0);
        Expect.contents(buffer, values(previous, LONG), "a message from another device");
    }

    private void aBufferedSendTakesACopy() {
        Buf buffer = onDevice(values(rank, LONG));
        world.send(buffer, next, 0, SendMode.BUFFERED);
        world.receive(buffer, previous, 0);
        Expect.contents(buffer, values(previous, LONG), "a buffered message");
    }

    private long[] reduced(int ranks, int count, LongBinaryOperator op) {
        long[] result = values(0, count);
        for (int owner = 1; owner < ranks; owner++) {
            long[] operand = values(owner, count);
            Arrays.setAll(result, i -> op.applyAsLong(result[i], operand[i]));
        }
        return result;
    }

    private void reductionsTakeEitherMemoryOnEachRank() {
        for (int count : new int[] {1, 3000, 66_000}) {
            for (boolean device : new boolean[] {true, rank == 1}) {
                Buf data = in(device, values(rank, count));
                Buf result = in(device, unwritten(count));
                long[] sums = reduced(size, count, Long::sum);
                world.reduce(data, result, Op.SUM, 1);
                Expect.contents(result, rank == 1 ? sums : unwritten(count), "reduce");
                world.allReduce(data, result, Op.ofLongs((left, _) -> left));
                Expect.contents(result, values(0, count), "a reduction of the program's");
                world.scan(data, result, Op.BIT_XOR);
                Expect.contents(result, reduced(rank + 1, count, (a, b) -> a ^ b), "scan");
                int block = count / size;
                world.reduceScatter(data.slice(0, (long) block * size), result, Op.SUM);
                Expect.contents(
                        result.slice(0, block),
                        Arrays.copyOfRange(sums, rank * block, (rank + 1) * block),
                        "reduceScatter");
                world.allReduce(data, Op.SUM);
                Expect.contents(data, sums, "allReduce");
            }
        }
    }

    private void blocksMoveBetweenEitherMemory() {
        for (int block : new int[] {66_000, 2, 5000}) {
            for (boolean device : new boolean[] {true, rank == 1, false}) {
                Buf data = in(device, values(rank, block * size));
                Buf all = in(device, unwritten(block * size));
                long[][] theirs = IntStream.range(0, size)
                        .mapToObj(owner -> values(owner, block * size))
                        .toArray(long[][]::new);
                world.allGather(data.slice(0, block), all);
                Expect.contents(all, longs(block * size, i -> theirs[i / block][i % block]), "allGather");
                world.allToAll(data, all);
                Expect.contents(all, longs(block * size, i -> theirs[i / block][rank * block + i % block]), "allToAll");
                world.scatter(data, all.slice(0, block), 1);
                world.gather(all.slice(0, block), data, 0);
                Expect.contents(data, theirs[rank == 0 ? 1 : rank], "scatter and gather");
                world.broadcast(data, 1);
                Expect.contents(data, theirs[1], "broadcast");
            }
        }
    }

    private void aPersistentCollectiveRunsAgain() {
        Buf data = onDevice(values(rank, 9000));
        PersistentRequest request = world.prepare(all -> all.allReduce(data, Op.SUM));
        for (long factor = 1; factor <= size; factor *= size) {
            request.start();
            request.await();
            long[] sums = reduced(size, 9000, Long::sum);
            long times = factor;
            Expect.contents(data, longs(9000, i -> sums[i] * times), "a persistent allReduce");
        }
        request.free();
    }

    /** The target's background thread serves it, which has no current context of its own. */
    private void aWindowLiesInDeviceMemory() {
        int count = 9000;
        Buf memory = onDevice(unwritten(count));
        Buf data = onDevice(values(rank, count));
        Buf fetched = onDevice(unwritten(count));
        long[] own = values(rank, count);
        try (Window window = Window.create(world, memory, Long.BYTES);
                Window onHost = Window.allocate(world, (long) count * Long.BYTES, Long.BYTES)) {
            for (Window each : List.of(window, onHost)) {
                each.lock(next, LockMode.EXCLUSIVE);
                each.put(data, Target.at(next, 0));
                each.flush(next);
                each.accumulate(data, Target.at(next, 0), Op.SUM);
                each.flush(next);
                Expect.that(each.compareAndSwap(Target.at(next, 1), 2 * own[1], 5) == 2 * own[1], "compareAndSwap");
                each.get(fetched, Target.at(next, 0));
                each.unlock(next);
                Expect.contents(fetched, longs(count, i -> i == 1 ? 5 : 2 * own[i]), "get");
            }
        }
        long[] theirs = values(previous, count);
        Expect.contents(memory, longs(count, i -> i == 1 ? 5 : 2 * theirs[i]), "a window");
    }

    private void aFileIsWrittenAndRead() {
        Buf buffer = onDevice(values(rank, LONG));
        try (ParallelFile file = ParallelFile.open(
                world,
                Path.of("device.data"),
                FileMode.CREATE,
                FileMode.READ,
                FileMode.WRITE,
                FileMode.DELETE_ON_CLOSE)) {
            file.writeAll(buffer, Place.at(rank * buffer.byteSize()));
            world.barrier();
            file.read(buffer, Place.at(next * buffer.byteSize()));
        }
        Expect.contents(buffer, values(next, LONG), "a file");
    }

    private void virtualThreadsSendAtOnce() throws Exception {
        List<Callable<Object>> exchanges = new ArrayList<>();
        for (int thread = 0; thread < 20; thread++) {
            int tag = thread;
            Buf data = onDevice(values(rank + tag, 20_000));
            Buf buffer = onDevice(unwritten(20_000));
            exchanges.add(Executors.callable(() -> {
                world.sendReceive(data, next, tag, buffer, previous, tag);
                Expect.contents(buffer, values(previous + tag, 20_000), "the message of a virtual thread");
                world.sendReceive(Buf.of(values(tag, 20_000)), next, tag, buffer, previous, tag);
                Expect.contents(buffer, values(tag, 20_000), "the host's message of a virtual thread");
            }));
        }
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Object> exchange : threads.invokeAll(exchanges)) {
                exchange.get();
            }
        }
    }

    private void memoryThatIsFreedUnderWayFailsItsTransfer() {
        for (boolean toDevice : new boolean[] {true, false}) {
            Buf buffer = in(toDevice, unwritten(LONG));
            Buf data = onDevice(values(rank, LONG));
            world.sendReceive(data, next, 0, buffer, previous, 0);
            Request send = world.sendAsync(data, next, 0);
            world.probe(previous, 0);
            allocated.getLast().close();
            // Other memory takes its address.
            Buf _ = onDevice(unwritten(LONG));
            world.barrier();
            Request receive = world.receiveAsync(buffer, previous, 0);
            Expect.failure(ErrorClass.BUFFER, "its device memory has been freed", send::await);
            Expect.failure(ErrorClass.PEER_FAILED, "in the middle of sending", receive::await);
        }
        Buf data = onDevice(values(rank, LONG));
        Request receive = world.receiveAsync(onDevice(unwritten(LONG)), previous, 1);
        allocated.getLast().close();
        world.barrier();
        world.send(data, next, 1);
        Expect.failure(ErrorClass.BUFFER, "its device memory has been freed", receive::await);
    }

    private void aHandleIsOpenedOnceAndNeverOutlivesItsMemory() {
        Buf buffer = onDevice(unwritten(LONG));
        for (int round = 0; round < 3; round++) {
            Buf data = onDevice(values(rank + round, LONG));
            Map<String, Long> before = Expect.counts();
            world.sendReceive(data, next, 0, buffer, previous, 0);
            world.sendReceive(data.slice(1, LONG - 1), next, 0, buffer.slice(1, LONG - 1), previous, 0);
            Expect.growth(
                    before, Map.of("opens", 1L, "host_bytes", 0L, "imported_bytes", (2L * LONG - 1) * Long.BYTES));
            Expect.contents(buffer, values(previous + round, LONG), "memory at an address that was used before");
            if (round > 0) {
                Expect.growth(before, Map.of("mappings", 0L));
            }
            world.barrier();
            // The second round's memory is not followed by other memory at its address.
            allocated.getLast().close();
            Buf _ = round == 1 ? onDevice(unwritten(LONG)) : Buf.EMPTY;
        }
        Map<String, Long> before = Expect.counts();
        world.sendReceive(buffer, next, 0, Buf.of(new long[LONG]), previous, 0);
        Expect.growth(before, Map.of("host_copies", 3L, "host_bytes", buffer.byteSize()));
    }

    private void longCollectivesStayOnTheDevices() {
        Buf data = onDevice(values(rank, LONG));
        Map<String, Long> before = Expect.counts();
        world.allReduce(data, Op.MAX);
        world.broadcast(data, 0);
        world.async(all -> all.allReduce(data, Op.MIN)).await();
        Expect.growth(before, Map.of("host_bytes", 0L));
        Expect.contents(data, values(size - 1, LONG), "collectives on the devices");
    }

    private void separateBlocksStayOnTheDevices() {
        int block = 20_000;
        List<Buf> data = IntStream.range(0, size)
                .mapToObj(to -> onDevice(values(10 * rank + to, block)))
                .toList();
        List<Buf> buffers = IntStream.range(0, size)
                .mapToObj(_ -> onDevice(unwritten(block)))
                .toList();
        Map<String, Long> before = Expect.counts();
        world.allToAll(data, buffers);
        Expect.growth(before, Map.of("host_bytes", 0L));
        for (int from = 0; from < size; from++) {
            Expect.contents(buffers.get(from), values(10 * from + rank, block), "a block of its own allocation");
        }
    }

    private void aColumnOfAWindowTakesFewCopies() {
        int count = 1000;
        Target column = Target.at(next, 1).as(Datatype.of(ElementType.LONG).vector(count, 1, 2), 1);
        Buf memory = onDevice(unwritten(2 * count));
        Buf data = onDevice(values(rank, count));
        Buf fetched = onDevice(unwritten(count));
        Map<String, Long> before = Expect.counts();
        try (Window window = Window.create(world, memory, Long.BYTES);
                Window onHost = Window.allocate(world, memory.byteSize(), Long.BYTES)) {
            for (Window each : List.of(window, onHost)) {
                each.lock(next, LockMode.EXCLUSIVE);
                each.put(data, column);
                each.flush(next);
                each.get(fetched, column);
                each.unlock(next);
                Expect.contents(fetched, values(rank, count), "a column of a window");
                Packing.pack(Buf.of(unwritten(count)), fetched);
            }
        }
        long copies = Expect.counts().getOrDefault("host_copies", 0L) - before.getOrDefault("host_copies", 0L);
        Expect.that(copies < 20, "columns have taken " + copies + " copies");
        long[] theirs = values(previous, count);
        Expect.contents(memory, longs(2 * count, i -> i % 2 == 0 ? UNWRITTEN : theirs[i / 2]), "a window's columns");
    }

    private void workersMoveDeviceMemory(String transport) {
        try (Messaging messaging = Messaging.init(Map.of("tls", transport))) {
            Worker server = messaging.newWorker();
            Endpoint endpoint = messaging.newWorker().connect(server.address());
            for (int count : new int[] {5, LONG}) {
                Buf buffer = onDevice(unwritten(count));
                Operation<?> receive = server.receive(buffer, 1);
                endpoint.send(onDevice(values(1, count)), 1).await();
                receive.await();
                Expect.contents(buffer, values(1, count), "a worker's message");
                MemorySegment exposed = Arena.ofAuto().allocate(buffer.byteSize());
                try (RegisteredMemory registered = server.register(exposed);
                        RemoteMemory remote = endpoint.remoteMemory(registered.key())) {
                    remote.put(onDevice(values(2, count)), 0).await();
                    remote.get(buffer, 0).await();
                }
                Expect.contents(buffer, values(2, count), "a worker's put and get");
            }
        }
    }
}
