package io.weft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One of the project's commands, run as a user would run it, with a time limit. */
public final class Command {
    public static final Path ROOT = Path.of(System.getProperty("project.root")).normalize();

    /** In a short job the second compiler takes a third of the time, and gives nothing back. */
    public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    /** Where {@code libexec/install-peers} puts Open MPI and MPICH. */
    public static final Path PEERS = Path.of(
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "weft",
            "peers");

    private final ProcessBuilder builder;
    private String input = "";
    private Duration limit = Duration.ofSeconds(Long.getLong("command.seconds", 150));

    private Command(List<String> words) {
        builder = new ProcessBuilder(words);
    }

    /** The program is absolute, or relative to the project's root. */
    public static Command of(String program, List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        words.addFirst(ROOT.resolve(program).toString());
        return new Command(words);
    }

    public static Command of(String program, String... arguments) {
        return of(program, List.of(arguments));
    }

    public static Command shell(String script, String... arguments) {
        return of(
                "/bin/sh",
                Stream.concat(Stream.of("-c", script, "sh"), Stream.of(arguments))
                        .toList());
    }

    /** Starts a class of the tests as a job. */
    public static Command job(int ranks, Class<?> main, String... arguments) {
        List<String> words = new ArrayList<>(List.of("-np", Integer.toString(ranks), "-J=" + QUICK_START));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        words.addAll(List.of(arguments));
        return of("bin/mpirun", words);
    }

    /** Starts a class of the tests in a JVM of its own, with no launcher. */
    public static Command java(Class<?> main, String... arguments) {
        return java(main.getName(), arguments);
    }

    public static Command java(String classOrSource, String... arguments) {
        List<String> words = new ArrayList<>(
                List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC", "-XX:+PerfDisableSharedMem"));
        // Otherwise a full collection leaves some garbage, which a test of leaks would count.
        words.add("-XX:MarkSweepDeadRatio=0");
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), classOrSource));
        words.addAll(List.of(arguments));
        return of(System.getProperty("java.home") + "/bin/java", words);
    }

    /** Gives the ranks of a {@link #job} both compilers. */
    public Command optimized() {
        builder.command().remove("-J=" + QUICK_START);
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public Command with(String variable, String value) {
        builder.environment().put(variable, value);
        return this;
    }

    public Command without(String variable) {
        builder.environment().remove(variable);
        return this;
    }

    public Command within(Duration time) {
        limit = time;
        return this;
    }

    public Command reading(String text) {
        input = text;
        return this;
    }

    public Outcome run() {
        try (Running running = start()) {
            return running.finish();
        }
    }

    public Running start() {
        try {
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(StandardCharsets.UTF_8));
            }
            return new Running(process, limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A command under way. Closing it kills it. */
    public static final class Running implements AutoCloseable {
        private final Process process;
        private final BufferedReader output;
        private final FutureTask<String> errors;

        private Running(Process process, Duration limit) {
            this.process = process;
            this.output = process.inputReader(StandardCharsets.UTF_8);
            this.errors = new FutureTask<>(
                    () -> process.errorReader(StandardCharsets.UTF_8).readAllAsString());
            Thread.ofPlatform().daemon().start(errors);
            var _ = process.onExit()
                    .orTimeout(limit.toSeconds(), TimeUnit.SECONDS)
                    .whenComplete((_, _) -> close());
        }

        public ProcessHandle handle() {
            return process.toHandle();
        }

        public String nextLine() throws IOException {
            String line = output.readLine();
            assertThat(line).as(() -> "a line from " + finish()).isNotNull();
            return line;
        }

        /** Passes each line on as it comes, until the output ends. */
        public Running follow(Consumer<String> reader) {
            output.lines().forEach(reader);
            return this;
        }

        /** Waits for the end, and returns the output that has not been read. */
        public Outcome finish() {
            try {
                String rest = output.readAllAsString();
                return new Outcome(process.waitFor(), rest, errors.get());
            } catch (IOException | InterruptedException | ExecutionException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void close() {
            process.toHandle().destroyForcibly();
        }
    }
}
