package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the process of a C rank starts and ends. */
@Tag("extended")
class CProcessTest {
    private static CCompiler c;
    private static String crash;
    private static String finalize;
    private static String family;

    /** Closes at once, or after a barrier. */
    public static final class JavaRank {
        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init()) {
                if (Boolean.parseBoolean(args[0])) {
                    mpi.world().barrier();
                }
            }
        }
    }

    @BeforeAll
    static void compile(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
        crash = c.program("crash");
        finalize = c.program("finalize");
        family = c.program("family");
    }

    private static Path peer(String name) {
        Path peer = Command.PEERS.resolve(name);
        assumeTrue(Files.exists(peer.resolve("bin/mpiexec")), "needs what testbeds/install installs");
        return peer;
    }

    private static Command under(String launcher, int ranks, String... program) {
        List<String> words = new ArrayList<>(List.of("-n", Integer.toString(ranks)));
        words.addAll(List.of(program));
        return Command.of(peer(launcher) + "/bin/mpiexec", words)
                .with("OMPI_ALLOW_RUN_AS_ROOT", "1")
                .with("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
                .with("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
    }

    private static String buildWith(String peer, String name, String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.addAll(List.of(
                "-I" + peer(peer) + "/include",
                "-L" + peer(peer) + "/lib",
                "-Wl,-rpath," + peer(peer) + "/lib",
                "-lmpi"));
        return c.make("/usr/bin/cc", name, all.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({
        "abort, ABRT, 6",
        "null, SEGV, 11",
        "handled, SEGV, 11",
        "recursion, SEGV, 11",
        "bus, BUS, 7",
        "arithmetic, FPE, 8",
        "instruction, ILL, 4"
    })
    void aCrashIsReportedByItsSignalAndLosesNoRanksOutput(String how, String signal, int number) {
        Outcome outcome = c.job(2, crash, how).run();
        assertThat(outcome.failedWith(128 + number))
                .contains("errors of 0", "errors of 1", "rank 1 was killed by SIG" + signal);
        assertThat(outcome.output().lines()).containsExactlyInAnyOrder("output of 0", "output of 1");
        assertThat(c.folder()).isDirectoryNotContaining("glob:**/hs_err*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"weft", "mpich", "openmpi"})
    void aChildOfARankIsAJobOfItsOwnWhileAWrapperStillWorks(String launcher) {
        String[] wrapped = {"sh", "-c", "\"$0\" \"$0\"; exit $?", family};
        Command job = launcher.equals("weft") ? c.job(2, wrapped) : under(launcher, 2, wrapped);
        assertThat(job.run().succeeded().lines()).containsExactly("passed on 1", "passed on 2");
    }

    @Test
    void aRankLoadsThePmixOfItsLauncher() {
        assertThat(under("openmpi", 1, family, "exec grep libpmix /proc/$PPID/maps")
                        .run()
                        .succeeded())
                .contains(peer("openmpi") + "/lib/libpmix.so");
    }

    @Test
    void aProcessWithoutALauncherSpawns() {
        assertThat(Command.of(family, "spawn").run().succeeded().lines())
                .containsExactlyInAnyOrder("passed on 1", "passed on 2");
    }

    @Test
    void aProgramStartsInFourGigabytesOfAddressSpace() {
        assertThat(Command.shell("ulimit -v 4000000; exec \"$1\"", finalize)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("passed on 1");
    }

    @Test
    void outputOutlivesACrashBeforeInit() {
        assertThat(c.job(1, crash, "early").run().output()).isEqualTo("before init");
    }

    @Test
    void theBufferOfIostreamsOutlivesAnAbortAndAnException() {
        assumeTrue(Files.exists(Path.of("/usr/bin/c++")), "needs a C++ compiler");
        String streams = c.make("bin/mpicxx", "streams", CCompiler.source("streams.cc"));
        assertThat(c.job(1, streams, "abort").run().output()).isEqualTo("last words");
        assertThat(c.job(1, streams, "throw").run().output()).isEqualTo("last words");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpich", "openmpi"})
    void underAnotherLauncherARankWorksOnAfterFinalize(String launcher) {
        assertThat(under(launcher, 2, c.program("late")).run().succeeded()).isEqualTo("worked on\n");
    }

    @Test
    void underAnotherLauncherTheHeapsShareHalfOfTheMemory() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        String flags = under("mpich", 3, finalize)
                .with("JAVA_TOOL_OPTIONS", "-XX:+PrintCommandLineFlags")
                .run()
                .succeeded();
        assertThat(Long.parseLong(flags.replaceFirst("(?s).*?-XX:MaxHeapSize=(\\d+).*", "$1")))
                .isCloseTo(Math.min(memory / 6, 30L << 30), withinPercentage(10));
    }

    @ParameterizedTest
    @CsvSource({"sm, false", "tcp, false", "sm, true"})
    void finalizeEndsWhetherOrNotAJavaRankCallsBarrier(String transport, String barrier) {
        String classPath = System.getProperty("java.class.path");
        assertThat(c.job(2, finalize, ":", "-np", "1", "-cp", classPath, JavaRank.class.getName(), barrier)
                        .with("UCX_TLS", transport)
                        .run())
                .isEqualTo(new Outcome(0, "passed on 3\n", ""));
    }

    @ParameterizedTest
    @CsvSource({"mpich, libmpi.so.12", "openmpi, libmpi.so.40"})
    void aBinaryOfAnotherMpiIsRefusedBehindAScript(String peer, String library) {
        String program = buildWith(peer, peer + "-program", CCompiler.source("finalize.c"));
        Outcome outcome = c.job(2, "env", "A=b", "sh", "-c", program).run();
        assertThat(outcome.failedWith(1)).contains(library, "compile it again");
        assertThat(outcome.output()).isEmpty();
    }

    @Test
    void anotherMpiIsRefusedBehindALibraryOrDlopenOnlyIfItIsUsed() throws IOException {
        String library =
                buildWith("mpich", "libsolver.so", "-shared", "-fPIC", "-Dmain=solve", CCompiler.source("finalize.c"));
        Files.writeString(c.folder().resolve("caller.c"), "int solve(void); int main(void) { return solve(); }");
        String caller = c.make("/usr/bin/cc", "caller", "caller.c", library);
        String loader = c.make("/usr/bin/cc", "loader", CCompiler.source("loader.c"), "-ldl");
        assertThat(c.job(1, caller).run().failedWith(1)).contains("libmpi.so.12");
        assertThat(c.job(1, loader, library, "solve").run().failedWith(1)).contains("libmpi.so.12");
        assertThat(c.job(1, loader, library, "PMPI_Init", "PMPI_Finalize").run().failedWith(1))
                .contains("libmpi.so.12");
        c.job(1, loader, library).run().succeeded();
    }

    @Test
    void aBinaryOfAnOpenShmemIsRefused() throws IOException {
        Files.writeString(c.folder().resolve("pe.c"), "#include <shmem.h>\nint main(void) { shmem_init(); }");
        assertThat(c.job(2, buildWith("openmpi", "pe", "pe.c", "-loshmem"))
                        .run()
                        .failedWith(1))
                .contains("liboshmem.so.40");
    }
}
