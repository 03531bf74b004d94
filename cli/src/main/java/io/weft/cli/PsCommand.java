package io.weft.cli;

import io.weft.cli.launch.ControlSocket;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code weft ps}. */
@Command(name = "ps", description = "Lists the jobs that this user has started on this host.")
final class PsCommand implements Callable<Integer> {
    private static final String ROW = "%-8s %6s %6s %9s  %s%n";

    @Override
    public Integer call() throws IOException {
        System.out.printf(ROW, "JOB", "RANKS", "HOSTS", "TIME", "PROGRAM");
        for (ControlSocket.Entry job : ControlSocket.list()) {
            Duration age = Duration.between(job.start(), Instant.now());
            System.out.printf(
                    ROW,
                    job.launcher(),
                    job.ranks(),
                    job.hosts(),
                    "%d:%02d:%02d".formatted(age.toHours(), age.toMinutesPart(), age.toSecondsPart()),
                    job.program());
        }
        return 0;
    }
}
