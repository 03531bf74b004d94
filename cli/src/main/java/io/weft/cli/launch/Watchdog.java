package io.weft.cli.launch;

import io.weft.cli.program.Installation;
import io.weft.internal.util.Machine;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * A shell that kills leftover processes and removes the job's folder. It is a separate process, so it works even if the
 * launcher gets SIGKILL.
 */
final class Watchdog {
    private static final long TIME_LIMIT_SECONDS = 10;

    private final Process shell;
    private final PrintStream events;

    Watchdog(Path folder, String mark) throws IOException {
        ProcessBuilder builder = Machine.isPosix()
                ? new ProcessBuilder("/bin/sh", "-c", script(), "weft-watchdog", folder.toString(), mark)
                // This one only waits for the end of its input, and removes the folder.
                : new ProcessBuilder("cmd", "/c", "sort", "&", "rmdir", "/s", "/q", folder.toString());
        shell = builder.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        events = new PrintStream(shell.getOutputStream(), true, StandardCharsets.US_ASCII);
    }

    private static String script() throws IOException {
        return Files.readString(Installation.file("libexec", "watchdog"));
    }

    void started(Process rank) {
        events.println("started " + rank.pid());
    }

    void ended(Process rank) {
        events.println("ended " + rank.pid());
    }

    /** Java can send only SIGTERM and SIGKILL. */
    void signal(String name) {
        events.println("signal " + name);
    }

    /** Starts the clean-up, and waits for it. */
    void finish() throws InterruptedException {
        events.println("done");
        events.close();
        shell.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
    }
}
