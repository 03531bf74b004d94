package io.weft.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs device memory against the stand-in for libcuda. {@code benchmarks/gpu} runs the same programs on a real driver. */
public class GpuTest {
    private static final Path SOURCES = Command.ROOT.resolve("tests/src/test/c/cuda");
    private static Path folder;

    @BeforeAll
    static void buildTheStandIn(@TempDir Path temporary) {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        folder = temporary;
        Command.shell(
                        "cc -O2 -Wall -Werror -shared -fPIC -Wl,-soname,libcuda.so.1 -o libcuda.so.1 \"$1/stand_in.c\" \"$1/ptx.c\"",
                        SOURCES.toString())
                .in(folder)
                .run()
                .succeeded();
    }

    private static String onStandIn(Command command) {
        return command.in(folder)
                .with("LD_LIBRARY_PATH", folder.toString())
                .run()
                .succeeded();
    }

    @Test
    void deviceMemoryWorksInEveryKindOfCall() {
        assertThat(onStandIn(Command.job(3, GpuChecks.class)).lines())
                .containsExactly(
                        "passed: processes",
                        "passed: kernels and errors",
                        "passed: threads",
                        "passed: tcp",
                        "passed: ud");
    }

    @Test
    void cRecognisesEachKindOfPointerOnceTheProgramHasLoadedTheDriver() {
        onStandIn(Command.of("bin/mpicc", "-Wall", "-Werror", "-o", "pointers", SOURCES + "/pointers.c", "-ldl"));
        String[] job = {"-np", "2", "-J=" + Command.QUICK_START, "./pointers"};
        assertThat(onStandIn(Command.of("bin/mpirun", job))).isEqualTo("passed on 2\n");
        assertThat(onStandIn(Command.of("bin/mpirun", job).with("CUDA_VISIBLE_DEVICES", "")))
                .isEqualTo("no device\n");
    }

    @Test
    void infoListsEachDeviceOrSaysWhyThereIsNone() {
        assertThat(onStandIn(Command.of("bin/weft", "info", "-d")))
                .contains("CUDA device 0: Stand-in, 1024 MiB", "CUDA device 1: ");
        assertThat(onStandIn(Command.of("bin/weft", "info", "-d").with("CUDA_VISIBLE_DEVICES", "")))
                .contains("cuda is absent: cuInit failed with CUDA_ERROR_NO_DEVICE");
    }

    /** The walks of 12 steps that return are (12 choose 6) squared. */
    @Test
    @Tag("extended")
    void theExampleCountsClosedWalks() {
        String example = Command.ROOT.resolve("examples/DeviceHalo.java").toString();
        assertThat(onStandIn(
                        Command.of("bin/weft", "run", "-np", "3", "-J=" + Command.QUICK_START, example, "14", "12")))
                .contains("853776 of the walks of 12 steps");
    }

    @Test
    void aJobWithoutDeviceMemoryLoadsNothingOfCuda() throws IOException {
        assertThat(onStandIn(Command.java(OnHost.class).with("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=classes")))
                .contains("libjvm.so")
                .doesNotContain("libcuda");
        assertThat(Files.readString(folder.resolve("classes")))
                .contains("tag.Rendezvous ", "schedule.Execution ", "datatype.ShapedStorage ")
                .doesNotContain("buffer.cuda", "memory.Cuda", "memory.DeviceMemory");
    }

    /** Passes each place that asks whether a buffer is on a device, and prints what the process has mapped. */
    public static final class OnHost {
        public static void main(String[] arguments) throws IOException {
            Mpi.run(2, OnHost::communicate);
            System.out.println(Files.readString(Path.of("/proc/self/maps")));
        }

        private static void communicate(Communicator world) {
            Buf data = Buf.of(new long[200_000]);
            Buf column = data.as(Datatype.of(ElementType.LONG).vector(100_000, 1, 2), 1);
            world.sendReceive(column, 1 - world.rank(), 0, data, 1 - world.rank(), 0);
            world.allReduce(data, Op.SUM);
            world.scan(data, Op.SUM);
            world.async(all -> all.allReduce(data, Op.SUM)).await();
        }
    }
}
