package io.weft.cli.run;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.launch.JobLauncher;
import io.weft.cli.launch.JobOutput;
import io.weft.cli.launch.LaunchOptions;
import io.weft.cli.launch.RemoteShell;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Program;
import io.weft.cli.trace.TraceFile;
import io.weft.internal.config.McaParameters;
import io.weft.internal.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code weft run}, also known as {@code mpirun}, {@code mpiexec} and {@code oshrun}. */
public final class RunCommand {
    private static final int USUAL_DEBUG_PORT = 5005;
    private static final int LAST_PORT = 65_535;

    private final MpiBinding binding;
    private final Options job;
    private final List<Options> programs;
    private final JobVariables variables;
    private final JobOutput output;
    private final List<String> displayed = new ArrayList<>();

    private RunCommand(MpiBinding binding, OptionParser parsed) {
        this.binding = binding;
        this.job = parsed.job;
        this.programs = parsed.programs;
        this.variables = new JobVariables(job, programs.getFirst());
        this.output = new JobOutput(OutputOptions.read(job));
        for (String item : job.items(Option.DISPLAY)) {
            displayed.add(
                    switch (item.toLowerCase(Locale.ROOT).split("[:=]", 2)[0]) {
                        case "allocation", "alloc", "topo", "cpus" -> "allocation";
                        case "map", "map-devel" -> "map";
                        case "bindings", "bind" -> "bindings";
                        default -> throw LaunchException.usage("--display is allocation, map or bindings, not " + item);
                    });
        }
    }

    /** Runs the job of a command line, and returns its exit status. */
    public static int run(MpiBinding binding, List<String> words) throws IOException, InterruptedException {
        OptionParser parsed = new OptionParser(words);
        if (parsed.job.has(Option.HELP) || parsed.job.has(Option.VERSION)) {
            RunHelp.print(parsed.job.has(Option.HELP));
            return 0;
        }
        return new RunCommand(binding, parsed).launch();
    }

    /** A bad setting is reported once here, and not by every rank. */
    public static Settings check(Map<String, String> variables) {
        return new Settings(Map.of(), Map.of(), variables);
    }

    private int launch() throws IOException, InterruptedException {
        Map<String, String> environment = variables.ofLauncher();
        RemoteShell remoteShell = RemoteShell.of(check(environment), environment);
        List<String> ignored = McaParameters.ignored(variables.common());
        if (!ignored.isEmpty()) {
            System.err.println("weft: these MCA parameters have no effect here: " + String.join(", ", ignored));
        }
        String limit = System.getenv().getOrDefault("MPIEXEC_TIMEOUT", "");
        int seconds = job.number(Option.TIMEOUT, 0, limit.isBlank() ? 0 : Options.number("MPIEXEC_TIMEOUT", limit, 0));
        JobLayout layout = new JobLayout(job, programs, environment);
        String trace = job.last(Option.TRACE);
        try (JobLauncher launcher = new JobLauncher(output, trace == null ? null : new TraceFile(Path.of(trace)))) {
            if (seconds > 0) {
                launcher.limit(Duration.ofSeconds(seconds));
            }
            reportProcessId();
            List<Program> prepared = new ArrayList<>();
            for (Options program : programs) {
                prepared.add(launcher.prepare(programOf(program, prepared.isEmpty())));
            }
            List<List<RankPlace>> places =
                    layout.place(hosts -> launcher.startDaemons(hosts, remoteShell), displayed.contains("allocation"));
            List<JobLauncher.Part> parts = new ArrayList<>();
            List<RankPlace> all = new ArrayList<>();
            for (int i = 0; i < prepared.size(); i++) {
                parts.add(new JobLauncher.Part(prepared.get(i), places.get(i)));
                all.addAll(places.get(i));
            }
            LaunchOptions options = launchOptions(all.size());
            display(layout, all);
            return job.has(Option.DO_NOT_LAUNCH) ? 0 : launcher.run(parts, options);
        }
    }

    private Program programOf(Options program, boolean isFirst) {
        Map<String, String> own = variables.of(program, isFirst);
        var _ = check(own);
        String classPath = program.last(Option.CLASS_PATH);
        String folder = program.last(Option.FOLDER);
        return new Program(
                binding,
                List.copyOf(program.command),
                classPath == null || folder == null ? classPath : ClassPath.absolute(classPath),
                List.copyOf(program.all(Option.JVM_OPTION)),
                own,
                Path.of("").toAbsolutePath().toString(),
                folder == null ? null : Path.of(folder).toAbsolutePath().toString(),
                null);
    }

    private void reportProcessId() {
        String file = job.last(Option.REPORT_PID, "");
        String id = file.isEmpty() ? "" : Long.toString(ProcessHandle.current().pid());
        try {
            switch (file) {
                case "" -> {}
                case "-" -> output.print(id);
                case "+" -> System.err.println(id);
                default -> Files.writeString(Path.of(file), id + "\n");
            }
        } catch (IOException e) {
            throw LaunchException.usage("--report-pid cannot write " + file + ": " + e);
        }
    }

    private LaunchOptions launchOptions(int ranks) {
        int debugged = LaunchOptions.NOBODY;
        int port = USUAL_DEBUG_PORT;
        String debug = job.last(Option.DEBUG);
        if (debug != null) {
            Matcher fields = Pattern.compile("(\\d{1,9})(?::(\\d{1,5}))?").matcher(debug);
            if (!fields.matches()) {
                throw LaunchException.usage("--debug takes RANK or RANK:PORT, not " + debug);
            }
            debugged = Integer.parseInt(fields.group(1));
            port = fields.group(2) == null ? port : Integer.parseInt(fields.group(2));
        }
        if (debugged >= ranks || port > LAST_PORT) {
            throw LaunchException.usage("--debug takes a rank from 0 to " + (ranks - 1) + " and a port up to "
                    + LAST_PORT + ", not " + debug);
        }
        return new LaunchOptions(
                job.number(Option.RANKS_PER_JVM, 1, 1), inputRank(ranks), debugged, port, variables.removed());
    }

    private int inputRank(int ranks) {
        String input = job.last(Option.INPUT);
        if (input == null || input.equals("none")) {
            return input == null ? 0 : LaunchOptions.NOBODY;
        }
        if (!input.matches("\\d{1,9}") || Integer.parseInt(input) >= ranks) {
            throw LaunchException.usage("--stdin is none or a rank from 0 to " + (ranks - 1) + ", not " + input);
        }
        return Integer.parseInt(input);
    }

    private void display(JobLayout layout, List<RankPlace> places) {
        for (Host host : displayed.contains("allocation") ? HostLists.merged(layout.allHosts()) : List.<Host>of()) {
            output.print(
                    "host " + host.name() + ": " + (host.slots() == Host.ITS_CORES ? "" : host.slots() + " slots, ")
                            + layout.topologyOf(host.name()).describe());
        }
        if (displayed.contains("map")) {
            Map<String, List<String>> ranks = new LinkedHashMap<>();
            for (int rank = 0; rank < places.size(); rank++) {
                ranks.computeIfAbsent(places.get(rank).host(), _ -> new ArrayList<>())
                        .add(Integer.toString(rank));
            }
            ranks.forEach((host, own) -> output.print("host " + host + ": ranks " + String.join(" ", own)));
        }
        for (int rank = 0; displayed.contains("bindings") && rank < places.size(); rank++) {
            RankPlace place = places.get(rank);
            output.printMessage("rank " + rank + " on " + place.host()
                    + (place.processors().isEmpty()
                            ? " is not bound"
                            : " is bound to " + layout.topologyOf(place.host()).describe(place.processors())));
        }
    }
}
