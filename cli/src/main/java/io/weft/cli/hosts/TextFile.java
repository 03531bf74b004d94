package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a file that a user has written for the launcher, such as a hostfile. */
public final class TextFile {
    private static final int MOST_BYTES = 4 << 20;

    /** A sign in quotes begins no comment. */
    private static final Pattern BEFORE_COMMENT = Pattern.compile("(?s)((?:\"[^\"]*+\"|'[^']*+'|[^#])*+).*");

    private TextFile() {}

    /** A line without its comment and with plain spaces, and where it is for a message. */
    public record Line(String place, String text) {
        String withSingleSpaces() {
            return text.replaceAll(" +", " ");
        }

        LaunchException refusal(String word, String expected) {
            String shown = word.substring(0, Math.min(word.length(), 80)).replaceAll("\\p{Cc}", "?");
            return LaunchException.usage(place + ": '" + shown + "' is not " + expected);
        }
    }

    /** Returns the lines that say something, of which there must be one. */
    public static List<Line> lines(String kind, Path file) {
        List<String> all = read(kind, file).replace("\uFEFF", "").lines().toList();
        List<Line> lines = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            String text = BEFORE_COMMENT
                    .matcher(all.get(i))
                    .replaceFirst("$1")
                    .replaceAll("\\h", " ")
                    .strip();
            if (!text.isEmpty()) {
                lines.add(new Line(file + ", line " + (i + 1), text));
            }
        }
        if (lines.isEmpty()) {
            throw LaunchException.usage("the " + kind + " " + file + " is empty");
        }
        return lines;
    }

    private static String read(String kind, Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new IOException("it has more than " + MOST_BYTES + " bytes");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw LaunchException.usage("cannot read the " + kind + " " + file + ": "
                    + (Files.exists(file) ? e.getMessage() : "there is no such file"));
        }
    }
}
