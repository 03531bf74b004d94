package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Comparison;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.Command;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pause of a target is waited for, and its death ends every wait under windows, files and OpenSHMEM. */
@Tag("extended")
class OneSidedFaultsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "pause, tcp",
        "pause, ud",
        "window, shm",
        "window, tcp",
        "lock, shm",
        "lock, tcp",
        "shmem, shm",
        "shmem, tcp",
        "file, shm"
    })
    void aWaitEndsWithTheValueOrWithAnError(String scene, String transport) {
        assertThat(Command.job(2, OneSidedFaultsTest.class, scene)
                        .with("UCX_TLS", transport)
                        .with("WEFT_FT", scene.equals("pause") ? "none" : "ulfm")
                        .with("WEFT_PEER_TIMEOUT", "3s")
                        .in(folder)
                        .run()
                        .succeeded())
                .isEqualTo("checked\n");
    }

    public static void main(String[] arguments) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            switch (arguments[0]) {
                case "pause" -> pause(world);
                case "window" -> accessDeadTarget(world);
                case "lock" -> awaitLockOfDeadHolder(world);
                case "shmem" -> awaitDeadPe(world);
                default -> writeWithDeadRank(world);
            }
            if (world.rank() == 0) {
                System.out.println("checked");
            }
        }
    }

    private static void pause(Communicator world) throws Exception {
        try (Shmem shmem = Shmem.init(world);
                Window window = Window.create(world, Buf.of(new long[] {7}))) {
            SymmetricLongs pids = shmem.allocateLongs(1);
            pids.set(0, ProcessHandle.current().pid());
            shmem.barrier();
            if (world.rank() == 0) {
                long other = pids.get(0, 1);
                window.lock(1, LockMode.SHARED);
                new ProcessBuilder("kill", "-STOP", Long.toString(other))
                        .start()
                        .waitFor();
                Process resumer = new ProcessBuilder("sh", "-c", "sleep 5; kill -CONT " + other).start();
                long[] value = new long[1];
                window.get(Buf.of(value), Target.at(1, 0));
                assertThat(pids.get(0, 1)).isEqualTo(other);
                window.unlock(1);
                assertThat(value).containsExactly(7);
                resumer.waitFor();
            }
            shmem.barrier();
        }
    }

    private static void crashRankOne(Communicator world) {
        if (world.rank() == 1) {
            world.receive(Buf.EMPTY, 0, 0);
            world.mpi().crash();
        }
        world.send(Buf.EMPTY, 1, 0);
    }

    private static void accessDeadTarget(Communicator world) {
        Window window = Window.create(world, Buf.of(new long[1]));
        window.lock(1, LockMode.SHARED);
        crashRankOne(world);
        assertFails(
                ErrorClass.PEER_FAILED,
                () -> {
                    while (true) {
                        long _ = window.getAndUpdate(Target.at(1, 0), Op.SUM, 1);
                    }
                },
                "rank 1 has died");
    }

    private static void awaitLockOfDeadHolder(Communicator world) {
        Window window = Window.allocate(world, Long.BYTES, Long.BYTES);
        if (world.rank() == 1) {
            window.lock(0, LockMode.EXCLUSIVE);
        }
        world.barrier();
        crashRankOne(world);
        assertFails(ErrorClass.PEER_FAILED, () -> window.lock(0, LockMode.SHARED), "rank 1 has died");
    }

    private static void awaitDeadPe(Communicator world) {
        Shmem shmem = Shmem.init(world);
        SymmetricLongs flag = shmem.allocateLongs(1);
        crashRankOne(world);
        assertFails(ErrorClass.PEER_FAILED, () -> flag.await(0, Comparison.EQUAL, 1), "rank 1 has died");
        assertFails(ErrorClass.PEER_FAILED, () -> flag.test(0, Comparison.EQUAL, 1), "rank 1 has died");
        assertFails(ErrorClass.PEER_FAILED, shmem::barrier, "rank 1 has died");
    }

    private static void writeWithDeadRank(Communicator world) {
        ParallelFile file = ParallelFile.open(world, Path.of("data"), FileMode.WRITE, FileMode.CREATE);
        crashRankOne(world);
        assertFails(
                ErrorClass.PEER_FAILED,
                () -> file.writeAll(Buf.of(new int[1]), io.weft.mpi.io.Place.OWN),
                "rank 1 has died");
    }
}
