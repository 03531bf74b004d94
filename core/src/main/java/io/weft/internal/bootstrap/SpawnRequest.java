package io.weft.internal.bootstrap;

import java.util.List;

/**
 * A new job that a rank asks its launcher to start.
 *
 * @param port the port to which the new job connects
 */
public record SpawnRequest(String port, String classPath, List<Part> parts) {
    /** Some ranks that run one command in a folder. */
    public record Part(int ranks, List<String> command, String folder) {}
}
