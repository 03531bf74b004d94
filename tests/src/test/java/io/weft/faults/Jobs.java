package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.WeftException;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Ways to run the jobs of this package's tests. */
final class Jobs {
    private Jobs() {}

    /** Runs a scene of {@link Scenes} with some options of the launcher. */
    static Command scene(int ranks, String scene, String... options) {
        List<String> words = new ArrayList<>(List.of(options));
        words.addAll(List.of(
                "-np",
                Integer.toString(ranks),
                "-J=" + Command.QUICK_START,
                "-cp",
                System.getProperty("java.class.path"),
                Scenes.class.getName(),
                scene));
        return Command.of("bin/mpirun", words);
    }

    /** Runs a job of threads that must fail with an error of some class, and returns the message. */
    static String verdict(ErrorClass expected, int ranks, Map<String, String> settings, Mpi.Program program) {
        WeftException verdict = catchThrowableOfType(WeftException.class, () -> Mpi.run(ranks, settings, program));
        assertThat(verdict).isNotNull();
        WeftException cause = verdict instanceof RankFailedException && verdict.getCause() instanceof WeftException own
                ? own
                : verdict;
        assertThat(cause.errorClass()).as(verdict.getMessage()).isEqualTo(expected);
        return cause.getMessage();
    }

    /** Writes a program whose main method has the given lines, from its second line on. */
    static String source(Path folder, String... lines) throws IOException {
        return Files.writeString(
                        folder.resolve("Faulty.java"),
                        "import mpi.*; public class Faulty { public static void main(String[] args) throws Exception {\n"
                                + String.join("\n", lines) + "\n}}")
                .toString();
    }
}
