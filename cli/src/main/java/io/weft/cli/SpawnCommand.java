package io.weft.cli;

import io.weft.cli.launch.JobLauncher;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Program;
import io.weft.internal.bootstrap.launcher.SingletonSpawner;
import io.weft.internal.bootstrap.launcher.SpawnCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code weft spawn}, the launcher that a {@link SingletonSpawner} starts. */
@Command(
        name = "spawn",
        hidden = true,
        description = "Runs a job for a process that has no launcher. That process starts it.")
final class SpawnCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The request.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException, InterruptedException {
        Thread.ofPlatform().name("weft-parent").daemon().start(SpawnCommand::exitWithParent);
        String origin = Path.of("").toAbsolutePath().toString();
        Program parent = new Program(MpiBinding.OPEN_MPI, List.of(), null, List.of(), Map.of(), origin, null, null);
        try (JobLauncher launcher = JobLauncher.ofSingleton()) {
            try {
                launcher.spawn(SpawnCodec.decode(Files.readAllBytes(file)), parent, false);
            } catch (IOException e) {
                Files.writeString(file, String.valueOf(e.getMessage()));
                return SingletonSpawner.REFUSED;
            }
            Files.delete(file);
            return launcher.awaitSpawned();
        }
    }

    /** The parent writes nothing, and its end of the pipe closes when it ends. */
    private static void exitWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // That is the parent's end too.
        }
        System.exit(1);
    }
}
