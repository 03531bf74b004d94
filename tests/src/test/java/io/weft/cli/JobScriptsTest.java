package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.cli.run.OptionTable;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What job scripts for Open MPI and Hydra say to the launcher, and what they rely on. */
class JobScriptsTest {
    @TempDir
    Path folder;

    /** The agent runs another host's daemon here, with none of the launcher's variables but the JDK. */
    @BeforeEach
    void writeAgent() throws IOException {
        Path agent = Files.writeString(
                folder.resolve("agent"), "#!/bin/sh\nshift\nexec env -i PATH=\"$PATH\" sh -c \"$*\"\n");
        assertThat(agent.toFile().setExecutable(true)).isTrue();
    }

    private Command mpirun(String words, String... more) {
        List<String> all = new ArrayList<>(List.of(words.split(" ", -1)));
        all.addAll(List.of(more));
        return Command.of("bin/mpirun", all)
                .in(folder)
                .with("WEFT_LAUNCH_AGENT", folder.resolve("agent").toString());
    }

    private List<String> lines(Command command) {
        return command.run().succeeded().lines().sorted().toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-np 2 --map-by socket --rank-by slot --bind-to numa",
                "-np 2 --map-by ppr:2:socket --use-hwthread-cpus --prefix /usr",
                "--n=2 --map-by slot:PE=1 --bind-to core -q",
                "-n 2 --ppn 2 -launcher fork -genv A=1 -env B 2 -bootstrap ssh",
                "-np 2 --runtime-options timeout=100,show-progress -report-state-on-timeout"
            })
    void aLineFromAManualStartsItsRanks(String words) {
        assertThat(lines(mpirun(words + " printenv OMPI_COMM_WORLD_RANK"))).containsExactly("0", "1");
    }

    @Test
    void noTwoOptionsHaveTheSameName() {
        assertThat(OptionTable.rows().stream()
                        .flatMap(row -> Arrays.stream(row.names().split(" ", -1)))
                        .map(name -> name.replaceFirst("--?", "")))
                .doesNotHaveDuplicates();
    }

    /** The hosts of the ranks are those that Hydra 5.0.2 and Open MPI 5.0.11 choose. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -hosts a,b -n 5                          | a: ranks 0 2 4;b: ranks 1 3
            -hosts a:2,b -n 7                        | a: ranks 0 1 3 4 6;b: ranks 2 5
            -hosts a,b -ppn 2 -n 5                   | a: ranks 0 1 4;b: ranks 2 3
            -f hosts -n 4                            | a: ranks 0 1 3;b: ranks 2
            -f hosts -n 1 true : -n 3                | a: ranks 0 1 3;b: ranks 2
            -hosts a,b -rankmap 1,1,0 -n 3           | a: ranks 2;b: ranks 0 1
            --hostfile hosts --map-by seq            | a: ranks 0 2;b: ranks 1
            --host a,b,a --map-by seq                | a: ranks 0 2;b: ranks 1
            -hosts a:2,b:2 --map-by node             | a: ranks 0 2;b: ranks 1 3
            --host a:4,b:4 -N 1 --map-by slot        | a: ranks 0;b: ranks 1
            --hostfile hosts -pernode                | a: ranks 0;b: ranks 1
            --host localhost,a,b --nolocal           | a: ranks 0;b: ranks 1
            """)
    void hostsTakeRanksAsUnderTheLauncherThatHasTheOption(String words, String hosts) throws IOException {
        Files.writeString(folder.resolve("hosts"), "a:2\nb\na\n");
        assertThat(lines(mpirun(words + " --display map --do-not-launch true")))
                .containsExactly(("host " + hosts.replace(";", ";host ")).split(";", -1));
    }

    @Test
    void aWrapperScriptLearnsItsRankOnItsHost() {
        String script =
                "echo $PMI_RANK $OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK $MPI_LOCALRANKID $MPI_LOCALNRANKS $SITE";
        assertThat(lines(mpirun("-hosts localhost,a -n 3 sh -c", script).with("SITE", "all")))
                .containsExactly("0 3 0 0 2 all", "1 3 0 0 1 all", "2 3 1 1 2 all");
    }

    @Test
    void hydrasHostfileComesBeforeASchedulerAndAPortGoesToSsh() throws IOException {
        Files.writeString(folder.resolve("hosts"), "a:2\nb port=2222\n");
        assertThat(lines(mpirun("-n 4 --display map --do-not-launch true")
                        .with("HYDRA_HOST_FILE", "hosts")
                        .with("LSB_JOBID", "1")
                        .with("LSB_MCPU_HOSTS", "c 2")
                        .with("WEFT_LAUNCH_AGENT", agentWithPort())))
                .containsExactly("host a: ranks 0 1 3", "host b: ranks 2");
        assertThat(folder.resolve("port-of-b")).hasContent("2222");
    }

    private String agentWithPort() throws IOException {
        Path agent = Files.writeString(
                folder.resolve("ssh"),
                "#!/bin/sh\n[ $1 != -p ] || { echo $2 >port-of-$3; shift 2; }\nexec ./agent \"$@\"\n");
        assertThat(agent.toFile().setExecutable(true)).isTrue();
        return agent.toString();
    }

    @Test
    void variablesAreSetPassedAndRemoved() {
        String script = "echo $FOO1,$FOO2,$BAR,$OWN,$LIST";
        assertThat(lines(mpirun(
                                "--host a -x FOO* -env OWN 1 --append-env LIST[:] z sh -c",
                                script,
                                ":",
                                "-H",
                                "localhost",
                                "--unset-env",
                                "BA*",
                                "sh",
                                "-c",
                                script)
                        .with("FOO1", "x")
                        .with("FOO2", "y")
                        .with("BAR", "b")
                        .with("LIST", "w")))
                .containsExactly("x,y,,,w:z", "x,y,,1,w:z");
        assertThat(lines(mpirun("-n 1 -genvlist FOO1 -env OWN 1 sh -c", script)
                        .with("FOO1", "x")
                        .with("FOO2", "y")
                        .with("OWN", "1")))
                .containsExactly("x,,,1,");
    }

    @Test
    void aSignalToTheWholeProcessGroupLosesNoHost() throws IOException {
        // Like ssh, this agent stays, and the daemon is in another process group.
        Files.writeString(folder.resolve("agent"), "#!/bin/sh\nshift\nsetsid sh -c \"$*\"\nexit $?\n");
        String script =
                "trap 'echo got; exit' USR1; sleep 1; kill -s USR1 -- -$(cat pid); while true; do sleep 0.1; done";
        List<String> words = List.of(
                "--wait",
                Command.ROOT.resolve("bin/mpirun").toString(),
                "-H",
                "a",
                "--report-pid",
                "pid",
                "--timeout",
                "30",
                "sh",
                "-c",
                script);
        assertThat(lines(Command.of("/usr/bin/setsid", words).in(folder).with("WEFT_LAUNCH_AGENT", "./agent")))
                .containsExactly("got");
    }

    @Test
    void filesHoldProgramsAndOptions() throws IOException {
        Files.writeString(
                folder.resolve("app"), "\uFEFF-np 1 echo 'one  rank' # first\r\n\r\n-np 2 printenv OMPI_MCA_pml A\r\n");
        Files.writeString(folder.resolve("tune"), "pml = ucx\n-x A=b\n");
        assertThat(lines(mpirun("--app app --tune tune"))).containsExactly("b", "b", "one  rank", "ucx", "ucx");
        Files.writeString(folder.resolve("tune"), "--tune tune\n");
        assertThat(mpirun("--tune tune true").run().failedWith(2)).contains("does tune name itself");
    }

    @Test
    void outputIsMarkedMergedAndFiled() {
        String script = "echo out; echo err >&2";
        assertThat(lines(mpirun("-n 2 -l -output-from 1 --merge-stderr-to-stdout sh -c", script)))
                .containsExactly("[1] err", "[1] out");
        Outcome outcome = mpirun("-n 2 -outfile-pattern log%r --output dir=all sh -c", script)
                .run();
        assertThat(outcome.succeeded()).isEmpty();
        assertThat(outcome.errors()).isEqualTo("err\nerr\n");
        assertThat(folder.resolve("log1")).hasContent("out");
        assertThat(folder.resolve("all/1/rank.1/stderr")).hasContent("err");
    }

    @ParameterizedTest
    @ValueSource(strings = {"USR1", "USR2"})
    void aSchedulersWarningReachesTheRanksOfEveryHost(String signal) {
        String script = """
                trap 'touch got$PMI_RANK' %1$s
                touch ready$PMI_RANK
                until [ -f ready0 ] && [ -f ready1 ]; do sleep 0.1; done
                [ $PMI_RANK = 1 ] || kill -s %1$s $(cat pid)
                until [ -f got$PMI_RANK ]; do sleep 0.1; done
                echo got""".formatted(signal);
        assertThat(lines(mpirun("--host localhost,a --report-pid pid --timeout 30 sh -c", script)))
                .containsExactly("got", "got");
    }
}
