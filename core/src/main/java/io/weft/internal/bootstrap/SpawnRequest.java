package io.weft.internal.bootstrap;

import java.util.List;

/**
 * What a rank asks its launcher to start, as a new job.
 *
 * @param port where the new job is to call
 */
public record SpawnRequest(String port, String classPath, List<Part> parts) {
    /** Some ranks that run one command in a folder. */
    public record Part(int ranks, List<String> command, String folder) {}
}
