package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.util.DaemonThread;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Spawns jobs for a process that no launcher has started, by running {@code weft spawn FILE} for each.
 *
 * <p>The file holds the request, and only this user can read it. The launcher deletes it once the ranks have started, or
 * else writes the reason into it and exits with {@link #REFUSED}. It ends its job when its standard input ends, and so
 * never outlives this process.
 */
public final class SingletonSpawner {
    public static final int REFUSED = 125;

    private static final Duration POLL = Duration.ofMillis(10);

    /** Where the core's jar lies below the root of a checkout, and of an installation. */
    private static final List<String> JAR_PLACES =
            List.of("cli/target/lib/weft.jar", "compat/c-abi/target/lib/weft.jar", "lib/weft.jar");

    private final List<Launcher> launchers = new CopyOnWriteArrayList<>();
    private final Consumer<WeftException> onFailure;
    private volatile boolean stopped;

    private record Launcher(Process process, CompletableFuture<Integer> status) {}

    public SingletonSpawner(Consumer<WeftException> onFailure) {
        this.onFailure = onFailure;
    }

    /** Returns once the ranks have started. */
    public void spawn(SpawnRequest request) {
        try {
            Path file = Files.createTempFile("weft-spawn-", "");
            try {
                Files.write(file, SpawnCodec.encode(request));
                Launcher launcher = new Launcher(start(file), new CompletableFuture<>());
                launchers.add(launcher);
                DaemonThread.start("spawned", () -> watch(launcher));
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new WeftException(ErrorClass.SPAWN, "cannot spawn: " + e.getMessage(), e);
        }
    }

    private static Process start(Path file) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command(), "spawn", file.toString())
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putIfAbsent("WEFT_JAVA_HOME", System.getProperty("java.home"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new IOException("a process that no launcher has started needs the command weft on its PATH", e);
        }
        try {
            while (Files.exists(file) && process.isAlive()) {
                process.waitFor(POLL);
            }
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new IOException("the thread was interrupted", e);
        }
        if (!Files.exists(file)) {
            return process;
        }
        if (process.exitValue() == REFUSED) {
            throw new WeftException(ErrorClass.SPAWN, Files.readString(file));
        }
        throw new IOException("the launcher exited with status " + process.exitValue());
    }

    /** Prefers the launcher that came with this jar, which is of the same version. */
    private static String command() {
        CodeSource source = SingletonSpawner.class.getProtectionDomain().getCodeSource();
        if (source != null && source.getLocation().getProtocol().equals("file")) {
            try {
                Path jar = Path.of(source.getLocation().toURI());
                for (String place : JAR_PLACES) {
                    Path command = jar.resolve("../".repeat(Path.of(place).getNameCount()) + "bin/weft")
                            .normalize();
                    if (jar.endsWith(place) && Files.isExecutable(command)) {
                        return command.toString();
                    }
                }
            } catch (URISyntaxException e) {
                // The PATH remains.
            }
        }
        return "weft";
    }

    private void watch(Launcher launcher) {
        int status = launcher.process.onExit().join().exitValue();
        boolean failed = status != 0 && !stopped;
        if (failed) {
            onFailure.accept(failure(status));
        }
        launcher.status.complete(failed ? status : 0);
    }

    private static WeftException failure(int status) {
        return new WeftException(ErrorClass.ABORTED, "a spawned job has failed with status " + status);
    }

    /** Ends the jobs that still run. */
    public void stop() {
        stopped = true;
        launchers.forEach(launcher -> launcher.process.destroy());
    }

    /** Waits until all the jobs have ended, as {@code weft run} does, and throws if one has failed. */
    public void awaitAll() {
        for (Launcher launcher : launchers) {
            int status = launcher.status.join();
            if (status != 0) {
                throw failure(status);
            }
        }
    }
}
