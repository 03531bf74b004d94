package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
import io.weft.job.RankStreams;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the ranks' output goes, and what is put before its lines. Bytes are handled as Latin-1, which changes none. */
public final class Output {
    private static final Pattern RANK_MARK = Pattern.compile(RankStreams.MARK + "(\\d{1,9}) ");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    private static final String ONLY_FILES = ":nocopy";

    private final Outlet output = new Outlet(FileDescriptor.out);
    private final Outlet errors = new Outlet(FileDescriptor.err);
    private final boolean tags;
    private final boolean timestamps;
    private final @Nullable Path stem;
    private final boolean onlyFiles;

    private final Set<Source> inMidLine = new HashSet<>();

    /** One stream of a rank. The job that the user started has the number 1, and spawned ones follow. */
    record Source(int job, int jobSize, int rank, boolean isErrors) {}

    /** With a file name, each rank's output also goes to that name, a dot and its number. */
    public Output(boolean tags, boolean timestamps, @Nullable String fileName) {
        this.tags = tags;
        this.timestamps = timestamps;
        this.onlyFiles = fileName != null && fileName.endsWith(ONLY_FILES);
        this.stem = fileName == null
                ? null
                : Path.of(fileName.replaceFirst(ONLY_FILES + "$", "")).toAbsolutePath();
    }

    /** Makes each rank's file, so that a bad name stops the job before it starts and no old output is left. */
    synchronized void begin(int job, int size) {
        for (int rank = 0; stem != null && rank < size; rank++) {
            Path file = fileOf(new Source(job, size, rank, false));
            try {
                Files.createDirectories(file.resolveSibling(".").normalize());
                Files.write(file, new byte[0]);
            } catch (IOException e) {
                throw new LaunchException(LaunchException.USAGE, "cannot write " + file + ": " + e);
            }
        }
    }

    private Path fileOf(Source source) {
        String number = Integer.toString(source.rank);
        String zeros =
                "0".repeat(Math.max(0, Integer.toString(source.jobSize - 1).length() - number.length()));
        return Path.of(stem + (source.job == 1 ? "" : "-" + source.job) + "." + zeros + number);
    }

    /** With marks, the lines say themselves which rank they are of. */
    synchronized void write(Source source, byte[] bytes, boolean marked) throws IOException {
        if (!marked && !tags && !timestamps) {
            pass(source, bytes);
            return;
        }
        for (String line : new String(bytes, StandardCharsets.ISO_8859_1).split("(?<=\n)", 0)) {
            Matcher mark = RANK_MARK.matcher(line);
            boolean hasMark = marked && mark.lookingAt();
            Source own = hasMark
                    ? new Source(source.job, source.jobSize, Integer.parseInt(mark.group(1)), source.isErrors)
                    : source;
            String prefix = inMidLine.remove(own) ? "" : prefix(own);
            if (!line.endsWith("\n")) {
                inMidLine.add(own);
            }
            pass(own, (prefix + line.substring(hasMark ? mark.end() : 0)).getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    private String prefix(Source source) {
        return (timestamps ? "[" + TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + "]" : "")
                + (tags ? "[" + source.job + "," + source.rank + "]" : "")
                + (!tags && !timestamps ? "" : source.isErrors ? "<stderr>: " : "<stdout>: ");
    }

    private void pass(Source source, byte[] bytes) throws IOException {
        if (stem != null) {
            Path file = fileOf(source);
            try {
                Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new LaunchException(1, "cannot write " + file + ": " + e.getMessage());
            }
        }
        if (!onlyFiles) {
            (source.isErrors ? errors : output).write(source, bytes);
        }
    }

    /** Writes a line of the launcher's own. */
    synchronized void say(String line) throws IOException {
        errors.write(this, ("weft: " + line + "\n").getBytes(System.err.charset()));
    }
}
