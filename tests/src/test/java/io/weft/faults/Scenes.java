package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Status;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Programs that go wrong, or seem to. Most run as processes and as threads. */
public final class Scenes {
    static final String MARKUP = "</script><img src=x onerror=\"document.title='taken'\"> & é";
    private static final long LONGER_THAN_DETECTION_MILLIS = 2500;

    private Scenes() {}

    public static void main(String[] arguments) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Scenes.class.getDeclaredMethod(arguments[0], Communicator.class).invoke(null, mpi.world());
        }
    }

    static void receiveBeforeSend(Communicator world) {
        world.receive(new int[1], (world.rank() + 1) % world.size(), 7);
        world.send(new int[1], Math.floorMod(world.rank() - 1, world.size()), 7);
    }

    static void deadlockBesideATimer(Communicator world) {
        Thread.ofPlatform().daemon().start(() -> LockSupport.parkNanos(TimeUnit.MINUTES.toNanos(5)));
        receiveBeforeSend(world);
    }

    static void deadlockAfterAChildProcess(Communicator world) throws IOException, InterruptedException {
        new ProcessBuilder("true").start().waitFor();
        receiveBeforeSend(world);
    }

    static void sendBeforeReceive(Communicator world) {
        world.send(new int[1], 1 - world.rank(), 3);
        world.receive(new int[1], 1 - world.rank(), 3);
    }

    static void leaveThingsUndone(Communicator world) {
        if (world.rank() == 0) {
            world.send(new int[3], 1, 5);
            var _ = world.receiveAsync(new int[1], 1, 6);
        } else {
            var _ = world.sendAsync(new int[1], 0, 8);
        }
        Communicator other = world.duplicate();
        other.setName("other");
        world.barrier();
        if (world.rank() == 0) {
            world.receive(new int[1], 1, 8);
        } else {
            other.gather(Buf.of(new int[1]), Buf.EMPTY, 0);
        }
    }

    static void closeWithoutReceiving(Communicator world) {
        try (Communicator phase = world.duplicate()) {
            phase.setName("phase");
            if (world.rank() == 0) {
                phase.send(new int[3], 1, 5);
            }
            world.sendReceive(Buf.EMPTY, 1 - world.rank(), 0, Buf.EMPTY, 1 - world.rank(), 0);
        }
    }

    static void sleepBeforeBarrier(Communicator world) throws InterruptedException {
        if (world.rank() == 0) {
            Thread.sleep(LONGER_THAN_DETECTION_MILLIS);
        }
        world.barrier();
    }

    static void sendFromLateThread(Communicator world) {
        if (world.rank() == 0) {
            Thread.ofVirtual().start(() -> {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LONGER_THAN_DETECTION_MILLIS));
                world.send(new int[1], 1, 0);
            });
        }
        world.receive(new int[1], 1 - world.rank(), 0);
        if (world.rank() == 1) {
            world.send(new int[1], 0, 0);
        }
    }

    static void sendOnceFileAppears(Communicator world) throws IOException {
        Path folder = Path.of("").toAbsolutePath();
        WatchService watcher = folder.getFileSystem().newWatchService();
        folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
        System.out.println("ready");
        FutureTask<Status> helper = new FutureTask<>(() -> {
            watcher.take();
            world.send(new int[1], 0, 0);
            return null;
        });
        Thread.ofPlatform().start(helper);
        world.receive(new int[1], 0, 0);
    }

    static void waitOnTwoThreads(Communicator world) throws InterruptedException {
        List<Thread> threads = IntStream.range(0, 2)
                .mapToObj(tag -> Thread.ofPlatform().start(() -> world.receive(new int[1], 1 - world.rank(), tag)))
                .toList();
        threads.getFirst().join();
    }

    /** Rank 0 reads until a file appears, as another program would read its input. */
    static void awaitFile(Communicator world) throws InterruptedException {
        world.barrier();
        if (world.rank() == 0) {
            System.out.println("ready");
            while (!Files.exists(Path.of("go"))) {
                Thread.sleep(20);
            }
        }
        world.barrier();
    }

    /** The last rank tells its process id and waits to be killed. The others say when they learn of it. */
    static void outliveLastRank(Communicator world) throws InterruptedException {
        int last = world.size() - 1;
        world.barrier();
        if (world.rank() == last) {
            System.out.println(ProcessHandle.current().pid());
            Thread.sleep(Duration.ofMinutes(2));
        }
        assertFails(
                ErrorClass.PEER_FAILED,
                world.rank() == 0 ? () -> world.receive(new int[1], Mpi.ANY_SOURCE, 0) : world::barrier,
                "rank " + last + " has died");
        System.out.println(System.currentTimeMillis());
        assertThat(world.shrink().allReduce(1, Op.SUM)).isEqualTo(last);
    }

    static void exchangeLargeMessages(Communicator world) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment sent = arena.allocate(1 << 20).fill((byte) (world.rank() + 1));
            MemorySegment received = arena.allocate(sent.byteSize());
            for (int step = 1; step < world.size(); step++) {
                int source = Math.floorMod(world.rank() - step, world.size());
                world.sendReceive(Buf.of(sent), (world.rank() + step) % world.size(), 0, Buf.of(received), source, 0);
                assertThat(received.mismatch(arena.allocate(sent.byteSize()).fill((byte) (source + 1))))
                        .isEqualTo(-1);
            }
        }
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
    }

    /** A process that cannot be dumped cannot be read by one that lacks CAP_SYS_PTRACE. */
    @SuppressWarnings("restricted")
    static void exchangeUnreadable(Communicator world) throws Throwable {
        world.allGatherObjects("every link is made while the memory can still be opened");
        world.allToAll(Buf.of(new int[world.size()]), Buf.of(new int[world.size()]));
        world.barrier();
        int setDumpable = 4;
        Linker linker = Linker.nativeLinker();
        assertThat(linker.downcallHandle(
                                linker.defaultLookup().findOrThrow("prctl"),
                                FunctionDescriptor.of(
                                        ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG),
                                Linker.Option.firstVariadicArg(1))
                        .invoke(setDumpable, 0L))
                .isEqualTo(0);
        world.barrier();
        exchangeLargeMessages(world);
    }

    static void flood(Communicator world) throws IOException, InterruptedException {
        int messages = 3_000_000;
        long[] message = new long[128];
        if (world.rank() == 0) {
            for (message[0] = 0; message[0] < messages; message[0]++) {
                world.send(message, 1, 1);
            }
        } else {
            for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(3); System.nanoTime() < end; ) {
                assertThat(world.tryProbe(0, 2).isEmpty()).isTrue();
            }
            for (long expected = 0; expected < messages; expected++) {
                world.receive(message, 0, 1);
                if (message[0] != expected) {
                    throw new AssertionError(message[0] + " in place of " + expected);
                }
            }
        }
        Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println(line.replaceAll("\\D", "")));
    }

    static void exchangeAroundPause(Communicator world) throws InterruptedException {
        awaitFile(world);
        exchangeLargeMessages(world);
    }

    static void passRoundRing(Communicator world) throws InterruptedException {
        world.setName(MARKUP);
        world.barrier();
        for (int round = 0; round < 5; round++) {
            Thread.sleep(world.rank() == 0 ? 200 : 0);
            world.sendReceive(
                    Buf.of(new byte[1000]),
                    (world.rank() + 1) % world.size(),
                    9,
                    Buf.of(new byte[1000]),
                    Mpi.ANY_SOURCE,
                    9);
        }
    }

    /** It makes 500,000 calls, 250,000 sends and as many receives. */
    static void pingPong(Communicator world) {
        long[] ball = new long[1];
        for (int hit = 0; hit < 250_000; hit++) {
            if (hit % 2 == world.rank()) {
                world.send(ball, 1 - world.rank(), 0);
            } else {
                world.receive(ball, 1 - world.rank(), 0);
            }
        }
    }
}
