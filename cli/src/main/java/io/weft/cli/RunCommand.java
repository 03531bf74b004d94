package io.weft.cli;

import io.weft.cli.hosts.Allocation;
import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.launch.JobLauncher;
import io.weft.cli.launch.JobOutput;
import io.weft.cli.launch.LaunchOptions;
import io.weft.cli.launch.RemoteShell;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.Program;
import io.weft.internal.config.McaParameters;
import io.weft.internal.config.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code weft run}, also known as {@code mpirun}, {@code mpiexec} and {@code oshrun}. */
@Command(
        name = "run",
        description = "Starts the ranks of a job, here or on other hosts, and waits for them.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft run -np 4 Heat.java",
            "  weft run -np 4 solver.jar input.dat",
            "  weft run -np 4 -cp classes com.example.Main",
            "  weft run -np 4 -x UCX_TLS=tcp java -Xmx2g -cp . Main",
            "  weft run --hostfile hosts --map-by node solver.jar",
            "  weft run -np 1 Master.java : -np 7 Worker.java"
        })
final class RunCommand implements Callable<Integer> {
    /** The variables that reach other hosts without {@code -x}. */
    private static final Pattern PASSED_ON =
            Pattern.compile("(WEFT_(?!JOB_|JAVA_HOME)|UCX_|SHMEM_|OMPI_MCA_).*|CLASSPATH");

    enum BindTo {
        CORE,
        NONE
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private ProgramOptions first = new ProgramOptions();

    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "POLICY",
            description =
                    "slot or core fills one host after another, node takes them in turn, and ppr:N:node gives each N ranks.")
    private String policy = "slot";

    @Option(
            names = {"-N", "-npernode", "--npernode", "-ppn"},
            paramLabel = "N",
            description = "Is --map-by ppr:N:node.")
    private @Nullable Integer ranksPerNode;

    @Option(
            names = "--ranks-per-jvm",
            paramLabel = "K",
            description = "Runs K ranks in each JVM, each with static fields of its own.")
    private int ranksPerJvm = 1;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "core|none",
            description = "Binds each rank's thread to a core. The default is none.")
    private BindTo bindTo = BindTo.NONE;

    @Option(
            names = {"--report-bindings", "-report-bindings"},
            description = "Says where each rank is bound.")
    private boolean reportsBindings;

    @Option(
            names = {"--display-map", "-display-map"},
            description = "Prints the ranks of each host before the start.")
    private boolean displaysMap;

    @Option(
            names = {"--tag-output", "-tag-output"},
            description = "Puts the rank before each line.")
    private boolean tags;

    @Option(
            names = {"--timestamp-output", "-timestamp-output"},
            description = "Puts the time before each line.")
    private boolean timestamps;

    @Option(
            names = {"--output-filename", "-output-filename"},
            paramLabel = "NAME[:nocopy]",
            description = "Also writes each rank's output to NAME.RANK.")
    private @Nullable String outputName;

    @Option(
            names = {"--stdin", "-stdin"},
            paramLabel = "RANK|none",
            description = "Who gets the standard input. The default is 0.")
    private String input = "0";

    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "SECONDS",
            defaultValue = "${env:MPIEXEC_TIMEOUT:-0}",
            description = "Ends the job after this long.")
    private int timeoutSeconds;

    @Mixin
    private FaultOptions faults = new FaultOptions();

    @Option(
            names = {"--mca", "-mca", "--gmca", "--prtemca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "A parameter of Open MPI. Those that mean something here become settings.")
    private List<String> parameters = new ArrayList<>();

    @Option(
            names = {"--oversubscribe", "-oversubscribe", "--allow-run-as-root", "-allow-run-as-root"},
            description = "Have no effect: both are always allowed.")
    boolean allowed;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<ProgramOptions> programs = first.andFollowers(spec.commandLine());
        Map<String, String> variables = first.variables(variablesOfJob());
        variables.putAll(faults.variables());
        RemoteShell remoteShell = RemoteShell.of(check(variables), System.getenv());
        List<String> ignored = McaParameters.ignored(variables);
        if (!ignored.isEmpty()) {
            System.err.println("weft: these MCA parameters have no effect here: " + String.join(", ", ignored));
        }
        if (ranksPerJvm < 1 || timeoutSeconds < 0) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    ranksPerJvm < 1 ? "--ranks-per-jvm must be at least 1" : "--timeout must not be negative");
        }
        List<Host> common = first.hosts(List.of());
        if (common.isEmpty()) {
            common = Allocation.hosts(System.getenv());
        }
        if (common.isEmpty()) {
            common = List.of(Host.here());
        }
        JobOutput output = new JobOutput(tags, timestamps, outputName);
        try (JobLauncher launch = new JobLauncher(output, faults.traceFile())) {
            if (timeoutSeconds > 0) {
                launch.limit(Duration.ofSeconds(timeoutSeconds));
            }
            List<Request> requests = new ArrayList<>();
            for (ProgramOptions each : programs) {
                Map<String, String> own = each.equals(first) ? variables : each.variables(variables);
                var _ = check(own);
                requests.add(new Request(
                        launch.prepare(each.program(own)),
                        each.ranks,
                        each.equals(first) ? common : each.hosts(common)));
            }
            List<JobLauncher.Part> parts = place(requests, launch, remoteShell);
            List<String> hosts =
                    parts.stream().flatMap(part -> part.hosts().stream()).toList();
            LaunchOptions options = new LaunchOptions(
                    ranksPerJvm,
                    inputRank(hosts.size()),
                    bindTo == BindTo.CORE,
                    reportsBindings,
                    faults.debuggedRank(hosts.size()),
                    faults.debugPort());
            if (displaysMap) {
                display(hosts, output);
            }
            return launch.run(parts, options);
        }
    }

    private record Request(Program program, @Nullable Integer ranks, List<Host> hosts) {}

    /** Hosts that get no rank are left alone, unless the mapping has to know their cores. */
    private List<JobLauncher.Part> place(List<Request> requests, JobLauncher launch, RemoteShell remoteShell)
            throws InterruptedException {
        Mapper mapper = new Mapper(ranksPerNode == null ? policy : "ppr:" + ranksPerNode + ":node");
        List<Host> all =
                requests.stream().flatMap(request -> request.hosts.stream()).toList();
        boolean asksFirst = mapper.needsSlots() && all.stream().anyMatch(host -> host.slots() == Host.ITS_CORES);
        Map<String, Integer> cores =
                asksFirst ? launch.startDaemons(all.stream().map(Host::name).toList(), remoteShell) : Map.of();
        List<JobLauncher.Part> parts = new ArrayList<>();
        for (Request request : requests) {
            parts.add(new JobLauncher.Part(
                    request.program, mapper.map(request.ranks, request.hosts, host -> cores.getOrDefault(host, 1))));
        }
        if (!asksFirst) {
            var _ = launch.startDaemons(
                    parts.stream().flatMap(part -> part.hosts().stream()).toList(), remoteShell);
        }
        return parts;
    }

    private Map<String, String> variablesOfJob() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().removeIf(PASSED_ON.asMatchPredicate().negate());
        for (int i = 0; i < parameters.size(); i += 2) {
            if (!parameters.get(i).matches("\\w+")) {
                throw new LaunchException(
                        LaunchException.USAGE, "'" + parameters.get(i) + "' is no name of an MCA parameter");
            }
            variables.put(McaParameters.PREFIX + parameters.get(i), parameters.get(i + 1));
        }
        return variables;
    }

    /** A bad setting is reported once here, and not by every rank. */
    static Settings check(Map<String, String> variables) {
        return new Settings(Map.of(), Map.of(), variables);
    }

    private int inputRank(int ranks) {
        if (input.equals("none")) {
            return LaunchOptions.NOBODY;
        }
        if (!input.matches("\\d{1,9}") || Integer.parseInt(input) >= ranks) {
            throw new LaunchException(
                    LaunchException.USAGE, "--stdin is none or a rank from 0 to " + (ranks - 1) + ", not " + input);
        }
        return Integer.parseInt(input);
    }

    private static void display(List<String> hostOfRank, JobOutput output) {
        Map<String, List<String>> ranks = new LinkedHashMap<>();
        for (int rank = 0; rank < hostOfRank.size(); rank++) {
            ranks.computeIfAbsent(hostOfRank.get(rank), _ -> new ArrayList<>()).add(Integer.toString(rank));
        }
        ranks.forEach((host, own) -> output.print("host " + host + ": ranks " + String.join(" ", own)));
    }
}
