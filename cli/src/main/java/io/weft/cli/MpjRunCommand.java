package io.weft.cli;

import java.util.Collections;
import io.weft.cli.launch.OutputFormat;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.run.RunCommand;
import static java.util.Objects.requireNonNull;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.launch.JobLauncher;
import io.weft.cli.launch.JobOutput;
import io.weft.cli.launch.LaunchOptions;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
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
        List<RankPlace> hosts = Collections.nCopies(ranks, new RankPlace(Host.here().name()));
        List<String> words = jar ? List.of("java", "-jar", program) : List.of(program);
        String path = ClassPath.absolute(classPath + File.pathSeparator + folder);
        try (JobLauncher launch = new JobLauncher(new JobOutput(new OutputFormat("", false, OutputFormat.Target.STREAM, OutputFormat.Target.STREAM, -1)), null)) {
            Program prepared = launch.prepare(new Program(
                    MpiBinding.MPJ_EXPRESS,
                    words,
                    path,
                    jvmOptions,
                    Map.of(),
                    Path.of("").toAbsolutePath().toString(),
                    folder.toAbsolutePath().toString(),
                    null));
            List<JobLauncher.Part> parts = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                List<String> own = new ArrayList<>(
                        List.of(Integer.toString(rank), Integer.toString(ranks), requireNonNull(DEVICES.get(device))));
                own.addAll(arguments);
                parts.add(new JobLauncher.Part(prepared.withMoreArguments(own), hosts.subList(rank, rank + 1)));
            }
            return launch.run(parts, new LaunchOptions(1, 0, -1, 0, List.of()));
        }
    }

    private void check() {
        var _ = RunCommand.check(System.getenv());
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
}
