package io.weft.cli.launch;

import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.util.Version;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The connection to a daemon, over its standard streams through ssh or srun. So no secret is on a command line, and no port is opened.
 * A message is a marked line of Base64, which survives the output of login scripts and line buffering.
 *
 * <pre>
 *  parent                       daemon
 *    &lt;------------------------- its version
 *    ASSIGN -------------------&gt; it starts the hosts below it; each reports READY
 *    PLAN ---------------------&gt; it starts its ranks
 *    &lt;------------------------- reports, and REQUEST
 *    REPLY --------------------&gt;
 *    the end of the stream ----&gt; it ends its ranks, passes on their last output, and exits
 * </pre>
 *
 * From the assignment on, each side sends an empty line four times a second.
 */
final class DaemonChannel {
    private static final String MARK = "\u001Eweft ";
    private static final long HEARTBEAT_NANOS = 250_000_000;
    private static final long LEAST_HEARTBEATS = 4;
    private static final long NOT_READING = Long.MIN_VALUE;
    private static final int MAX_LINE_BYTES = 2 * ControlMessage.MAX_BODY_BYTES;

    private final BufferedReader in;
    private final OutputStream out;

    /** The heartbeats that have passed since the reader began to wait for a line, or {@link #NOT_READING}. */
    private final AtomicLong missedHeartbeats = new AtomicLong(NOT_READING);

    private long lineBytes;

    DaemonChannel(InputStream in, OutputStream out) {
        this.in = new BufferedReader(new InputStreamReader(limitingLines(in), StandardCharsets.ISO_8859_1));
        this.out = out;
    }

    private InputStream limitingLines(InputStream stream) {
        return new FilterInputStream(stream) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (lineBytes > MAX_LINE_BYTES) {
                    throw new ProtocolException("a line is longer than " + MAX_LINE_BYTES + " bytes");
                }
                int count = super.read(bytes, offset, length);
                lineBytes += count;
                return count;
            }
        };
    }

    static String version() {
        return Version.release() + " (wire version " + Version.WIRE + ")";
    }

    void send(ControlMessage message) {
        sendLine(Base64.getEncoder().encodeToString(message.encode()));
    }

    synchronized void sendLine(String text) {
        try {
            out.write((MARK + text + "\n").getBytes(StandardCharsets.ISO_8859_1));
            out.flush();
        } catch (IOException e) {
            // The other side has gone, which the reader finds out and acts on.
        }
    }

    /** Returns null at the end. */
    @Nullable
    ControlMessage receive() throws IOException {
        String line = receiveLine();
        if (line == null) {
            return null;
        }
        try {
            return ControlMessage.decode(Base64.getDecoder().decode(line));
        } catch (IllegalArgumentException e) {
            throw new IOException("a message is damaged: " + e, e);
        }
    }

    @Nullable
    String receiveLine() throws IOException {
        try {
            for (String line = readLine(); line != null; line = readLine()) {
                if (line.contains(MARK) && !line.endsWith(MARK)) {
                    return line.substring(line.indexOf(MARK) + MARK.length());
                }
            }
            return null;
        } finally {
            missedHeartbeats.set(NOT_READING);
        }
    }

    private @Nullable String readLine() throws IOException {
        missedHeartbeats.set(0);
        lineBytes = 0;
        return in.readLine();
    }

    /**
     * Sends heartbeats, and runs {@code onSilence} when the other side's stop. It counts beats instead of time, so that
     * a pause of this process is not blamed on the other.
     */
    void keepAlive(long limitNanos, Runnable onSilence) {
        onEachHeartbeat(() -> {
            sendLine("");
            return true;
        });
        onEachHeartbeat(() -> {
            boolean silent =
                    missedHeartbeats.incrementAndGet() - 1 > Math.max(LEAST_HEARTBEATS, limitNanos / HEARTBEAT_NANOS);
            if (silent) {
                onSilence.run();
            }
            return !silent;
        });
    }

    private static void onEachHeartbeat(BooleanSupplier step) {
        Thread.ofPlatform().name("weft-heartbeat").daemon().start(() -> {
            do {
                LockSupport.parkNanos(HEARTBEAT_NANOS);
            } while (step.getAsBoolean());
        });
    }

    /** Closes the stream on another thread, because a write to a stopped daemon can hold its lock for ever. */
    void closeOutput() {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                out.close();
            } catch (IOException e) {
                // The daemon has gone already.
            }
        });
    }
}
