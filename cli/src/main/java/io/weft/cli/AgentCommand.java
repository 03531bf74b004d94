package io.weft.cli;

import io.weft.cli.launch.Agent;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** What the launcher starts on each other host. */
@Command(name = "agent", hidden = true, description = "Runs this host's part of a job. The launcher starts it.")
final class AgentCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        Agent.run();
        return 0;
    }
}
