package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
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
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends the ranks' output to the standard streams and to files, and adds tags and timestamps. It handles bytes as
 * Latin-1, which changes none.
 */
public final class JobOutput {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    private static final String ONLY_FILES = ":nocopy";

    /** Completes when output could not be written. */
    final CompletableFuture<Failure> failure = new CompletableFuture<>();

    private final OutputQueue output = new OutputQueue(FileDescriptor.out, "the standard output", failure::complete);

    /** Two queues on one pipe or terminal would cut each other's lines. */
    private final OutputQueue errors =
            streamsAreOneFile() ? output : new OutputQueue(FileDescriptor.err, "the standard error", failure::complete);

    private final boolean tags;
    private final boolean timestamps;
    private final @Nullable Path stem;
    private final boolean onlyFiles;

    private final Set<Source> inMidLine = new HashSet<>();
    private volatile boolean waitsForStoppedReader = true;

    /** One stream of a rank. The job that the user started has the number 1, and spawned ones follow. */
    record Source(int job, int jobSize, int rank, boolean isErrors) {}

    /** With a file name, each rank's output also goes to that name, a dot and its number. */
    public JobOutput(boolean tags, boolean timestamps, @Nullable String fileName) {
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

    /** Queues a rank's bytes. It never waits for the reader. */
    synchronized void write(Source source, byte[] bytes) {
        if (bytes.length == 0 || (!tags && !timestamps)) {
            pass(source, bytes);
            return;
        }
        StringBuilder text = new StringBuilder();
        for (String line : new String(bytes, StandardCharsets.ISO_8859_1).split("(?<=\n)", 0)) {
            text.append(inMidLine.remove(source) ? "" : prefix(source)).append(line);
            if (!line.endsWith("\n")) {
                inMidLine.add(source);
            }
        }
        pass(source, text.toString().getBytes(StandardCharsets.ISO_8859_1));
    }

    private String prefix(Source source) {
        return (timestamps ? "[" + TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + "]" : "")
                + (tags ? "[" + source.job + "," + source.rank + "]" : "")
                + (!tags && !timestamps ? "" : source.isErrors ? "<stderr>: " : "<stdout>: ");
    }

    private void pass(Source source, byte[] bytes) {
        if (stem != null) {
            Path file = fileOf(source);
            try {
                Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                failure.complete(new Failure(1, "cannot write " + file + ": " + e.getMessage()));
            }
        }
        if (!onlyFiles) {
            (source.isErrors ? errors : output).write(List.of(source.job, source.rank), bytes);
        }
    }

    /** Queues a line of the launcher's own for the standard output. */
    public void print(String line) {
        output.write(this, (line + "\n").getBytes(System.out.charset()));
    }

    /** Queues a message of the launcher's own for the standard error. */
    void printMessage(String line) {
        errors.write(this, ("weft: " + line + "\n").getBytes(System.err.charset()));
    }

    void awaitRoom(boolean forErrors) throws InterruptedException {
        (forErrors ? errors : output).awaitRoom();
    }

    /** Lets {@link #flush} give up on a reader that has stopped. One that is only slow still gets everything. */
    void stopWaitingForStoppedReader() {
        waitsForStoppedReader = false;
    }

    /** Waits until all is written, and returns how many bytes it has given up. */
    long flush() throws InterruptedException {
        return output.flush(() -> !waitsForStoppedReader) + errors.flush(() -> !waitsForStoppedReader);
    }

    private static boolean streamsAreOneFile() {
        try {
            return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
        } catch (IOException e) {
            // This system has no such names.
            return false;
        }
    }
}
