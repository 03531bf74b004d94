package io.weft.cli.launch;

/**
 * How a host starts its ranks.
 *
 * @param inputRank the rank that gets the standard input, or {@link #NOBODY}
 * @param debuggedRank the rank whose JVM waits for a debugger, or {@link #NOBODY}
 */
public record LaunchOptions(
        int ranksPerJvm,
        int inputRank,
        boolean bindsToCores,
        boolean reportsBindings,
        int debuggedRank,
        int debugPort) {
    public static final int NOBODY = -1;
    public static final LaunchOptions PLAIN = new LaunchOptions(1, 0, false, false, NOBODY, 0);
    static final LaunchOptions SPAWNED = new LaunchOptions(1, NOBODY, false, false, NOBODY, 0);
}
