package io.weft.cli.launch;

import static java.util.Objects.requireNonNull;

import io.weft.base.Machine;
import io.weft.base.Secret;
import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.Program;
import io.weft.cli.program.SourceCompiler;
import io.weft.cli.trace.TraceFile;
import io.weft.job.SpawnRequest;
import io.weft.mpi.Spawn;
import java.io.Console;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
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

/** One job on all its hosts, as the launcher sees it. */
public final class Launch implements Supervisor, AutoCloseable {
    /** What Open MPI's launcher exits with: ETIMEDOUT. */
    private static final int TIMED_OUT = 110;

    /** How long a launcher that has got a signal waits for the reader of its output. */
    private static final Duration LAST_FLUSH = Duration.ofSeconds(3);

    private static final int INPUT_BYTES = 32 * 1024;

    private final int id = new SecureRandom().nextInt(Integer.MAX_VALUE);
    private final Output output;
    private final @Nullable TraceFile trace;
    private final AtomicInteger jobs;

    /** The ranks on the launcher's host, of this job and of all that run beside it. */
    private final AtomicInteger allLocalRanks;

    private volatile int localRanks;
    private final int number;
    private final Roster roster;
    private final Site site;
    private final List<Branch> branches = new CopyOnWriteArrayList<>();
    private final List<Launch> spawned = new ArrayList<>();
    private boolean startsOwnRanks = true;
    private volatile @Nullable Plan plan;
    private volatile @Nullable Court court;
    private boolean closed;

    /** The ranks of one program, by their hosts. */
    public record Part(Program program, List<String> hosts) {}

    public Launch(Output output, @Nullable TraceFile trace) throws IOException {
        this(output, trace, new AtomicInteger(), new AtomicInteger());
        var _ = output.failure.thenAccept(roster::fail);
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
    }

    private Launch(Output output, @Nullable TraceFile trace, AtomicInteger jobs, AtomicInteger allLocalRanks)
            throws IOException {
        this.trace = trace;
        this.output = output;
        this.jobs = jobs;
        this.allLocalRanks = allLocalRanks;
        this.number = jobs.incrementAndGet();
        this.roster = new Roster(number > 1);
        this.site = new Site(id, this);
    }

    /** Compiles a program if it is a source file. */
    public Program prepare(Program program) throws IOException {
        return SourceCompiler.prepare(program, site::newFolder);
    }

    public void limit(Duration time) {
        CompletableFuture.delayedExecutor(time.toSeconds(), TimeUnit.SECONDS).execute(() -> {
            roster.fail(new Failure(
                    TIMED_OUT, "the job has reached its time limit of " + time.toSeconds() + " s" + stacks()));
            output.stopWaitingForStoppedReader();
        });
    }

    private String stacks() {
        return roster.hasJoiners() ? court().stacks() : "";
    }

    /** Starts an agent on each of the hosts that needs one, and returns the cores of all. It is called once at most. */
    public Map<String, Integer> reach(Collection<String> hosts, Remote remote) throws InterruptedException {
        startsOwnRanks = !remote.isSlurm();
        List<String> others = hosts.stream()
                .distinct()
                .filter(host -> remote.isSlurm() || !host.equals(Machine.name()))
                .toList();
        branches.addAll(Branch.start(others, remote, this));
        Map<String, Integer> cores = new HashMap<>(roster.awaitHosts(others.size()));
        cores.putIfAbsent(Machine.name(), Runtime.getRuntime().availableProcessors());
        return cores;
    }

    /** Runs the programs, and returns the job's exit status. */
    public int run(List<Part> parts, Manner manner) throws IOException, InterruptedException {
        if (trace != null) {
            trace.prepare();
        }
        start(parts, manner, false, "");
        Desk.open(site, plan(), this::stacks);
        Failure failure = awaitOutcome();
        stop();
        explain(failure);
        if (trace != null) {
            trace.write();
        }
        Failure loss = flushOutput();
        if (!Objects.equals(loss, failure)) {
            explain(loss);
        }
        return failure != null ? failure.status() : loss != null ? loss.status() : 0;
    }

    /** Output may be lost after the last rank has ended well, and the job has then failed all the same. */
    private @Nullable Failure flushOutput() throws InterruptedException {
        long dropped = output.flush();
        if (dropped > 0) {
            return new Failure(
                    TIMED_OUT, "at the time limit, nobody was reading the last " + dropped + " bytes of output");
        }
        return output.failure.isDone() ? output.failure.join() : null;
    }

    private void explain(@Nullable Failure failure) {
        if (failure != null && !failure.message().isEmpty()) {
            output.say(failure.message());
        }
    }

    private @Nullable Failure awaitOutcome() throws InterruptedException {
        if (roster.awaitOutcome() == null) {
            court().conclude();
        }
        return roster.awaitOutcome();
    }

    private void start(List<Part> parts, Manner manner, boolean parentIsNetworked, String parentPort)
            throws IOException {
        List<Plan.Seat> seats = seat(parts, manner.ranksPerJvm());
        localRanks = (int) seats.stream()
                .filter(seat -> seat.hostName().equals(Machine.name()))
                .count();
        boolean networked = parentIsNetworked || localRanks < seats.size();
        List<Program> programs = parts.stream().map(Part::program).toList();
        Plan made = new Plan(
                id,
                Secret.random().toHex(),
                programs,
                seats,
                manner,
                networked,
                isInteractive(),
                isTolerant(programs.getFirst()),
                trace != null,
                parentPort,
                allLocalRanks.getAndAdd(localRanks));
        court = new Court(made, roster, output);
        plan = made;
        output.begin(number, seats.size());
        roster.expect(seats.stream()
                .map(seat -> seat.hostName().equals(Machine.name()) ? "" : seat.hostName())
                .toList());
        branches.forEach(branch -> branch.send(made));
        if (startsOwnRanks) {
            site.start(made, Machine.name(), true);
        }
    }

    /** A JVM holds ranks of one program that follow each other on their host. */
    private static List<Plan.Seat> seat(List<Part> parts, int ranksPerJvm) {
        List<Plan.Seat> seats = new ArrayList<>();
        Map<String, Integer> hostNumbers = new HashMap<>();
        int processes = 0;
        for (int program = 0; program < parts.size(); program++) {
            Map<String, Integer> seated = new HashMap<>();
            Map<String, Integer> latest = new HashMap<>();
            for (String host : parts.get(program).hosts) {
                hostNumbers.putIfAbsent(host, hostNumbers.size());
                if ((seated.merge(host, 1, Integer::sum) - 1) % ranksPerJvm == 0) {
                    latest.put(host, processes++);
                }
                seats.add(
                        new Plan.Seat(host, hostNumbers.getOrDefault(host, 0), latest.getOrDefault(host, 0), program));
            }
        }
        return seats;
    }

    private static boolean isTolerant(Program program) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.putAll(program.variables());
        return new Settings(Map.of(), Map.of(), variables)
                .get(Setting.FAULT_TOLERANCE)
                .equals("ulfm");
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean isInteractive() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    @Override
    public void tell(Report report) {
        try {
            switch (report) {
                case Ready(String host, int cores) -> roster.ready(host, cores);
                case Published(int rank, byte[] address) -> roster.publish(rank, address);
                case Finalizing(int rank) -> court().finalizeBarrier.enter(rank);
                case Left(int rank) -> {
                    roster.leave(rank);
                    court().finalizeBarrier.leave(rank);
                }
                case Returned(int rank) -> court().retire(rank);
                case Ended(int rank, int status) -> court().end(rank, status);
                case Stated(int rank, byte[] statement) -> court().hear(rank, statement);
                case Lost lost -> lose(lost);
                case Recorded(int rank, byte[] bytes) ->
                    requireNonNull(trace).keep(rank + (number == 1 ? "" : "-of-job-" + number), bytes);
                case Failed(Failure failure) -> roster.fail(failure);
                case Noticed(String line) -> output.say(line);
                case Wrote(int rank, boolean toErrors, byte[] bytes) ->
                    output.write(new Output.Source(number, plan().seats().size(), rank, toErrors), bytes);
            }
        } catch (LaunchException e) {
            output.failure.complete(new Failure(e.status(), String.valueOf(e.getMessage())));
        }
    }

    private void lose(Lost lost) {
        Failure failure = new Failure(1, "host " + lost.hosts().getFirst() + " " + lost.reason());
        if (plan == null) {
            roster.fail(failure);
        } else {
            court().lose(lost.hosts(), failure);
        }
    }

    @Override
    public byte[] ask(Question question) throws IOException, InterruptedException {
        switch (question) {
            case AddressOf(int rank) -> {
                return roster.awaitAddress(rank);
            }
            case MoreInput _ -> {
                byte[] bytes = new byte[INPUT_BYTES];
                return Arrays.copyOf(bytes, Math.max(0, System.in.read(bytes)));
            }
            case NextNotice(int rank, byte[] statement) -> {
                return court().nextNotice(rank, statement);
            }
            case RoomForOutput(boolean forErrors) -> output.awaitRoom(forErrors);
            case SkippedFinalize(int millis) -> {
                return new byte[court().finalizeBarrier.awaitSkip(Duration.ofMillis(millis)) ? 1 : 0];
            }
            case HoldBack(int rank) -> court().arbiter.holdBack(rank);
            case Join(int rank) -> roster.join(rank);
            case Spawn(byte[] request) -> spawn(SpawnRequest.decode(request));
        }
        return new byte[0];
    }

    private Plan plan() {
        return requireNonNull(plan);
    }

    private Court court() {
        return requireNonNull(court);
    }

    /** Starts a job on the launcher's host that lives and fails with this one, and throws with the reason if it cannot. */
    private synchronized void spawn(SpawnRequest request) throws IOException {
        long ranks =
                request.parts().stream().mapToLong(SpawnRequest.Part::ranks).sum();
        if (closed || ranks > Mapper.MOST_RANKS) {
            throw new IOException("cannot spawn: "
                    + (closed
                            ? "the job is ending"
                            : "a job has at most " + Mapper.MOST_RANKS + " ranks, not " + ranks));
        }
        Launch child = new Launch(output, trace, jobs, allLocalRanks);
        try {
            List<Part> parts = new ArrayList<>();
            for (SpawnRequest.Part part : request.parts()) {
                parts.add(new Part(
                        child.prepare(programOf(part, request.classPath())),
                        Collections.nCopies(part.ranks(), Machine.name())));
            }
            child.start(parts, Manner.SPAWNED, plan().networked(), request.port());
        } catch (IOException | LaunchException e) {
            child.stop();
            throw new IOException("cannot spawn: " + e.getMessage(), e);
        }
        spawned.add(child);
        roster.adopt();
        Thread.ofPlatform().name("weft-spawned").daemon().start(() -> seeOut(child));
    }

    private Program programOf(SpawnRequest.Part part, String classPath) {
        Program parent = plan().programs().getFirst();
        Map<String, String> variables = new HashMap<>(parent.variables());
        variables.put(ClassPath.VARIABLE, classPath);
        return new Program(
                parent.face(),
                part.command(),
                null,
                parent.jvmOptions(),
                variables,
                parent.origin(),
                part.folder(),
                null);
    }

    private void seeOut(Launch child) {
        try {
            Failure failure = child.awaitOutcome();
            if (failure != null) {
                roster.fail(failure.ofSpawnedJob());
            }
            child.stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            roster.release();
        }
    }

    /** The launcher has got a signal, so the ranks' deaths are no news. */
    private void interrupt() {
        roster.fail(new Failure(1, ""));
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
            branches.forEach(Branch::stop);
            site.close();
            spawned.forEach(Launch::stop);
            for (Branch branch : branches) {
                branch.finish();
            }
            roster.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
