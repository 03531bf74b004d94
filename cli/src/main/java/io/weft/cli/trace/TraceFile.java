package io.weft.cli.trace;

import com.google.gson.JsonIOException;
import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** A page or a JSON file that is to be written, and the folder beside it that keeps a job's recordings. */
public final class TraceFile {
    private static final String PAGE = ".html";
    private static final String JSON = ".json";

    private final Path file;
    private final Path folder;
    private final Set<Path> recordings = new CopyOnWriteArraySet<>();

    public TraceFile(Path file) {
        String name = String.valueOf(file.getFileName());
        if (!name.endsWith(PAGE) && !name.endsWith(JSON)) {
            throw LaunchException.usage(
                    "a trace's name ends in " + PAGE + " for a page or " + JSON + " for Perfetto, unlike " + file);
        }
        this.file = file;
        this.folder = file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + "-jfr");
    }

    /** Removes the recordings of an earlier job, and so fails before a job starts if its trace could not be kept. */
    public void prepare() {
        try (DirectoryStream<Path> old = Files.newDirectoryStream(Files.createDirectories(folder), "rank-*.jfr")) {
            for (Path recording : old) {
                Files.delete(recording);
            }
        } catch (IOException e) {
            throw LaunchException.usage("cannot write to " + folder + ": " + e);
        }
    }

    /** Appends to the recording of one JVM. Any thread may call it. */
    public void append(String name, byte[] bytes) {
        Path recording = folder.resolve("rank-" + name + ".jfr");
        try {
            recordings.add(Files.write(recording, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        } catch (IOException e) {
            throw new LaunchException(1, "cannot write " + recording + ": " + e.getMessage());
        }
    }

    /** Writes the file from the recordings that were kept. */
    public void write() {
        write(List.copyOf(recordings));
    }

    public void write(List<Path> sources) {
        Trace trace = Recordings.read(sources);
        if (trace.tracks().isEmpty()) {
            System.err.println("weft: " + file + " is empty, since no call of Weft was recorded");
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            if (file.toString().endsWith(PAGE)) {
                Page.write(trace, out);
            } else {
                Perfetto.write(trace, out);
            }
        } catch (IOException | JsonIOException e) {
            throw new LaunchException(1, "cannot write " + file + ": " + e.getMessage());
        }
    }
}
