package io.weft.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.cli.hosts.Allocation;
import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Placeholders;
import io.weft.cli.run.RunCommand;
import io.weft.internal.config.Setting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

/** {@code weft mpjrun}, which turns its options into those of {@code weft run}. */
@Command(
        name = "mpjrun",
        description = "Starts a program for MPJ Express, with the options of mpjrun.sh.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  mpjrun -np 4 Hello.java",
            "  mpjrun -np 4 -cp classes -Xmx2g com.example.Main input.dat",
            "  mpjrun -np 8 -dev niodev -machinesfile hosts -jar solver.jar"
        })
final class MpjRunCommand implements Callable<Integer> {
    private static final String MULTICORE = "multicore";

    /** What the third argument of a program is, by the name that the option takes. */
    private static final Map<String, String> DEVICES =
            Map.of(MULTICORE, "smpdev", "niodev", "niodev", "hybdev", "niodev", "mxdev", "mxdev", "native", "native");

    /** With these, MPJ Express takes its hosts from {@link #MACHINES} unless it is given another file. */
    private static final Set<String> CLUSTER_DEVICES = Set.of("niodev", "hybdev", "mxdev");

    private static final Path MACHINES = Path.of("machines");

    private static final Pattern JVM_OPTION = Pattern.compile(
            "-([DX].+|-.+=.*|-enable-preview|[ed]s?a(:.*)?|(en|dis)able\\w*assertions.*|server|verbose.*|(java)?agent.+)");

    private static final Pattern YARN_OPTION = Pattern.compile(
            "-(yarn(Queue)?|debugYarn|am(Mem|Cores|Priority)|container(Mem|Cores)|mpjContainerPriority|appName|hdfsFolder)");

    private static final Map<String, String> REFUSED = Map.of(
            "-src", "Weft copies no folder to other hosts; put the program on a shared file system",
            "-debug", "to debug a rank, use mpirun --debug with mpj.jar on the class path",
            "-profile", "Weft does not start TAU; for a trace, use mpirun --trace with mpj.jar on the class path");

    @Option(
            names = "-np",
            paramLabel = "N",
            description = "The number of ranks. The default is one per slot of an allocation, or else per core.")
    private @Nullable Integer ranks;

    @Option(
            names = "-dev",
            paramLabel = "DEVICE",
            description =
                    "multicore stays on this host. niodev, hybdev and mxdev read the file machines if there is one."
                            + " native is accepted too. Weft chooses its transports itself.")
    private @Nullable String device;

    @Option(names = "-machinesfile", paramLabel = "FILE", description = "A file with one host on each line.")
    private @Nullable Path machinesFile;

    @Option(
            names = {"-cp", "-classpath"},
            paramLabel = "PATH",
            description = "The program's class path. The default is CLASSPATH, or else the current folder.")
    private String classPath = ClassPath.inherited(System.getenv());

    @Option(names = "-wdir", paramLabel = "FOLDER", description = "The ranks' working folder.")
    private @Nullable Path folder;

    @Option(names = "-jar", description = "Says that the program is a jar.")
    private boolean jar;

    @Option(
            names = {"-dport", "-psl", "-mxboardnum"},
            paramLabel = "N",
            description = "Have no effect.")
    int ignored;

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
        List<String> words = placement();
        if (folder != null) {
            words.addAll(List.of("--wdir", folder.toString()));
        }
        words.addAll(
                List.of("-cp", ClassPath.absolute(classPath + File.pathSeparator + requireNonNullElse(folder, "."))));
        jvmOptions.forEach(option -> words.add("-J=" + option));
        words.addAll(jar ? List.of("java", "-jar", program) : List.of(program));
        words.addAll(List.of(
                Placeholders.RANK,
                Placeholders.SIZE,
                requireNonNull(DEVICES.get(requireNonNullElse(device, MULTICORE)))));
        arguments.forEach(argument -> words.add(argument.equals(":") ? Placeholders.COLON : argument));
        return RunCommand.run(MpiBinding.MPJ_EXPRESS, words);
    }

    /** Returns the options for the hosts and the number of ranks. Without any, {@code weft run} fills the allocation. */
    private List<String> placement() throws InterruptedException {
        List<String> words = new ArrayList<>();
        Path machines = machines();
        if (MULTICORE.equals(device)) {
            // With any agent but srun, the launcher starts its own host's ranks itself.
            words.addAll(List.of("--host", "localhost", "-x", Setting.LAUNCH_AGENT.variable() + "=ssh"));
        } else if (machines != null) {
            // Ranks beyond the slots are spread evenly and in blocks, which is what MPJ Express does.
            List<Host> hosts = Allocation.withOneSlotByDefault(HostLists.ofFile(machines));
            if (hosts.stream()
                    .anyMatch(host -> host.port() != 0 || !host.binding().isEmpty())) {
                // Only a file can say these.
                words.addAll(List.of("--hostfile", machines.toString()));
            }
            for (Host host : hosts) {
                String name = host.name().contains(":") ? "[" + host.name() + "]" : host.name();
                words.addAll(List.of("--host", name + ":" + host.slots()));
            }
        } else if (ranks == null && !Allocation.hosts(System.getenv()).isEmpty()) {
            return words;
        }
        words.add("-np");
        words.add(
                Integer.toString(requireNonNullElse(ranks, Runtime.getRuntime().availableProcessors())));
        return words;
    }

    private @Nullable Path machines() {
        boolean readsDefault = device != null && CLUSTER_DEVICES.contains(device) && Files.exists(MACHINES);
        return machinesFile == null && readsDefault ? MACHINES : machinesFile;
    }

    private void check() {
        jvmOptions.forEach(MpjRunCommand::checkUnmatched);
        if (device != null && !DEVICES.containsKey(device)) {
            throw LaunchException.usage(
                    "-dev is one of " + String.join(", ", new TreeSet<>(DEVICES.keySet())) + ", not " + device);
        }
        if (folder != null && !Files.isDirectory(folder)) {
            throw LaunchException.usage("-wdir " + folder + " is no folder");
        }
    }

    private static void checkUnmatched(String option) {
        String reason = YARN_OPTION.matcher(option).matches() ? "Weft does not run on YARN" : REFUSED.get(option);
        if (reason != null) {
            throw LaunchException.usage(option + " is not supported: " + reason);
        }
        if (!JVM_OPTION.matcher(option).matches()) {
            throw LaunchException.usage(option + " is an option of neither mpjrun nor the JVM");
        }
    }
}
