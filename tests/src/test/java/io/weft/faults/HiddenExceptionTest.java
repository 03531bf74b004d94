package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.RankFailedException;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A close that waits for all ranks does not hold back an exception, although the others poll for ever. */
@Timeout(60)
class HiddenExceptionTest {
    private static final long LONGER_THAN_THE_PATIENCE_MILLIS = 1200;

    @TempDir
    Path folder;

    private static void throwOrPoll(Communicator world) {
        if (world.rank() == 1) {
            throw new IllegalStateException("the real cause");
        }
        while (world.tryProbe(1, 0).isEmpty()) {
            Thread.onSpinWait();
        }
    }

    private static void assertShown(Mpi.Program program) {
        assertThatThrownBy(() -> Mpi.run(3, program))
                .isInstanceOf(RankFailedException.class)
                .hasMessage("rank 1 failed: java.lang.IllegalStateException: the real cause");
    }

    @Test
    void anExceptionLeavesTheBlocksOfWindowsFilesAndOpenShmem() {
        assertShown(world -> {
            try (Shmem shmem = Shmem.init(world);
                    SymmetricLongs _ = shmem.allocateLongs(1);
                    ParallelFile _ = ParallelFile.open(
                            world, folder.resolve("data"), FileMode.WRITE, FileMode.CREATE, FileMode.DELETE_ON_CLOSE);
                    Window _ = Window.allocate(world, 8, 8)) {
                throwOrPoll(world);
            }
        });
    }

    @Test
    void anExceptionPassesAFinallyBlockThatClosesThroughAnotherMethod() {
        assertShown(world -> {
            Window window = Window.create(world, Buf.of(new long[1]));
            Runnable cleanUp = window::close;
            try {
                throwOrPoll(world);
            } finally {
                cleanUp.run();
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"bin/mpirun, getRank, iProbe", "bin/mpjrun, Rank, Iprobe"})
    void anExceptionPassesFinalize(String launcher, String rank, String probe) throws IOException {
        String program = Jobs.source(
                folder,
                "MPI.Init(args); try {",
                "if (MPI.COMM_WORLD." + rank + "() == 1) throw new IllegalStateException(\"the real cause\");",
                "while (MPI.COMM_WORLD." + probe + "(1, 0) == null) {}",
                "} finally { MPI.Finalize(); }");
        assertThat(Command.of(launcher, "-np", "2", program).run().failedWith(1))
                .contains("rank 1 threw java.lang.IllegalStateException: the real cause");
    }

    @Test
    void aRankThatCatchesItsExceptionStillServesTheWindow() {
        Mpi.run(3, world -> {
            try (Window window = Window.create(world, Buf.of(new long[] {40 + world.rank()}))) {
                if (world.rank() == 1) {
                    throw new IllegalStateException("caught below");
                }
                world.receive(Buf.EMPTY, 1, 0);
                long[] got = new long[1];
                window.lock(1, LockMode.SHARED);
                window.get(Buf.of(got), Target.at(1, 0));
                window.unlock(1);
                assertThat(got).containsExactly(41);
            } catch (IllegalStateException e) {
                world.send(Buf.EMPTY, 0, 0);
                world.send(Buf.EMPTY, 2, 0);
            }
        });
    }

    @Test
    void withNoExceptionOnItsWayACloseWaitsHoweverLongItTakes() {
        Mpi.run(2, world -> {
            long[] cell = new long[1];
            try {
                throw new IllegalStateException("handled");
            } catch (IllegalStateException e) {
                try (Window window = Window.create(world, Buf.of(cell))) {
                    if (world.rank() == 0) {
                        Thread.sleep(LONGER_THAN_THE_PATIENCE_MILLIS);
                        window.lock(1, LockMode.EXCLUSIVE);
                        window.put(Buf.of(new long[] {7}), Target.at(1, 0));
                        window.unlock(1);
                    }
                }
            }
            assertThat(cell).containsExactly(world.rank() == 1 ? 7 : 0);
        });
    }
}
