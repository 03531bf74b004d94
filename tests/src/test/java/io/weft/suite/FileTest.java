package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Status;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.io.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTest extends Suite {
    private interface Body {
        void run(ParallelFile file, Path path) throws Exception;
    }

    private static Path newPath(Communicator world) {
        return Path.of(
                System.getProperty("java.io.tmpdir"), world.broadcastObject("weft-test-" + UUID.randomUUID(), 0));
    }

    private static void withFile(Communicator world, Body body) throws Exception {
        Path path = newPath(world);
        ParallelFile file = ParallelFile.open(
                world, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE, FileMode.DELETE_ON_CLOSE);
        body.run(file, path);
        file.close();
        assertThat(path).doesNotExist();
    }

    /** Reads the file without Weft, once all the ranks have written and before any goes on. */
    private static int[] ints(Communicator world, Path path, ByteOrder order) throws IOException {
        world.barrier();
        IntBuffer stored =
                ByteBuffer.wrap(Files.readAllBytes(path)).order(order).asIntBuffer();
        world.barrier();
        return IntStream.range(0, stored.limit()).map(stored::get).toArray();
    }

    private static View everyNth(int first, int n) {
        return View.of(4L * first, Datatype.INT, Datatype.INT.resized(0, 4L * n));
    }

    @MpiTest(ranks = {1, 3})
    void interleavedViewsMakeOneArrayOverSeveralRounds(Communicator world) throws Exception {
        int count = 700_001;
        int[] own = IntStream.range(0, count)
                .map(i -> i * world.size() + world.rank())
                .toArray();
        withFile(world, (file, path) -> {
            file.setView(everyNth(world.rank(), world.size()));
            assertThat(file.writeAll(Buf.of(own), Place.OWN).count()).isEqualTo(count);
            assertThat(Arrays.mismatch(
                            ints(world, path, ByteOrder.nativeOrder()),
                            IntStream.range(0, count * world.size()).toArray()))
                    .isEqualTo(-1);
            int[] together = new int[count];
            int[] alone = new int[count];
            file.readAll(Buf.of(together), Place.at(0));
            file.read(Buf.of(alone), Place.at(0));
            assertThat(Arrays.mismatch(together, own)).isEqualTo(-1);
            assertThat(Arrays.mismatch(alone, own)).isEqualTo(-1);
        });
    }

    @MpiTest
    void truncatingEmptiesAFileBeforeAnyRankWrites(Communicator world) throws Exception {
        withFile(world, (old, path) -> {
            old.writeAll(Buf.of(new int[] {-1, -1}), Place.SHARED);
            assertFails(
                    ErrorClass.FILE_MODE,
                    () -> ParallelFile.open(world, path, FileMode.READ, FileMode.TRUNCATE),
                    "needs WRITE");
            Path missingOnOne = world.rank() == 1 ? path.resolveSibling(path.getFileName() + "-missing") : path;
            assertFails(
                    ErrorClass.NO_SUCH_FILE,
                    () -> ParallelFile.open(world, missingOnOne, FileMode.WRITE, FileMode.TRUNCATE),
                    "-missing");
            assertThat(ints(world, path, ByteOrder.nativeOrder())).containsExactly(-1, -1, -1, -1);
            try (ParallelFile file =
                    ParallelFile.open(world, path, FileMode.WRITE, FileMode.TRUNCATE, FileMode.APPEND)) {
                file.write(Buf.of(new int[] {7}), Place.SHARED);
            }
            assertThat(ints(world, path, ByteOrder.nativeOrder())).containsExactly(7, 7);
        });
    }

    @MpiTest
    void gapsInAViewKeepTheirBytes(Communicator world) throws Exception {
        withFile(world, (file, path) -> {
            file.writeAll(Buf.of(new int[] {-1, -1, -1, -1}), Place.SHARED);
            file.setView(everyNth(world.rank(), 3));
            file.writeAll(Buf.of(new int[] {10 + world.rank(), 20 + world.rank()}), Place.OWN);
            file.writeAsync(Buf.of(new int[] {30 + world.rank()}), Place.OWN).await();
            assertThat(ints(world, path, ByteOrder.nativeOrder())).containsExactly(10, 11, -1, 20, 21, -1, 30, 31);
            assertThat(file.position(Place.OWN)).isEqualTo(3);
            assertThat(file.seek(Place.OWN, Place.Origin.END, 0)).isEqualTo(3);
            assertThat(file.byteOffset(2)).isEqualTo(24 + 4L * world.rank());
        });
    }

    @MpiTest
    void aReadStopsAtTheEndOfTheFile(Communicator world) throws Exception {
        withFile(world, (file, _) -> {
            file.writeAll(Buf.of(world.rank() == 0 ? new int[] {1, 2, 3} : new int[0]), Place.at(0));
            file.setView(everyNth(world.rank(), 2));
            for (Function<Buf, Status> read : List.<Function<Buf, Status>>of(
                    buffer -> file.read(buffer, Place.at(0)),
                    buffer -> file.readAll(buffer, Place.at(0)),
                    buffer -> file.readAllAsync(buffer, Place.at(0)).await())) {
                int[] got = {-1, -1, -1};
                assertThat(read.apply(Buf.of(got)).count()).isEqualTo(2 - world.rank());
                assertThat(got).isEqualTo(world.rank() == 0 ? new int[] {1, 3, -1} : new int[] {2, -1, -1});
            }
        });
    }

    @MpiTest(ranks = 3)
    void theSharedPointerGivesEachAccessAPlaceOfItsOwn(Communicator world) throws Exception {
        withFile(world, (file, path) -> {
            file.setView(View.of(0, Datatype.INT, Datatype.INT));
            file.writeAllAsync(
                            Buf.of(IntStream.range(0, world.rank() + 1)
                                    .map(_ -> -world.rank())
                                    .toArray()),
                            Place.SHARED)
                    .await();
            for (int i = 0; i < 20; i++) {
                file.write(Buf.of(new int[] {3 * i + world.rank()}), Place.SHARED);
            }
            int[] stored = ints(world, path, ByteOrder.nativeOrder());
            assertThat(stored).startsWith(0, -1, -1, -2, -2, -2);
            assertThat(Arrays.copyOfRange(stored, 6, stored.length))
                    .containsExactlyInAnyOrder(IntStream.range(0, 60).toArray());
            assertThat(file.position(Place.SHARED)).isEqualTo(66);
            file.seek(Place.SHARED, Place.Origin.START, 2);
            int[] got = new int[1];
            file.readAll(Buf.of(got), Place.SHARED);
            assertThat(got).containsExactly(stored[2 + world.rank()]);
        });
    }

    @MpiTest
    void aPortableViewStoresBigEndian(Communicator world) throws Exception {
        withFile(world, (file, path) -> {
            file.setView(new View(0, Datatype.INT, Datatype.INT, true));
            file.writeAll(Buf.of(new int[] {world.rank() + 1}), Place.at(world.rank()));
            assertThat(ints(world, path, ByteOrder.BIG_ENDIAN)).containsExactly(1, 2);
            int[] got = {9, 9, 9};
            file.read(Buf.of(got), Place.OWN);
            assertThat(got).containsExactly(1, 2, 9);
        });
    }

    @MpiTest
    void atomicAccessesAreSeenWhole(Communicator world) throws Exception {
        withFile(world, (file, _) -> {
            file.resize(8 * 200);
            file.setView(everyNth(0, 2));
            file.setAtomic(true);
            int[] values = new int[200];
            for (int round = 1; round <= 30; round++) {
                Arrays.fill(values, 2 * round + world.rank());
                file.write(Buf.of(values), Place.at(0));
                file.read(Buf.of(values), Place.at(0));
                assertThat(values).containsOnly(values[0]);
            }
        });
    }

    @MpiTest(settings = "interruptible=off")
    void sizesChangeAndAppendingStartsAtTheEnd(Communicator world) throws Exception {
        withFile(world, (file, path) -> {
            file.writeAll(Buf.of(new int[] {5, 6}), Place.SHARED);
            file.resize(4);
            file.preallocate(8);
            Thread.currentThread().interrupt();
            file.sync();
            assertThat(Thread.interrupted()).isTrue();
            try (ParallelFile again = ParallelFile.open(world, path, FileMode.WRITE, FileMode.APPEND)) {
                assertThat(again.position(Place.OWN)).isEqualTo(8);
                again.writeAll(Buf.of(new int[] {7}), Place.SHARED);
            }
            assertThat(ints(world, path, ByteOrder.nativeOrder())).containsExactly(5, 0, 7, 7);
        });
    }

    @MpiTest
    void eachFaultHasItsClassOnEveryRank(Communicator world) throws Exception {
        Path missing = newPath(world);
        assertFails(
                ErrorClass.NO_SUCH_FILE, () -> ParallelFile.open(world, missing, FileMode.READ), missing.toString());
        assertFails(ErrorClass.NO_SUCH_FILE, () -> ParallelFile.delete(missing), "cannot delete");
        assertFails(
                ErrorClass.FILE_MODE,
                () -> ParallelFile.open(world, missing, FileMode.READ, FileMode.CREATE),
                "need WRITE");
        assertFails(
                ErrorClass.BAD_FILE, () -> ParallelFile.open(world, missing.getParent(), FileMode.READ), "directory");
        withFile(world, (file, path) -> {
            assertFails(
                    ErrorClass.FILE_EXISTS,
                    () -> ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE, FileMode.EXCLUSIVE),
                    "File exists");
            assertFails(
                    ErrorClass.ARGUMENT, () -> file.writeAll(Buf.of(new int[1]), Place.at(-world.rank())), "offset -1");
            assertFails(
                    ErrorClass.TYPE,
                    () -> file.setView(View.of(0, Datatype.INT, Datatype.INT.vector(2, 1, -1))),
                    "goes back");
            try (ParallelFile reading = ParallelFile.open(world, path, FileMode.READ)) {
                assertFails(ErrorClass.READ_ONLY, () -> reading.write(Buf.of(new int[1]), Place.OWN), "without WRITE");
            }
        });
    }

    @MpiTest
    void aFullDiskIsAnErrorOfItsClass(Communicator world) {
        try (ParallelFile full = ParallelFile.open(world, Path.of("/dev/full"), FileMode.WRITE)) {
            Buf data = Buf.of(new int[100]);
            full.setView(everyNth(world.rank(), 2));
            assertFails(ErrorClass.NO_SPACE, () -> full.write(data, Place.OWN), "/dev/full");
            assertFails(
                    ErrorClass.NO_SPACE, () -> full.writeAsync(data, Place.OWN).await(), "No space left");
            assertFails(ErrorClass.NO_SPACE, () -> full.writeAll(data, Place.OWN), "No space left");
        }
    }

    @MpiTest
    void aFailedWriteThatNobodyAwaitsFailsTheSyncOrTheClose(Communicator world) {
        ParallelFile full = ParallelFile.open(world, Path.of("/dev/full"), FileMode.WRITE);
        for (Runnable call : List.<Runnable>of(full::sync, full::close)) {
            full.writeAsync(Buf.of(new int[100]), Place.OWN).free();
            assertFails(ErrorClass.NO_SPACE, call::run, "a non-blocking write has failed");
        }
    }

    @MpiTest(ranks = 1)
    void aViewThatShowsBytesTwiceIsOnlyForReading(Communicator world) throws Exception {
        withFile(world, (file, _) -> {
            file.write(Buf.of(new int[] {5}), Place.OWN);
            file.setView(View.of(0, Datatype.INT, Datatype.INT.indexed(1, new long[] {0, 0})));
            assertFails(ErrorClass.TYPE, () -> file.write(Buf.of(new int[] {6, 7}), Place.OWN), "bytes twice");
            int[] got = new int[2];
            file.read(Buf.of(got), Place.OWN);
            assertThat(got).containsExactly(5, 5);
        });
    }

    @MpiTest(ranks = 1)
    void aFileThatTakesTheNameOfAnOpenOneIsNotCopiedIntoIt(Communicator world) throws Exception {
        withFile(world, (file, path) -> {
            file.write(Buf.of(new int[] {5}), Place.OWN);
            Files.move(Files.write(newPath(world), new byte[4]), path, StandardCopyOption.REPLACE_EXISTING);
            assertFails(ErrorClass.IO, () -> file.preallocate(8), "was replaced by another file");
            int[] got = new int[1];
            file.read(Buf.of(got), Place.at(0));
            assertThat(got).containsExactly(5);
        });
    }

    @Test
    void deletingLeavesADirectoryAlone(@TempDir Path folder) {
        assertFails(ErrorClass.BAD_FILE, () -> ParallelFile.delete(folder), "directory");
        assertThat(folder).isDirectory();
    }

    @Test
    void closingForcesWhatWasWrittenToTheDevice(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("data");
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            Mpi.run(1, world -> {
                try (ParallelFile file = ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE)) {
                    file.write(Buf.of(new int[1]), Place.OWN);
                }
                ParallelFile.open(world, path, FileMode.WRITE).close();
            });
            recording.dump(events);
        }
        assertThat(RecordingFile.readAllEvents(events))
                .extracting(event -> event.getString("path"))
                .containsOnlyOnce(path.toString());
    }
}
