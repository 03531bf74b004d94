package io.weft.cli;

import io.weft.cli.trace.TraceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code weft trace}. */
@Command(
        name = "trace",
        description = "Makes a page or Perfetto's JSON from flight recordings of ranks that had the setting trace=on.")
final class TraceCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "FILE.html|FILE.json", description = "What to write.")
    private Path file = Path.of("");

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "RECORDING", description = "The .jfr files of a job.")
    private List<Path> recordings = new ArrayList<>();

    @Override
    public void run() {
        new TraceFile(file).write(recordings);
    }
}
