package io.weft.cli;

import io.weft.cli.launch.LaunchOptions;
import io.weft.cli.program.LaunchException;
import io.weft.cli.trace.TraceFile;
import io.weft.internal.config.Setting;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code weft run} for finding faults, and for surviving them. */
final class FaultOptions {
    private static final Pattern DEBUGGED = Pattern.compile("(\\d{1,9})(?::(\\d{1,5}))?");
    private static final int USUAL_DEBUG_PORT = 5005;
    private static final int LAST_PORT = 65_535;

    enum Tolerance {
        ULFM,
        MPI,
        NO
    }

    @Option(names = "--check", description = "Makes standard sends synchronous, and watches buffers in flight.")
    private boolean checks;

    @Option(
            names = {"--with-ft", "-with-ft"},
            paramLabel = "ulfm|no",
            description = "With ulfm, the job goes on when a rank dies.")
    private @Nullable Tolerance tolerance;

    @Option(
            names = "--debug",
            paramLabel = "RANK[:PORT]",
            description =
                    "Has a rank wait for a debugger on loopback. The default port is 5005, and 0 takes a free one.")
    private @Nullable String debugged;

    @Option(
            names = "--trace",
            paramLabel = "FILE.html|FILE.json",
            description = "Writes a page of the job's calls and messages, or Perfetto's JSON.")
    private @Nullable Path trace;

    @Nullable
    TraceFile traceFile() {
        return trace == null ? null : new TraceFile(trace);
    }

    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        if (checks) {
            variables.put(Setting.CHECK.variable(), "on");
        }
        if (trace != null) {
            variables.put(Setting.TRACE.variable(), "on");
        }
        if (tolerance != null) {
            variables.put(Setting.FAULT_TOLERANCE.variable(), tolerance == Tolerance.NO ? "none" : "ulfm");
        }
        return variables;
    }

    int debuggedRank(int ranks) {
        int rank = debugField(1, LaunchOptions.NOBODY);
        if (rank >= ranks || debugPort() > LAST_PORT) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    "--debug takes a rank from 0 to " + (ranks - 1) + " and a port up to " + LAST_PORT + ", not "
                            + debugged);
        }
        return rank;
    }

    int debugPort() {
        return debugField(2, USUAL_DEBUG_PORT);
    }

    private int debugField(int field, int otherwise) {
        if (debugged == null) {
            return otherwise;
        }
        Matcher fields = DEBUGGED.matcher(debugged);
        if (!fields.matches()) {
            throw new LaunchException(LaunchException.USAGE, "--debug takes RANK or RANK:PORT, not " + debugged);
        }
        return fields.group(field) == null ? otherwise : Integer.parseInt(fields.group(field));
    }
}
