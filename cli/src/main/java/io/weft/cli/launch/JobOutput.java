package io.weft.cli.launch;

import io.weft.cli.launch.OutputFormat.Source;
import io.weft.cli.program.LaunchException;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Sends the ranks' output to the standard streams and to files, and adds tags and timestamps. It handles bytes as
 * Latin-1, which changes none.
 */
public final class JobOutput {
    /** Completes when output could not be written. */
    final CompletableFuture<Failure> failure = new CompletableFuture<>();

    private final OutputQueue output = new OutputQueue(FileDescriptor.out, "the standard output", failure::complete);

    /** Two queues on one pipe or terminal would cut each other's lines. */
    private final OutputQueue errors =
            streamsAreOneFile() ? output : new OutputQueue(FileDescriptor.err, "the standard error", failure::complete);

    private final OutputFormat format;
    private final Map<Source, Path> files = new HashMap<>();
    private final Set<Path> emptied = new HashSet<>();
    private final Set<Source> inMidLine = new HashSet<>();
    private volatile boolean waitsForStoppedReader = true;

    public JobOutput(OutputFormat format) {
        this.format = format;
    }

    /** Makes a rank's file, so that a bad name stops the job before it starts and no old output is left. */
    synchronized void begin(Source source) {
        String pattern = (source.isErrors() ? format.errors() : format.output()).files();
        if (pattern.isEmpty()) {
            return;
        }
        Path file = Path.of(OutputFormat.expand(pattern, source)).toAbsolutePath();
        try {
            if (emptied.add(file)) {
                Files.createDirectories(file.resolveSibling(".").normalize());
                Files.write(file, new byte[0]);
            }
            files.put(source, file);
        } catch (IOException e) {
            throw LaunchException.usage("cannot write " + file + ": " + e);
        }
    }

    boolean merges() {
        return format.merges();
    }

    /** Queues a rank's bytes. It never waits for the reader. */
    synchronized void write(Source source, byte[] bytes) {
        if (format.onlyRank() != LaunchOptions.NOBODY && format.onlyRank() != source.rank()) {
            return;
        } else if (bytes.length == 0 || format.prefix().isEmpty()) {
            pass(source, bytes);
            return;
        }
        byte[] prefix = OutputFormat.expand(format.prefix(), source).getBytes(System.out.charset());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (String line : new String(bytes, StandardCharsets.ISO_8859_1).split("(?<=\n)", 0)) {
            text.write(prefix, 0, inMidLine.remove(source) ? 0 : prefix.length);
            text.writeBytes(line.getBytes(StandardCharsets.ISO_8859_1));
            if (!line.endsWith("\n")) {
                inMidLine.add(source);
            }
        }
        pass(source, text.toByteArray());
    }

    private void pass(Source source, byte[] bytes) {
        Path file = files.isEmpty() ? null : files.get(source);
        if (file != null) {
            try {
                Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                failure.complete(new Failure(1, "cannot write " + file + ": " + e.getMessage()));
            }
        }
        if ((source.isErrors() ? format.errors() : format.output()).copies()) {
            (source.isErrors() ? errors : output).write(List.of(source.job(), source.rank()), bytes);
        }
    }

    /** Queues a line of the launcher's own for the standard output. */
    public void print(String line) {
        output.write(this, (line + "\n").getBytes(System.out.charset()));
    }

    /** Queues a message of the launcher's own for the standard error. */
    public void printMessage(String line) {
        errors.write(this, ("weft: " + line + "\n").getBytes(System.err.charset()));
    }

    void awaitRoom(boolean forErrors) throws InterruptedException {
        (forErrors && !merges() ? errors : output).awaitRoom();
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
