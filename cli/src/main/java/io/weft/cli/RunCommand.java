package io.weft.cli;

import io.weft.base.settings.Settings;
import io.weft.cli.launch.Launch;
import io.weft.cli.launch.Program;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.Face;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.RankCommand;
import io.weft.job.SpawnRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft run}, also known as {@code mpirun} and {@code mpiexec}. */
@Command(
        name = "run",
        description = "Starts the ranks of a job on this machine, and waits for them.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft run -np 4 Heat.java",
            "  weft run -np 4 solver.jar input.dat",
            "  weft run -np 4 -cp classes com.example.Main",
            "  weft run -np 4 -x UCX_TLS=tcp java -Xmx2g -cp . Main"
        })
final class RunCommand implements Callable<Integer> {

    @Option(
            names = {"-np", "-n", "--np"},
            paramLabel = "N",
            description = "The number of ranks. The default is one per core.")
    private int ranks = Runtime.getRuntime().availableProcessors();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Sets a variable in the ranks' environment.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path. Weft adds itself.")
    private @Nullable String classPath;

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "An option for each rank's JVM, as in -J=-Xmx2g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--oversubscribe", description = "Has no effect: more ranks than cores is always allowed.")
    boolean oversubscribe;

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            description = "A .java file, a jar, a main class (with -cp), or any command.")
    private String program = "";

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, String> environment = environment();
        check(ranks, environment);
        try (Launch launch = new Launch(ranks, (part, path, folder) -> spawned(part, path, folder, environment))) {
            RankCommand command = new RankCommand(Face.OPEN_MPI, ranks, classPath, jvmOptions, environment);
            return launch.run(List.of(new Program(
                    ranks, command.of(program, arguments, launch::folder), command.environment(), Path.of("."))));
        }
    }

    private Program spawned(
            SpawnRequest.Part part, String parentClassPath, Supplier<Path> folder, Map<String, String> environment)
            throws IOException {
        if (!Files.isDirectory(Path.of(part.folder()))) {
            throw new IOException("there is no folder " + part.folder());
        }
        Map<String, String> inherited = new HashMap<>(environment);
        inherited.put(ClassPath.VARIABLE, parentClassPath);
        RankCommand command = new RankCommand(Face.OPEN_MPI, ranks + part.ranks(), null, jvmOptions, inherited);
        List<String> words = command.of(
                part.command().getFirst(),
                part.command().subList(1, part.command().size()),
                folder);
        return new Program(part.ranks(), words, command.environment(), Path.of(part.folder()));
    }

    /** A bad setting is reported once here, and not by every rank. */
    static void check(int ranks, Map<String, String> environment) {
        if (ranks < 1 || ranks > Launch.MOST_RANKS) {
            throw new LaunchException(
                    LaunchException.USAGE, "-np must be from 1 to " + Launch.MOST_RANKS + ", not " + ranks);
        }
        var _ = new Settings(Map.of(), Map.of(), environment);
    }

    private Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        for (String variable : variables) {
            int equals = variable.indexOf('=');
            if (equals == 0) {
                throw new LaunchException(LaunchException.USAGE, "-x " + variable + " names no variable");
            }
            if (equals > 0) {
                environment.put(variable.substring(0, equals), variable.substring(equals + 1));
            } else if (!environment.containsKey(variable)) {
                System.err.println("weft: -x " + variable + " has no effect, since that variable is not set");
            }
        }
        return environment;
    }
}
