package io.weft.cli.launch;

import java.io.Serializable;

/**
 * How a host starts its ranks.
 *
 * @param inputRank who gets the standard input, or {@link #NOBODY}
 */
public record Manner(int ranksPerJvm, int inputRank, boolean bindsToCores, boolean reportsBindings)
        implements Serializable {
    public static final int NOBODY = -1;
    public static final Manner PLAIN = new Manner(1, 0, false, false);
}
