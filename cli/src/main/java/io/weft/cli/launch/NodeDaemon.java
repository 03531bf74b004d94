package io.weft.cli.launch;

import static java.util.Objects.requireNonNull;

import io.weft.cli.program.HeapShare;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.Program;
import io.weft.cli.program.RankCommand;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Machine;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a job's processes on this host, forwards their output, and ends them and removes their files. It runs inside
 * the launcher, and inside each {@link DaemonProcess}.
 */
final class NodeDaemon implements AutoCloseable {
    static final String FOLDER_PREFIX = "weft-job-";

    /** How long ranks have between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    /** The same for those that write a recording as they end. */
    private static final long RECORDING_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(2500);

    private static final int RECORDING_PIECE_BYTES = 1 << 20;

    private final Supervisor supervisor;
    private final Path folder;
    private final Watchdog watchdog;
    private final List<Process> processes = new ArrayList<>();
    private final List<LineRelay> relays = new ArrayList<>();
    private final List<SharedJvmOutput> sharedOutputs = new ArrayList<>();
    private final Map<Integer, Path> recordings = new HashMap<>();
    private @Nullable RankServer server;
    private volatile boolean failed;
    private boolean closed;

    /** Processes of one kind have the same command line. */
    private static List<Integer> kindOfProcess(int program, int ranks) {
        return List.of(program, ranks);
    }

    NodeDaemon(int id, Supervisor supervisor) throws IOException {
        this.supervisor = supervisor;
        this.folder = temporaryFolder().resolve(FOLDER_PREFIX + new UUID(Secret.randomLong(), Secret.randomLong()));
        this.watchdog = new Watchdog(folder, LaunchEnvironment.ID + "=" + id);
    }

    static Path temporaryFolder() {
        return Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
    }

    /** Returns the job's folder, which only this user can read, and which is removed with the job. */
    synchronized Path folder() throws IOException {
        if (closed) {
            throw new IOException("the job has ended");
        }
        // On Windows, the temporary folder is the user's own.
        return Machine.isPosix()
                ? Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectories(folder);
    }

    Path newFolder() {
        try {
            return Files.createTempDirectory(folder(), "part");
        } catch (IOException e) {
            throw new LaunchException(
                    1, "cannot make the temporary folder " + folder + "; set TMPDIR to another place");
        }
    }

    /** Starts the ranks of a host. Only the launcher itself has the standard input. */
    void start(LaunchPlan plan, String host, boolean hasInput) throws IOException {
        List<Integer> ranks = IntStream.range(0, plan.placements().size())
                .filter(rank -> plan.placements().get(rank).hostName().equals(host))
                .boxed()
                .toList();
        Collection<List<Integer>> ranksOfProcesses = ranks.stream()
                .collect(Collectors.groupingBy(
                        rank -> plan.placements().get(rank).process(), TreeMap::new, Collectors.toList()))
                .values();
        Map<List<Integer>, RankCommand.Line> commands =
                commands(plan, ranksOfProcesses, ranks.size() + plan.otherLocalRanks());

        Placement hosts = Placement.of(plan.placements().stream()
                .mapToInt(LaunchPlan.RankPlacement::host)
                .toArray());
        Placement jvms = Placement.of(plan.placements().stream()
                .mapToInt(LaunchPlan.RankPlacement::process)
                .toArray());
        Secret secret = Secret.fromHex(plan.secret());
        int port = listen(secret, ranks.size());
        for (List<Integer> together : ranksOfProcesses) {
            int program = plan.placements().get(together.getFirst()).program();
            LaunchEnvironment environment = new LaunchEnvironment(
                    plan.id(),
                    together,
                    together.stream()
                            .map(rank -> plan.placements().get(rank).processors())
                            .toList(),
                    plan.placements().size(),
                    hosts,
                    jvms,
                    plan.networked(),
                    port,
                    secret,
                    program,
                    plan.parentPort());
            Map<String, String> variables =
                    variablesForScripts(together.getFirst(), plan.placements().size(), ranks);
            start(
                    plan,
                    environment,
                    variables,
                    requireNonNull(commands.get(kindOfProcess(program, together.size()))),
                    hasInput);
        }
    }

    /** Returns the variables of Open MPI and Hydra by which a wrapper script chooses a GPU or a log file. */
    private static Map<String, String> variablesForScripts(int rank, int size, List<Integer> ranksOfHost) {
        Map<String, String> variables = new HashMap<>();
        put(variables, rank, "OMPI_COMM_WORLD_RANK", "PMI_RANK");
        put(variables, size, "OMPI_COMM_WORLD_SIZE", "OMPI_UNIVERSE_SIZE", "PMI_SIZE");
        put(
                variables,
                Collections.binarySearch(ranksOfHost, rank),
                "OMPI_COMM_WORLD_LOCAL_RANK",
                "OMPI_COMM_WORLD_NODE_RANK",
                "MPI_LOCALRANKID");
        put(variables, ranksOfHost.size(), "OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
        return variables;
    }

    private static void put(Map<String, String> variables, int value, String... names) {
        for (String name : names) {
            variables.put(name, Integer.toString(value));
        }
    }

    /** Sends one of {@link UserSignals#NAMES} to the ranks that run. */
    void signal(String name) {
        watchdog.signal(name);
    }

    private Map<List<Integer>, RankCommand.Line> commands(
            LaunchPlan plan, Collection<List<Integer>> ranksOfProcesses, int ranksOfHost) {
        Map<Program.Compiled, Path> unpacked = new HashMap<>();
        Map<List<Integer>, RankCommand.Line> commands = new HashMap<>();
        for (List<Integer> ranks : ranksOfProcesses) {
            int program = plan.placements().get(ranks.getFirst()).program();
            commands.computeIfAbsent(kindOfProcess(program, ranks.size()), _ -> {
                RankCommand command =
                        new RankCommand(plan.programs().get(program), new HeapShare(ranks.size(), ranksOfHost));
                RankCommand.Line line = command.line(compiled -> unpacked.computeIfAbsent(compiled, this::unpack));
                return plan.options().ranksPerJvm() > 1
                        ? line.shared(plan.options().inputRank())
                        : line;
            });
        }
        return commands;
    }

    private Path unpack(Program.Compiled compiled) {
        Path classes = newFolder();
        compiled.files().forEach((name, bytes) -> {
            try {
                Files.createDirectories(classes.resolve(name).resolveSibling("."));
                Files.write(classes.resolve(name), bytes);
            } catch (IOException e) {
                throw new LaunchException(1, "cannot write to " + folder + ": " + e.getMessage());
            }
        });
        return classes;
    }

    private synchronized int listen(Secret secret, int ranks) throws IOException {
        server = new RankServer(supervisor, secret, ranks);
        return server.port();
    }

    private synchronized void start(
            LaunchPlan plan,
            LaunchEnvironment environment,
            Map<String, String> variables,
            RankCommand.Line command,
            boolean hasInput) {
        if (closed || (failed && !plan.tolerant())) {
            return;
        }
        RankCommand.Line line = environment.ranks().contains(plan.options().debuggedRank())
                ? command.debugged(plan.options().debugPort())
                : command;
        if (plan.traced()) {
            Path recording = newFolder().resolve("rank.jfr");
            recordings.put(environment.ranks().getFirst(), recording);
            line = line.recorded(recording);
        }
        line = line.ofRank(environment.ranks().getFirst(), environment.size());
        ProcessBuilder builder = new ProcessBuilder(
                        line.boundTo(environment.processors().getFirst()))
                .directory(line.folder().toFile());
        for (String name : plan.options().removedVariables()) {
            if (!plan.programs().get(environment.program()).variables().containsKey(name)) {
                builder.environment().remove(name);
            }
        }
        builder.environment().putAll(line.variables());
        builder.environment().putAll(variables);
        builder.environment().putAll(environment.variables());
        boolean reads = environment.ranks().contains(plan.options().inputRank());
        builder.redirectInput(
                !reads
                        ? ProcessBuilder.Redirect.from(ProcessBuilder.Redirect.DISCARD.file())
                        : hasInput ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        try {
            Process process = builder.start();
            watch(plan, environment.ranks(), process, environment.size() == 1 || (reads && plan.interactive()));
            if (reads && !hasInput) {
                Thread.ofPlatform().name("weft-input").daemon().start(() -> feed(process));
            }
        } catch (IOException e) {
            failed = true;
            supervisor.fail(
                    LaunchException.NOT_FOUND,
                    "cannot start rank " + environment.ranks().getFirst() + ": " + ErrorHints.on(e));
        }
    }

    /** Feeds the launcher's standard input to a remote rank, no faster than the rank reads it. */
    private void feed(Process process) {
        try (OutputStream in = process.getOutputStream()) {
            byte[] bytes;
            do {
                ControlMessage reply = supervisor.request(ControlMessage.of(Kind.READ_INPUT, 0));
                bytes = reply.kind() == Kind.OK ? reply.fields().readBytes() : new byte[0];
                in.write(bytes);
                in.flush();
            } while (bytes.length > 0);
        } catch (IOException | InterruptedException e) {
            // The rank has closed its input, or has ended.
        }
    }

    private void watch(LaunchPlan plan, List<Integer> ranks, Process process, boolean showsPrompts) {
        watchdog.started(process);
        processes.add(process);
        relay(process.getInputStream(), false, ranks.getFirst(), plan, showsPrompts);
        relay(process.getErrorStream(), true, ranks.getFirst(), plan, showsPrompts);
        var _ = process.onExit().thenRun(() -> {
            watchdog.ended(process);
            if (process.exitValue() != 0) {
                failed = true;
            }
            ranks.forEach(rank -> supervisor.report(ControlMessage.of(Kind.EXITED, rank, process.exitValue())));
        });
    }

    private void relay(InputStream stream, boolean isErrors, int firstRank, LaunchPlan plan, boolean showsPrompts) {
        BiConsumer<Integer, byte[]> report =
                (rank, bytes) -> supervisor.report(ControlMessage.of(Kind.OUTPUT, rank, isErrors, bytes));
        Consumer<byte[]> sink = bytes -> report.accept(firstRank, isErrors ? HeapShare.withoutNotice(bytes) : bytes);
        if (plan.options().ranksPerJvm() > 1) {
            SharedJvmOutput shared = new SharedJvmOutput(firstRank, report);
            sharedOutputs.add(shared);
            sink = shared::accept;
        }
        relays.add(new LineRelay(stream, showsPrompts, sink, () -> askForRoom(isErrors)));
    }

    private CompletableFuture<Void> askForRoom(boolean forErrors) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        supervisor.request(ControlMessage.of(Kind.AWAIT_ROOM, 0, forErrors));
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                Thread.ofVirtual()::start);
    }

    /** Ends the ranks that still run, and passes on the last of their output. */
    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try {
            terminate();
            sendRecordings();
            if (server != null) {
                server.close();
            }
            watchdog.finish();
            relays.forEach(LineRelay::drain);
            for (LineRelay relay : relays) {
                relay.awaitEnd();
            }
            sharedOutputs.forEach(SharedJvmOutput::finish);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sends the flight recordings to the launcher. A JVM that was killed has written none. */
    private void sendRecordings() throws IOException {
        for (Map.Entry<Integer, Path> recording : recordings.entrySet()) {
            if (Files.exists(recording.getValue())) {
                sendRecording(recording.getKey(), recording.getValue());
            }
        }
    }

    private void sendRecording(int rank, Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            while (in.available() > 0) {
                supervisor.report(ControlMessage.of(Kind.RECORDING, rank, in.readNBytes(RECORDING_PIECE_BYTES)));
            }
        }
    }

    // Signals go through the handles: Process.destroy would also close the pipes, and lose the output in them.
    private void terminate() throws InterruptedException {
        List<Process> alive = processes.stream().filter(Process::isAlive).toList();
        for (Process process : alive) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroy();
            descendants.forEach(ProcessHandle::destroy);
        }
        long deadline = System.nanoTime() + (recordings.isEmpty() ? GRACE_NANOS : RECORDING_GRACE_NANOS);
        for (Process process : alive) {
            process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        alive.forEach(process -> process.toHandle().destroyForcibly());
        for (Process process : alive) {
            process.waitFor(GRACE_NANOS, TimeUnit.NANOSECONDS);
        }
    }
}
