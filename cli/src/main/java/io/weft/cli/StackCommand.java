package io.weft.cli;

import io.weft.cli.launch.ControlSocket;
import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code weft stack}. */
@Command(name = "stack", description = "Shows where each rank of a running job is, without stopping it.")
final class StackCommand implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "The job's number in weft ps, which is its launcher's process id.")
    private long job;

    @Override
    public Integer call() throws IOException {
        ControlSocket.Entry entry = ControlSocket.list().stream()
                .filter(each -> each.launcher() == job)
                .findFirst()
                .orElseThrow(() -> new LaunchException(1, "there is no job " + job + "; weft ps lists them"));
        String stacks = entry.stacks();
        System.out.println("job " + job + ": " + entry.program()
                + (stacks.isEmpty() ? "\n  no rank has called Mpi.init() or MPI.Init()" : stacks));
        return 0;
    }
}
