package io.weft.cli.launch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;

/** Why a job ends early. The message is empty if there is nothing to report. */
public record Failure(int status, String message) {
    private static final int SIGNAL_BASE = 128;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "HUP", 2, "INT", 3, "QUIT", 4, "ILL", 6, "ABRT", 7, "BUS", 8, "FPE", 9, "KILL", 11, "SEGV", 15, "TERM");

    /** Whoever read the job's output has gone. A shell reports the same for SIGPIPE. */
    private static final Failure OUTPUT_CLOSED = new Failure(SIGNAL_BASE + 13, "");

    /** Returns the failure of a write to a standard stream. One without a position is a pipe, a socket or a terminal. */
    public static Failure ofOutput(FileChannel stream, String what) {
        try {
            var _ = stream.position();
            return new Failure(1, "cannot write to " + what);
        } catch (IOException e) {
            return OUTPUT_CLOSED;
        }
    }

    static boolean isSignal(int status) {
        return SIGNALS.containsKey(status - SIGNAL_BASE);
    }

    static Failure ofExit(int rank, String host, int status) {
        String signal = SIGNALS.get(status - SIGNAL_BASE);
        String how = signal == null
                ? "exited with status " + status
                : "was killed by SIG" + signal + " (status " + status + ")";
        return new Failure(status, "rank " + rank + (host.isEmpty() ? "" : " on " + host) + " " + how);
    }

    /** An exit status has eight bits, and a failure must not turn into 0 by losing the others. */
    static Failure ofAbort(int rank, int status, String reason) {
        return new Failure(status != 0 && (status & 0xFF) == 0 ? 1 : status & 0xFF, "rank " + rank + " " + reason);
    }

    Failure ofSpawnedJob() {
        return message.isEmpty() ? this : new Failure(status, "in a spawned job, " + message);
    }
}
