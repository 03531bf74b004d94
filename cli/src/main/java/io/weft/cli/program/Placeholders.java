package io.weft.cli.program;

import java.util.List;

/**
 * Words of a program that are replaced as each rank starts. They begin with NUL, which no argument that a user gives can
 * hold.
 */
public final class Placeholders {
    public static final String RANK = "\0rank";
    public static final String SIZE = "\0size";

    /** An argument that is a colon, which would otherwise begin another program. */
    public static final String COLON = "\0colon";

    private Placeholders() {}

    static List<String> replace(List<String> words, int rank, int size) {
        String[] replaced = words.toArray(new String[0]);
        for (int i = 0; i < replaced.length; i++) {
            replaced[i] = switch (replaced[i]) {
                case RANK -> Integer.toString(rank);
                case SIZE -> Integer.toString(size);
                case COLON -> ":";
                default -> replaced[i];
            };
        }
        return List.of(replaced);
    }
}
