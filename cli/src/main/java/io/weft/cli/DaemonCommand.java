package io.weft.cli;

import io.weft.cli.launch.DaemonProcess;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code weft agent}, the daemon that the launcher starts on each other host. */
@Command(name = "agent", hidden = true, description = "Runs this host's part of a job. The launcher starts it.")
final class DaemonCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        DaemonProcess.run();
        return 0;
    }
}
