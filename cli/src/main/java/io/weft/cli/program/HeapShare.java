package io.weft.cli.program;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A JVM's share of its host's memory. By itself each JVM takes up to a quarter, which many ranks cannot all have. So the
 * heaps of a host get half of it together, and the rest is for off-heap memory, C programs and the system.
 *
 * @param ranksOfJvm the ranks in this JVM
 * @param ranksOfHost the ranks on its host, with those of the jobs that run beside a spawned one
 */
public record HeapShare(int ranksOfJvm, int ranksOfHost) {
    /** The options by which a user sizes the heap. */
    static final Pattern OWN_SIZE =
            Pattern.compile("-Xm[xsn]|-XX:(\\w*RAM|\\w*HeapSize|(Max)?NewSize|\\+AggressiveHeap|VMOptionsFile)");

    /** The JVM's own default has this limit too. A larger heap loses compressed pointers, and with them the cache. */
    static final String LIMIT = "-XX:ErgoHeapSizeLimit=30g";

    /** The options of a {@code java} that a script starts. Those on its command line win. */
    static final String VARIABLE = "JDK_JAVA_OPTIONS";

    private static final Pattern NOTICE = Pattern.compile("NOTE: Picked up " + VARIABLE
            + ":( -XX:(MaxRAMPercentage|InitialRAMPercentage)=[\\d.E-]+| -XX:CompressedClassSpaceSize=\\d+m)+\n");

    private static final double PERCENT_OF_A_LONE_JVM = 25;
    private static final double PERCENT_OF_ALL_HEAPS = 50;

    /** As in the JVM's defaults. */
    private static final int MAXIMUM_TO_INITIAL = 16;

    /** Returns none where the JVM's default is the share. */
    List<String> options() {
        double percent = ranksOfJvm * Math.min(PERCENT_OF_A_LONE_JVM, PERCENT_OF_ALL_HEAPS / ranksOfHost);
        return percent == PERCENT_OF_A_LONE_JVM
                ? List.of()
                : List.of(
                        "-XX:MaxRAMPercentage=" + percent, "-XX:InitialRAMPercentage=" + percent / MAXIMUM_TO_INITIAL);
    }

    /** Removes the line in which {@code java} repeats the variable, if that holds only the launcher's options. */
    public static byte[] withoutNotice(byte[] errors) {
        return NOTICE.matcher(new String(errors, StandardCharsets.ISO_8859_1))
                .replaceAll("")
                .getBytes(StandardCharsets.ISO_8859_1);
    }
}
