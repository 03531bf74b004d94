package io.weft.cli.launch;

import io.weft.base.Secret;
import io.weft.cli.program.LaunchException;
import io.weft.job.LaunchTicket;
import io.weft.job.SpawnRequest;
import java.io.Console;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One job on this machine, from its first process to the removal of its last trace. */
public final class Launch implements AutoCloseable {
    /** How long ranks have between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    public static final int MOST_RANKS = 4096;

    private final int size;
    private final int id = new SecureRandom().nextInt(Integer.MAX_VALUE);
    private final Secret secret = Secret.random();
    private final Path folder;
    private final Roster roster;
    private final Watchdog watchdog;
    private final RankServer server;
    private final Outlet output;
    private final Outlet errors;
    private final Program.Resolver resolver;
    private final String parentPort;
    private final List<Launch> spawned = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();
    private final List<LineRelay> relays = new ArrayList<>();
    private boolean closed;

    public Launch(int size, Program.Resolver resolver) throws IOException {
        this(size, resolver, null, "");
    }

    private Launch(int size, Program.Resolver resolver, @Nullable Launch parent, String parentPort) throws IOException {
        Object outputLock = new Object();
        this.output = parent == null ? new Outlet(FileDescriptor.out, outputLock) : parent.output;
        this.errors = parent == null ? new Outlet(FileDescriptor.err, outputLock) : parent.errors;
        this.resolver = resolver;
        this.parentPort = parentPort;
        this.size = size;
        this.roster = new Roster(size, parent != null);
        this.folder = Path.of(
                System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")),
                "weft-job-" + UUID.randomUUID());
        this.watchdog = new Watchdog(folder, LaunchTicket.ID + "=" + id);
        this.server = new RankServer(roster, secret, size, this::spawn);
        if (parent == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
        }
    }

    /** Returns a folder that only this user can read, and that is removed with the job. */
    public Path folder() {
        try {
            return Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new LaunchException(
                    1, "cannot make the temporary folder " + folder + "; set TMPDIR to another place");
        }
    }

    /** Runs the programs, and returns the job's exit status. */
    public int run(List<Program> programs) throws IOException, InterruptedException {
        start(programs);
        Failure failure = roster.awaitOutcome();
        close();
        if (failure == null) {
            return 0;
        }
        if (!failure.message().isEmpty()) {
            byte[] line = ("weft: " + failure.message() + "\n").getBytes(System.err.charset());
            errors.write(this, line, line.length);
        }
        return failure.status();
    }

    /** Starts a job that lives and fails with this one, and throws with the reason if it cannot. */
    private synchronized void spawn(SpawnRequest request) throws IOException {
        long ranks =
                request.parts().stream().mapToLong(SpawnRequest.Part::ranks).sum();
        if (closed || ranks > MOST_RANKS) {
            throw new IOException(
                    closed ? "the job is ending" : "a job has at most " + MOST_RANKS + " ranks, not " + ranks);
        }
        Launch child = new Launch((int) ranks, resolver, this, request.port());
        try {
            List<Program> programs = new ArrayList<>();
            for (SpawnRequest.Part part : request.parts()) {
                programs.add(resolver.resolve(
                        part, request.classPath(), () -> child.folder().resolve("program-" + programs.size())));
            }
            child.start(programs);
        } catch (IOException | LaunchException e) {
            child.close();
            throw new IOException(e.getMessage(), e);
        }
        spawned.add(child);
        roster.adopt();
        Thread.ofPlatform().name("weft-spawned").daemon().start(() -> {
            try {
                Failure failure = child.roster.awaitOutcome();
                if (failure != null) {
                    roster.fail(failure.ofSpawnedJob());
                }
                child.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                roster.release();
            }
        });
    }

    private void start(List<Program> programs) {
        int rank = 0;
        for (int number = 0; number < programs.size(); number++) {
            for (int i = 0; i < programs.get(number).ranks() && !roster.hasFailed(); i++) {
                start(rank++, programs.get(number), number);
            }
        }
    }

    private synchronized void start(int rank, Program program, int number) {
        if (closed) {
            return;
        }
        ProcessBuilder builder = new ProcessBuilder(program.command())
                .directory(program.workingFolder().toFile());
        // Inherited values that are put back would be encoded anew, which damages those that are not valid text.
        program.environment().forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                builder.environment().put(name, value);
            }
        });
        builder.environment()
                .putAll(new LaunchTicket(id, rank, size, server.port(), secret, number, parentPort).variables());
        builder.redirectInput(
                rank == 0 && parentPort.isEmpty()
                        ? ProcessBuilder.Redirect.INHERIT
                        : ProcessBuilder.Redirect.from(new File("/dev/null")));
        try {
            watch(rank, builder.start());
        } catch (IOException e) {
            roster.fail(new Failure(LaunchException.NOT_FOUND, "cannot start rank " + rank + ": " + e.getMessage()));
        }
    }

    private void watch(int rank, Process process) {
        watchdog.started(process);
        processes.add(process);
        boolean showsPrompts = size == 1 || (rank == 0 && isInteractive());
        Runnable broken = () -> roster.fail(Failure.OUTPUT_CLOSED);
        relays.add(new LineRelay(process.getInputStream(), output, showsPrompts, broken));
        relays.add(new LineRelay(process.getErrorStream(), errors, showsPrompts, broken));
        var _ = process.onExit().thenRun(() -> {
            watchdog.ended(process);
            roster.end(rank, process.exitValue());
        });
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean isInteractive() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    /** The launcher has got a signal, so the ranks' deaths are no news. */
    private void interrupt() {
        roster.fail(new Failure(1, ""));
        close();
    }

    /** Ends the ranks that still run, and passes on the last of their output. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            terminate();
            spawned.forEach(Launch::close);
            server.close();
            watchdog.finish();
            for (LineRelay relay : relays) {
                relay.finish();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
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
        long deadline = System.nanoTime() + GRACE_NANOS;
        for (Process process : alive) {
            process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        alive.forEach(process -> process.toHandle().destroyForcibly());
        for (Process process : alive) {
            process.waitFor(GRACE_NANOS, TimeUnit.NANOSECONDS);
        }
    }
}
