package io.weft.cli.launch;

import io.weft.base.Secret;
import io.weft.cli.program.LaunchException;
import io.weft.job.LaunchTicket;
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
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** One job on this machine, from its first process to the removal of its last trace. */
public final class Launch implements AutoCloseable {
    /** How long ranks have between SIGTERM and SIGKILL. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    private final int size;
    private final int id = new SecureRandom().nextInt(Integer.MAX_VALUE);
    private final Secret secret = Secret.random();
    private final Path folder;
    private final Roster roster;
    private final Watchdog watchdog;
    private final RankServer server;
    private final Object outputLock = new Object();
    private final Outlet output = new Outlet(FileDescriptor.out, outputLock);
    private final Outlet errors = new Outlet(FileDescriptor.err, outputLock);
    private final List<Process> processes = new ArrayList<>();
    private final List<LineRelay> relays = new ArrayList<>();
    private boolean closed;

    public Launch(int size) throws IOException {
        this.size = size;
        this.roster = new Roster(size);
        this.folder = Path.of(
                System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")),
                "weft-job-" + UUID.randomUUID());
        this.watchdog = new Watchdog(folder, LaunchTicket.ID + "=" + id);
        this.server = new RankServer(roster, secret, size);
        Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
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

    /** Runs a command as every rank, and returns the job's exit status. */
    public int run(List<String> command, Map<String, String> environment) throws IOException, InterruptedException {
        for (int rank = 0; rank < size && !roster.hasFailed(); rank++) {
            start(rank, command, environment);
        }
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

    private synchronized void start(int rank, List<String> command, Map<String, String> environment) {
        if (closed) {
            return;
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        // Inherited values that are put back would be encoded anew, which damages those that are not valid text.
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                builder.environment().put(name, value);
            }
        });
        builder.environment().putAll(new LaunchTicket(id, rank, size, server.port(), secret).variables());
        builder.redirectInput(
                rank == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.from(new File("/dev/null")));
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
