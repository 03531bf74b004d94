package io.weft.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts and other processes around a rank rely on. */
public class RankProcessTest {
    /** Prints the size of its job. Rank 0 runs the arguments as a command meanwhile. */
    public static void main(String[] command) throws IOException, InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            if (mpi.world().rank() == 0) {
                if (command.length > 0) {
                    ProcessBuilder child = new ProcessBuilder(command).inheritIO();
                    child.environment().put("ROLE", "child");
                    assertThat(child.start().waitFor()).isZero();
                }
                System.out.println(System.getenv().getOrDefault("ROLE", "parent") + " of "
                        + mpi.world().size());
            }
            mpi.world().barrier();
        }
    }

    /** Runs a script in which {@code $RANK} is this class's main. */
    private static Command script(String script) {
        return Command.shell(
                        "mpirun=$1; " + script,
                        Command.ROOT.resolve("bin/mpirun").toString())
                .with("CLASSPATH", System.getProperty("java.class.path"))
                .with(
                        "RANK",
                        "java --enable-native-access=ALL-UNNAMED " + Command.QUICK_START + " "
                                + RankProcessTest.class.getName());
    }

    private static List<String> linesOf(String script) {
        return script(script).run().succeeded().lines().toList();
    }

    @Test
    void aChildOfARankIsAJobOfItsOwnWhileAWrapperStillWorks() {
        assertThat(linesOf("\"$mpirun\" -np 2 sh -c '$RANK sh -c \"$RANK; true\"; true'"))
                .containsExactly("child of 1", "parent of 2");
    }

    @Test
    void aRankMayRunALauncher() {
        assertThat(linesOf("\"$mpirun\" -np 2 $RANK \"$mpirun\" -np 3 $RANK"))
                .containsExactly("child of 3", "parent of 2");
    }

    @Test
    void theSecondProgramOfAWrapperIsRefusedAndNotAJobOfOneRank() {
        assertThat(script("\"$mpirun\" -np 1 sh -c '$RANK; $RANK'").run().failedWith(1))
                .contains("has joined its job before");
    }

    @Test
    void theWorkingFolderIsInPwd(@TempDir Path folder) throws IOException {
        Path inner = Files.createDirectory(folder.resolve("inner")).toRealPath();
        assertThat(Command.of("bin/mpirun", "-np", "1", "-wdir", "inner", "printenv", "PWD")
                        .in(folder)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly(inner.toString());
    }

    @Test
    void aJobStartsInFourGigabytesOfAddressSpace() {
        assertThat(linesOf("ulimit -v 4000000; \"$mpirun\" -np 1 $RANK : -np 1 env $RANK 2>&1"))
                .containsExactly("parent of 2");
    }
}
