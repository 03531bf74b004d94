package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.cluster.Workloads;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Open MPI's flags, on one host. */
class FlagsTest {
    private static final String WORK = "java " + Workloads.class.getName();

    @TempDir
    Path folder;

    private Command mpirun(String words, String... more) {
        List<String> all = new ArrayList<>(List.of(words.split(" ", -1)));
        all.addAll(List.of(more));
        return Command.of("bin/mpirun", all).in(folder).with("CLASSPATH", System.getProperty("java.class.path"));
    }

    @Test
    void aCommandLineForInfiniBandRunsWithOneNoticeAndOneWarning() {
        Outcome outcome = mpirun(
                        "-np 3 -mca btl_openib_warn_default_gid_prefix 0 --bind-to core --tag-output --timestamp-output"
                                + " --display-map -mca pml ucx -x UCX_SHM_DEVICES=all -x UCX_NET_DEVICES=mlx5_0:1 -x UCX_ACC_DEVICES=all"
                                + " -mca coll_hcoll_enable 0 -x UCX_TLS=rc_x,mm --map-by node --allow-run-as-root "
                                + WORK + " split")
                .run();
        assertThat(outcome.succeeded())
                .matches(
                        "host \\S+: ranks 0 1 2\n\\[\\d{4}-\\d\\d-\\d\\d [\\d:.]+]\\[1,0]<stdout>: split passed on 3\n");
        assertThat(outcome.errors().lines())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .endsWith("no effect here: btl_openib_warn_default_gid_prefix, coll_hcoll_enable"),
                        line -> assertThat(line)
                                .contains("[1,0]<stderr>: ", "no transport rc and no device mlx5_0:1", "shm"));
    }

    @Test
    void mcaParametersBecomeSettings() {
        Outcome outcome = mpirun("-np 2 --mca btl self,tcp -x UCX_LOG_LEVEL=info " + WORK + " split")
                .run();
        assertThat(outcome.errors()).contains("by tcp").doesNotContain("by shm", "no effect");
        assertThat(Command.of("bin/weft", "info", "-c")
                        .with("OMPI_MCA_coll_tuned_allreduce_algorithm", "6")
                        .with("OMPI_MCA_btl_tcp_if_exclude", "lo")
                        .run()
                        .succeeded())
                .contains("WEFT_ALLREDUCE_ALGORITHM=halving", "WEFT_NET_DEVICES=^lo");
    }

    @Test
    void severalProgramsMakeOneJob() {
        assertThat(mpirun("-np 1 " + WORK + " hosts : -np 2 " + WORK + " hosts")
                        .run()
                        .succeeded())
                .containsPattern("/0, \\S+/1, \\S+/1]");
        assertThat(mpirun("-np 1 -x A=1 printenv A : -np 1 -x A=2 printenv A")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void inputGoesToTheChosenRankAndTheOthersSeeItsEnd() {
        assertThat(mpirun("-np 2 --stdin 1 --tag-output wc -c")
                        .reading("four")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("[1,0]<stdout>: 0", "[1,1]<stdout>: 4");
    }

    @Test
    void eachRankHasAFileAndAWorkingFolder() throws IOException {
        Path inner = Files.createDirectory(folder.resolve("inner")).toRealPath();
        assertThat(mpirun("-np 11 --wdir inner --output-filename logs/out:nocopy pwd")
                        .run()
                        .succeeded())
                .isEmpty();
        assertThat(folder.resolve("logs/out.00")).hasContent(inner.toString());
        assertThat(folder.resolve("logs/out.10")).hasContent(inner.toString());
    }

    @Test
    void aRankIsBoundWhereTheReportSays() throws IOException {
        Files.writeString(folder.resolve("Bound.java"), """
                void main() throws Exception {
                    try (var mpi = io.weft.mpi.Mpi.init()) {
                        Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                                .filter(line -> line.startsWith("Cpus_allowed_list")).forEach(IO::println);
                    }
                }
                """);
        for (String program : List.of("Bound.java", "grep Cpus_allowed_list /proc/self/status")) {
            Outcome outcome =
                    mpirun("-np 1 --bind-to core --report-bindings " + program).run();
            String first = outcome.succeeded().strip().replaceFirst("\\D+(\\d+).*", "$1");
            assertThat(outcome.errors()).containsPattern("rank 0 on \\S+ is bound to core 0 \\(processors " + first);
            assertThat(outcome.output().contains("-") || outcome.output().contains(","))
                    .isEqualTo(outcome.errors().contains(","));
        }
    }

    @Test
    void aTimeLimitEndsTheJob() {
        assertThat(mpirun("-np 2 --timeout 1 sleep 100").run().failedWith(110)).contains("time limit of 1 s");
    }

    @Test
    void ranksInOneJvmHaveTheirOwnStaticsStreamsAndExits() throws IOException {
        Files.writeString(folder.resolve("Old.java"), """
                import mpi.*;

                public class Old {

                    static int calls;

                    public static void main(String[] args) throws Exception {
                        MPI.Init(args);
                        int rank = MPI.COMM_WORLD.getRank();
                        System.out.print("calls " + ++calls);
                        MPI.COMM_WORLD.barrier();
                        System.out.println(" input " + System.in.readAllBytes().length);
                        MPI.Finalize();
                        Thread.sleep(100 * rank);
                        System.out.print("end");
                        System.out.close();
                        if (rank == 0) Runtime.getRuntime().exit(0);
                        System.exit(rank == 1 ? Integer.parseInt(args[0]) : 0);
                    }
                }
                """);
        assertThat(mpirun("-np 3 --ranks-per-jvm 2 --stdin 1 --tag-output Old.java 0")
                        .reading("four")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder(
                        "[1,0]<stdout>: calls 1 input 0",
                        "[1,1]<stdout>: calls 1 input 4",
                        "[1,2]<stdout>: calls 1 input 0",
                        "[1,0]<stdout>: end",
                        "[1,1]<stdout>: end",
                        "[1,2]<stdout>: end");
        assertThat(mpirun("-np 2 --ranks-per-jvm 2 Old.java 5").run().failedWith(5))
                .contains("rank 1 exited with status 5");
        assertThat(mpirun("-np 4 --ranks-per-jvm 2 " + WORK + " fail").run().failedWith(1))
                .contains("rank 3 threw");
    }

    @ParameterizedTest
    @CsvSource({
        "if (init().world().rank() == 0) Thread.sleep(100_000);, rank 1 exited without calling Mpi.close()",
        "if (Thread.currentThread().getName().endsWith(\"0\")) init().world().barrier();, rank 1 exited without calling Mpi.init()"
    })
    void aRankThatEndsTooSoonInASharedJvmIsNamed(String body, String phrase) throws IOException {
        Files.writeString(
                folder.resolve("Soon.java"),
                "import static io.weft.mpi.Mpi.init; void main() throws Exception {" + body + "}");
        assertThat(mpirun("-np 2 --ranks-per-jvm 2 Soon.java").run().failedWith(1))
                .contains(phrase);
    }

    @Test
    void wordsKeepTheirLettersInTheCLocale() throws IOException {
        Files.writeString(folder.resolve("word"), "caf\u00e9");
        assertThat(Command.of(
                                "/bin/sh",
                                "-c",
                                "\"$0\" -np 1 echo $(cat word)",
                                Command.ROOT.resolve("bin/mpirun").toString())
                        .in(folder)
                        .with("LC_ALL", "C")
                        .run()
                        .succeeded())
                .isEqualTo("caf\u00e9\n");
    }

    @ParameterizedTest
    @CsvSource({
        "PMI_FD, 99, descriptor 99",
        "PMI_RANK, 0, neither PMI_FD nor PMIx",
        "PMIX_NAMESPACE, none, missing.so",
        "SLURM_STEP_NUM_TASKS, 2, --mpi=pmi2"
    })
    void aLauncherThatCannotBeJoinedIsAnError(String variable, String value, String phrase) {
        assertThat(Command.java(Workloads.class, "hosts")
                        .with("PMI_RANK", "0")
                        .with("PMI_SIZE", "2")
                        .without(variable.equals("PMI_FD") ? "" : "PMI_RANK")
                        .with(variable, value)
                        .with("WEFT_PMIX_LIBRARY", "missing.so")
                        .run()
                        .failedWith(1))
                .contains(variable + " is set, but this process cannot join", phrase);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 1280 --map-by ppr:20:node true | need 64 hosts, and there is 1",
                "--map-by shelf true | an object is node, socket",
                "--xterm 0 true | --xterm is not supported",
                "--tag-ouput true | similar ones are --tag-output",
                "-Xmx2g true | -J=-Xmx2g",
                "-np two true | -np takes a whole number",
                "-np | -np needs a value",
                "-np 9999 --nooversubscribe true | 9999 ranks do not fit",
                "-np 1 --map-by slot:PE=9999 true | PE=9999 is more than",
                "-np 2 --stdin 2 true | from 0 to 1",
                "--hostfile none true | no such file",
                "--wdir none true | there is no folder",
                "--ranks-per-jvm 2 true | main class",
                "--mca coll_tuned_bcast_algorithm 99 true | no algorithm 99",
                "-np 1 true : | PROGRAM"
            })
    void aBadFlagIsNamed(String words, String phrase) {
        assertThat(mpirun(words).run().failedWith(2)).contains(phrase);
    }
}
