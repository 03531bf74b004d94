package io.weft.cli.launch;

import java.util.List;

/**
 * How a host starts its ranks.
 *
 * @param inputRank the rank that gets the standard input, or {@link #NOBODY}
 * @param debuggedRank the rank whose JVM waits for a debugger, or {@link #NOBODY}
 * @param removedVariables those that the ranks do not inherit
 */
public record LaunchOptions(
        int ranksPerJvm, int inputRank, int debuggedRank, int debugPort, List<String> removedVariables) {
    public static final int NOBODY = -1;
    static final LaunchOptions SPAWNED = new LaunchOptions(1, NOBODY, NOBODY, 0, List.of());
}
