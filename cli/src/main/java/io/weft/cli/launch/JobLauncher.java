package io.weft.cli.launch;

import static java.util.Objects.requireNonNull;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.hosts.Topology;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.Program;
import io.weft.cli.program.SourceCompiler;
import io.weft.cli.trace.TraceFile;
import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.SpawnCodec;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Machine;
import io.weft.internal.util.Secret;
import java.io.Console;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs one job: starts its ranks on all hosts, serves their requests, and decides its exit status. */
public final class JobLauncher implements Supervisor, AutoCloseable {
    /** What Open MPI's launcher exits with: ETIMEDOUT. */
    private static final int TIMED_OUT = 110;

    /** How long a launcher that has got a signal waits for the reader of its output. */
    private static final Duration LAST_FLUSH = Duration.ofSeconds(3);

    private static final int INPUT_BYTES = 32 * 1024;

    private final int id = (int) Secret.randomLong() & Integer.MAX_VALUE;
    private final JobOutput output;
    private final @Nullable TraceFile trace;
    private final AtomicInteger jobs;

    /** The ranks on the launcher's host, of this job and of all that run beside it. */
    private final AtomicInteger allLocalRanks;

    private volatile int localRanks;
    private final int number;
    private final JobState state;
    private final NodeDaemon nodeDaemon;
    private final List<RemoteDaemon> remoteDaemons = new CopyOnWriteArrayList<>();
    private final List<JobLauncher> spawned = new ArrayList<>();
    private boolean startsOwnRanks = true;
    private volatile @Nullable LaunchPlan plan;
    private volatile @Nullable JobMonitorHost monitor;
    private boolean closed;

    /** One program, and the place of each of its ranks. */
    public record Part(Program program, List<RankPlace> places) {}

    public JobLauncher(JobOutput output, @Nullable TraceFile trace) throws IOException {
        this(output, trace, new AtomicInteger(), new AtomicInteger());
        var _ = output.failure.thenAccept(state::fail);
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
    }

    private JobLauncher(JobOutput output, @Nullable TraceFile trace, AtomicInteger jobs, AtomicInteger allLocalRanks)
            throws IOException {
        this.trace = trace;
        this.output = output;
        this.jobs = jobs;
        this.allLocalRanks = allLocalRanks;
        this.number = jobs.incrementAndGet();
        this.state = new JobState(number > 1);
        this.nodeDaemon = new NodeDaemon(id, this);
    }

    /** Returns a launcher that has no ranks of its own, and spawns a job for a process that it has not started. */
    public static JobLauncher ofSingleton() throws IOException {
        return new JobLauncher(new JobOutput(OutputFormat.PLAIN), null);
    }

    /** Waits for the jobs that {@link #ofSingleton} has spawned, and returns the exit status. */
    public int awaitSpawned() throws InterruptedException {
        Failure failure = state.awaitOutcome();
        stop();
        explain(failure);
        return statusAfterOutput(failure);
    }

    /** Compiles a program if it is a source file. */
    public Program prepare(Program program) throws IOException {
        return SourceCompiler.prepare(program, nodeDaemon::newFolder);
    }

    public void limit(Duration time) {
        CompletableFuture.delayedExecutor(time.toSeconds(), TimeUnit.SECONDS).execute(() -> {
            state.fail(new Failure(
                    TIMED_OUT, "the job has reached its time limit of " + time.toSeconds() + " s" + stacks()));
            output.stopWaitingForStoppedReader();
        });
    }

    private String stacks() {
        return state.hasAnyJoined() ? monitor().stacks() : "";
    }

    /** Starts a daemon on each of the hosts that needs one, and returns their topologies. It is called once at most. */
    public Map<String, Topology> startDaemons(Collection<Host> hosts, RemoteShell remoteShell)
            throws InterruptedException {
        startsOwnRanks = !remoteShell.isSlurm();
        List<String> others = hosts.stream()
                .map(Host::name)
                .distinct()
                .filter(host -> remoteShell.isSlurm() || !host.equals(Machine.name()))
                .toList();
        remoteDaemons.addAll(RemoteDaemon.start(others, remoteShell.withPortsOf(hosts), this));
        return state.awaitHosts(others.size());
    }

    /** Runs the programs, and returns the job's exit status. */
    public int run(List<Part> parts, LaunchOptions options) throws IOException, InterruptedException {
        if (trace != null) {
            trace.prepare();
        }
        start(parts, options, false, "");
        UserSignals.handle(this::signal);
        Thread control = ControlSocket.open(nodeDaemon, plan(), this::stacks);
        Failure failure = awaitOutcome();
        control.interrupt();
        stop();
        explain(failure);
        if (trace != null) {
            trace.write();
        }
        return statusAfterOutput(failure);
    }

    private int statusAfterOutput(@Nullable Failure failure) throws InterruptedException {
        Failure loss = flushOutput();
        if (!Objects.equals(loss, failure)) {
            explain(loss);
        }
        return failure != null ? failure.status() : loss != null ? loss.status() : 0;
    }

    /**
     * Waits for the output, and returns a failure if some was lost. That fails even a job whose ranks all succeeded.
     */
    private @Nullable Failure flushOutput() throws InterruptedException {
        long dropped = output.flush();
        if (dropped > 0) {
            return new Failure(
                    TIMED_OUT, "at the time limit, nobody was reading the last " + dropped + " bytes of output");
        }
        return output.failure.isDone() ? output.failure.join() : null;
    }

    private synchronized void signal(String name) {
        nodeDaemon.signal(name);
        remoteDaemons.forEach(daemon -> daemon.send(ControlMessage.of(ControlMessage.Kind.SIGNAL, 0, name)));
        spawned.forEach(job -> job.signal(name));
    }

    private void explain(@Nullable Failure failure) {
        if (failure != null && !failure.message().isEmpty()) {
            output.printMessage(failure.message());
        }
    }

    private @Nullable Failure awaitOutcome() throws InterruptedException {
        if (state.awaitOutcome() == null) {
            monitor().runFinalChecks();
        }
        return state.awaitOutcome();
    }

    private void start(List<Part> parts, LaunchOptions options, boolean parentIsNetworked, String parentPort)
            throws IOException {
        List<LaunchPlan.RankPlacement> placements = place(parts, options.ranksPerJvm());
        localRanks = (int) placements.stream()
                .filter(placement -> placement.hostName().equals(Machine.name()))
                .count();
        boolean networked = parentIsNetworked || localRanks < placements.size();
        List<Program> programs = parts.stream().map(Part::program).toList();
        LaunchPlan made = new LaunchPlan(
                id,
                Secret.random().toHex(),
                programs,
                placements,
                options,
                networked,
                isInteractive(),
                isTolerant(programs.getFirst()),
                trace != null,
                parentPort,
                allLocalRanks.getAndAdd(localRanks));
        monitor = new JobMonitorHost(made, state, output);
        plan = made;
        for (int rank = 0; rank < placements.size(); rank++) {
            output.begin(source(rank, false));
            output.begin(source(rank, true));
        }
        state.expect(placements.stream()
                .map(placement -> placement.hostName().equals(Machine.name()) ? "" : placement.hostName())
                .toList());
        if (!remoteDaemons.isEmpty()) {
            ControlMessage encoded = PlanCodec.encode(made);
            remoteDaemons.forEach(daemon -> daemon.send(encoded));
        }
        if (startsOwnRanks) {
            nodeDaemon.start(made, Machine.name(), true);
        }
    }

    /**
     * Gives each rank its host and process. A JVM holds only ranks of one program that are consecutive on their host.
     */
    private static List<LaunchPlan.RankPlacement> place(List<Part> parts, int ranksPerJvm) {
        List<LaunchPlan.RankPlacement> placements = new ArrayList<>();
        Map<String, Integer> hostNumbers = new HashMap<>();
        int processes = 0;
        for (int program = 0; program < parts.size(); program++) {
            Map<String, Integer> placed = new HashMap<>();
            Map<String, Integer> latest = new HashMap<>();
            for (RankPlace place : parts.get(program).places) {
                String host = place.host();
                hostNumbers.putIfAbsent(host, hostNumbers.size());
                if ((placed.merge(host, 1, Integer::sum) - 1) % ranksPerJvm == 0) {
                    latest.put(host, processes++);
                }
                placements.add(new LaunchPlan.RankPlacement(
                        host,
                        hostNumbers.getOrDefault(host, 0),
                        latest.getOrDefault(host, 0),
                        program,
                        place.processors()));
            }
        }
        return placements;
    }

    private static boolean isTolerant(Program program) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.putAll(program.variables());
        return new Settings(Map.of(), Map.of(), variables).get(Setting.FAULT_TOLERANCE);
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean isInteractive() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    @Override
    public void report(ControlMessage report) {
        try {
            handleReport(report, report.fields());
        } catch (IOException e) {
            state.fail(new Failure(1, "the launcher got a malformed " + report.kind() + " message: " + e));
        } catch (LaunchException e) {
            output.failure.complete(new Failure(e.status(), String.valueOf(e.getMessage())));
        }
    }

    private void handleReport(ControlMessage report, Unpacker in) throws IOException {
        switch (report.kind()) {
            case READY -> state.ready(in.readString(), Topology.decode(in.readBytes()));
            case FAILED -> state.fail(new Failure(in.readInt(), in.readString()));
            case LOST -> lose(in.readStrings(), in.readString());
            case PRINT -> output.printMessage(in.readString());
            case OUTPUT -> output.write(source(requireRank(report.number()), in.readBoolean()), in.readBytes());
            default -> handleRankReport(report.kind(), requireRank(report.number()), in);
        }
    }

    private OutputFormat.Source source(int rank, boolean isErrors) {
        LaunchPlan.RankPlacement place = plan().placements().get(rank);
        return new OutputFormat.Source(
                number, size(), rank, place.hostName(), place.host(), isErrors && !output.merges());
    }

    private void handleRankReport(ControlMessage.Kind kind, int rank, Unpacker in) throws IOException {
        switch (kind) {
            case PUBLISH -> state.publish(rank, in.readBytes());
            case FINALIZE -> monitor().finalizeBarrier.enter(rank);
            case LEAVE -> {
                state.leave(rank);
                monitor().finalizeBarrier.leave(rank);
            }
            case ABORT -> state.fail(Failure.ofAbort(rank, in.readInt(), in.readString()));
            case REPORT -> monitor().receive(rank, in.readBytes());
            case RETURNED -> monitor().markFinished(rank);
            case EXITED -> monitor().end(rank, in.readInt());
            case RECORDING -> {
                if (trace != null) {
                    trace.append(rank + (number == 1 ? "" : "-of-job-" + number), in.readBytes());
                }
            }
            default -> throw new ProtocolException("it is not a report");
        }
    }

    private void lose(List<String> hosts, String reason) throws ProtocolException {
        if (hosts.isEmpty()) {
            throw new ProtocolException("it names no host");
        }
        Failure failure = new Failure(1, "host " + hosts.getFirst() + " " + reason);
        if (plan == null) {
            state.fail(failure);
        } else {
            monitor().lose(hosts, failure);
        }
    }

    @Override
    public ControlMessage request(ControlMessage request) throws InterruptedException {
        try {
            return ControlMessage.ok(handleRequest(request.kind(), requireRank(request.number()), request.fields()));
        } catch (IOException e) {
            return ControlMessage.refusal(e);
        }
    }

    private byte[] handleRequest(ControlMessage.Kind kind, int rank, Unpacker in)
            throws IOException, InterruptedException {
        switch (kind) {
            case LOOKUP -> {
                return state.awaitAddress(requireRank(in.readInt()));
            }
            case READ_INPUT -> {
                byte[] bytes = new byte[INPUT_BYTES];
                return Arrays.copyOf(bytes, Math.max(0, System.in.read(bytes)));
            }
            case NEXT_NOTICE -> {
                return monitor().nextNotice(rank, in.readBytes());
            }
            case SKIPPED_FINALIZE -> {
                return new byte[monitor().finalizeBarrier.awaitSkip(Duration.ofMillis(in.readInt())) ? 1 : 0];
            }
            case AWAIT_ROOM -> output.awaitRoom(in.readBoolean());
            case AWAIT_CAUSE -> monitor().monitor.awaitCause(rank);
            case JOIN -> state.join(rank);
            case SPAWN ->
                spawn(SpawnCodec.decode(in.readBytes()), plan().programs().getFirst(), plan().networked());
            default -> throw new ProtocolException(kind + " is not a request");
        }
        return new byte[0];
    }

    private int requireRank(int rank) throws ProtocolException {
        if (rank < 0 || rank >= size()) {
            throw new ProtocolException("the job has no rank " + rank);
        }
        return rank;
    }

    private int size() {
        return plan == null ? 0 : plan().placements().size();
    }

    private LaunchPlan plan() {
        return requireNonNull(plan);
    }

    private JobMonitorHost monitor() {
        return requireNonNull(monitor);
    }

    /** Starts a spawned job on the launcher's host, or throws with the reason. If either job fails, both end. */
    public synchronized void spawn(SpawnRequest request, Program parent, boolean parentIsNetworked) throws IOException {
        long ranks =
                request.parts().stream().mapToLong(SpawnRequest.Part::ranks).sum();
        if (closed || ranks > Mapper.MOST_RANKS) {
            throw new IOException("cannot spawn: "
                    + (closed
                            ? "the job is ending"
                            : "a job has at most " + Mapper.MOST_RANKS + " ranks, not " + ranks));
        }
        JobLauncher child = new JobLauncher(output, trace, jobs, allLocalRanks);
        try {
            List<Part> parts = new ArrayList<>();
            for (SpawnRequest.Part part : request.parts()) {
                parts.add(new Part(
                        child.prepare(programOf(part, request.classPath(), parent)),
                        Collections.nCopies(part.ranks(), new RankPlace(Machine.name()))));
            }
            child.start(parts, LaunchOptions.SPAWNED, parentIsNetworked, request.port());
        } catch (IOException | LaunchException e) {
            child.stop();
            throw new IOException("cannot spawn: " + e.getMessage(), e);
        }
        spawned.add(child);
        state.addSpawnedJob();
        Thread.ofPlatform().name("weft-spawned").daemon().start(() -> superviseSpawned(child));
    }

    private static Program programOf(SpawnRequest.Part part, String classPath, Program parent) {
        Map<String, String> variables = new HashMap<>(parent.variables());
        variables.put(ClassPath.VARIABLE, classPath);
        return new Program(
                parent.binding(),
                part.command(),
                null,
                parent.jvmOptions(),
                variables,
                parent.origin(),
                part.folder(),
                null);
    }

    private void superviseSpawned(JobLauncher child) {
        try {
            Failure failure = child.awaitOutcome();
            if (failure != null) {
                state.fail(failure.ofSpawnedJob());
            }
            child.stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            state.removeSpawnedJob();
        }
    }

    /** Ends the job after a signal to the launcher. The empty failure keeps the ranks' deaths from being reported. */
    private void interrupt() {
        state.fail(new Failure(1, ""));
        stop();
        try {
            Thread.ofPlatform().name("weft-flush").daemon().start(this::close).join(LAST_FLUSH);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the job, and waits until its output is written. */
    @Override
    public void close() {
        stop();
        try {
            var _ = output.flush();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the ranks that still run, and queues the last of their output. It does not wait for the reader. */
    private synchronized void stop() {
        if (closed) {
            return;
        }
        closed = true;
        allLocalRanks.addAndGet(-localRanks);
        try {
            remoteDaemons.forEach(RemoteDaemon::stop);
            nodeDaemon.close();
            spawned.forEach(JobLauncher::stop);
            for (RemoteDaemon daemon : remoteDaemons) {
                daemon.finish();
            }
            state.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
