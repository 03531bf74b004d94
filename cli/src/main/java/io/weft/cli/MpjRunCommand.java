package io.weft.cli;

import static java.util.Objects.requireNonNull;

import io.weft.cli.launch.Launch;
import io.weft.cli.launch.Program;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.Face;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.RankCommand;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

@Command(
        name = "mpjrun",
        description = "Starts a program for MPJ Express, with the options of mpjrun.sh.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  mpjrun -np 4 Hello.java",
            "  mpjrun -np 4 -cp classes -Xmx2g com.example.Main input.dat",
            "  mpjrun -np 4 -jar solver.jar"
        })
final class MpjRunCommand implements Callable<Integer> {
    /** What the third argument of a program is, by the name that the option takes. */
    private static final Map<String, String> DEVICES =
            Map.of("multicore", "smpdev", "niodev", "niodev", "hybdev", "niodev", "mxdev", "mxdev", "native", "native");

    private static final Pattern JVM_OPTION =
            Pattern.compile("-([DX].+|-.+=.*|[ed]a(:.*)?|server|verbose.*|(java)?agent.+)");

    @Option(names = "-np", paramLabel = "N", description = "The number of ranks. The default is one per core.")
    private int ranks = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "-dev",
            paramLabel = "DEVICE",
            description = "multicore, niodev, hybdev, mxdev or native. Weft chooses its transports itself.")
    private String device = "multicore";

    @Option(
            names = {"-cp", "-classpath"},
            paramLabel = "PATH",
            description = "The program's class path. The default is CLASSPATH, or else the current folder.")
    private String classPath = ClassPath.inherited(System.getenv());

    @Option(names = "-wdir", paramLabel = "FOLDER", description = "The ranks' working folder.")
    private Path folder = Path.of(".");

    @Option(names = "-jar", description = "Says that the program is a jar.")
    private boolean jar;

    @Unmatched
    private List<String> jvmOptions = new ArrayList<>();

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            description = "A .java file, a main class or a jar. Options for the JVM may come before it.")
    private String program = "";

    @Parameters(
            index = "1..*",
            paramLabel = "ARGUMENT",
            description = "The program's arguments, which follow its rank, the size and the device.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        check();
        List<String> given =
                new ArrayList<>(List.of("0", Integer.toString(ranks), requireNonNull(DEVICES.get(device))));
        given.addAll(arguments);
        try (Launch launch = new Launch(ranks, (_, _, _) -> {
            throw new IOException("mpjrun starts no further jobs");
        })) {
            RankCommand command =
                    new RankCommand(Face.MPJ_EXPRESS, ranks, absoluteClassPath(), jvmOptions, System.getenv());
            List<String> words = jar ? command.ofJar(program, given) : command.of(program, given, launch::folder);
            List<Program> programs = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                List<String> own = new ArrayList<>(words);
                own.set(words.size() - given.size(), Integer.toString(rank));
                programs.add(new Program(1, own, command.environment(), folder));
            }
            return launch.run(programs);
        }
    }

    private void check() {
        RunCommand.check(ranks, System.getenv());
        if (!DEVICES.containsKey(device)) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    "-dev is one of " + String.join(", ", new TreeSet<>(DEVICES.keySet())) + ", not " + device);
        }
        if (!Files.isDirectory(folder)) {
            throw new LaunchException(LaunchException.USAGE, "-wdir " + folder + " is no folder");
        }
        jvmOptions.stream()
                .filter(JVM_OPTION.asMatchPredicate().negate())
                .findFirst()
                .ifPresent(option -> {
                    throw new LaunchException(
                            LaunchException.USAGE, option + " is an option of neither mpjrun nor the JVM");
                });
    }

    /** Its entries count from here, and classes are also found in the working folder. */
    private String absoluteClassPath() {
        return Stream.concat(Arrays.stream(classPath.split(File.pathSeparator)).map(Path::of), Stream.of(folder))
                .map(entry -> entry.toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
