package io.weft.cli.launch;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/**
 * What goes before each line of the ranks' output, and where the lines go. The prefix and the names of files are patterns for {@link #expand}.
 *
 * @param merges whether the standard error counts as standard output
 * @param onlyRank the rank whose output alone is kept, or {@link LaunchOptions#NOBODY}
 */
public record OutputFormat(String prefix, boolean merges, Target output, Target errors, int onlyRank) {
    static final OutputFormat PLAIN = new OutputFormat("", false, Target.STREAM, Target.STREAM, LaunchOptions.NOBODY);
    /** The files that get a stream, unless that is the empty string, and whether the launcher's own stream gets it. */
    public record Target(String files, boolean copies) {
        public static final Target STREAM = new Target("", true);
    }

    /** One stream of a rank. The job that the user started has the number 1, and spawned ones follow. */
    record Source(int job, int jobSize, int rank, String hostName, int host, boolean isErrors) {}

    /** Is a class of its own, since few jobs need it and it loads much of the JDK. */
    private static final class Time {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    }

    /** The letters r, g, h, p and t after a percent sign are Hydra's. */
    static String expand(String pattern, Source source) {
        StringBuilder text = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < pattern.length(); i++) {
            char letter = pattern.charAt(i);
            if (escaped) {
                text.append(field(letter, source));
            } else if (letter != '%') {
                text.append(letter);
            }
            escaped = !escaped && letter == '%';
        }
        return text.toString();
    }

    private static Object field(char letter, Source source) {
        String rank = Integer.toString(source.rank);
        return switch (letter) {
            case 'r' -> rank;
            case 'R' -> "0".repeat(Integer.toString(source.jobSize - 1).length() - rank.length()) + rank;
            case 'g' -> source.job - 1;
            case 'j' -> source.job;
            case 'J' -> source.job == 1 ? "" : "-" + source.job;
            case 'h' -> source.hostName;
            case 'p' -> source.host;
            case 's' -> source.isErrors ? "stderr" : "stdout";
            case 't' -> Instant.now().getEpochSecond();
            case 'T' -> Time.FORMAT.format(LocalDateTime.now(ZoneId.systemDefault()));
            default -> letter == '%' ? "%" : "%" + letter;
        };
    }
}
