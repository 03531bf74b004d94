package io.weft.cli.launch;

import io.weft.job.SpawnRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What some consecutive ranks of a job run. */
public record Program(int ranks, List<String> command, Map<String, String> environment, Path workingFolder) {
    /** Makes the programs of a job that a rank spawns. */
    public interface Resolver {
        /** The folder is for what has to be compiled. */
        Program resolve(SpawnRequest.Part part, String classPath, Supplier<Path> folder) throws IOException;
    }
}
