package io.weft.cli.launch;

import io.weft.base.Version;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The standard streams of an agent, through ssh or srun. Nothing of the job is on a command line, and no port is opened.
 * A message is a marked line of Base64, so that it passes a login script's chatter and whatever buffers lines.
 *
 * <pre>
 *  parent                        agent
 *    &lt;-------------------------  its version
 *    Assignment  ---------------&gt;               it starts the hosts below it; each reports Ready
 *    Plan  ---------------------&gt;               it starts its ranks
 *    &lt;--------------  Report, Asked
 *    Answer  -------------------&gt;
 *    the end of the stream  ----&gt;               it ends its ranks, passes on their last output, and exits
 * </pre>
 *
 * From the assignment on, each side sends an empty message four times a second.
 */
@SuppressWarnings("ArrayRecordComponent")
final class Pipe {
    private static final String MARK = "\u001Eweft ";
    private static final long BEAT_NANOS = 250_000_000;
    private static final long LEAST_BEATS = 4;
    private static final long NOT_READING = Long.MIN_VALUE;
    private static final ObjectInputFilter OWN_CLASSES =
            ObjectInputFilter.Config.createFilter("io.weft.cli.**;java.base/*;!*");

    private final BufferedReader in;
    private final OutputStream out;

    /** For how many beats the reader has been waiting in vain, or {@link #NOT_READING}. */
    private final AtomicLong silentBeats = new AtomicLong(NOT_READING);

    /** The first host is the agent's own, and the others lie below it. */
    record Assignment(List<String> hosts, Remote remote) implements Serializable {}

    record Asked(long number, Supervisor.Question question) implements Serializable {}

    record Answer(long number, byte[] bytes, @Nullable String refusal) implements Serializable {}

    Pipe(InputStream in, OutputStream out) {
        this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.ISO_8859_1));
        this.out = out;
    }

    static String version() {
        return Version.release() + " (wire version " + Version.WIRE + ")";
    }

    void send(Serializable message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(message);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
        sendLine(Base64.getEncoder().encodeToString(bytes.toByteArray()));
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
    Object receive() throws IOException {
        String line = receiveLine();
        if (line == null) {
            return null;
        }
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(line)))) {
            objects.setObjectInputFilter(OWN_CLASSES);
            return objects.readObject();
        } catch (ClassNotFoundException | IllegalArgumentException e) {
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
            silentBeats.set(NOT_READING);
        }
    }

    private @Nullable String readLine() throws IOException {
        silentBeats.set(0);
        return in.readLine();
    }

    /** Shows the other side that this one lives, and watches it. Counting beats keeps a pause of this side from being blamed on that. */
    void keepAlive(long limitNanos, Runnable onSilence) {
        eachBeat(() -> {
            sendLine("");
            return true;
        });
        eachBeat(() -> {
            boolean silent = silentBeats.incrementAndGet() - 1 > Math.max(LEAST_BEATS, limitNanos / BEAT_NANOS);
            if (silent) {
                onSilence.run();
            }
            return !silent;
        });
    }

    private static void eachBeat(BooleanSupplier step) {
        Thread.ofPlatform().name("weft-pulse").daemon().start(() -> {
            do {
                LockSupport.parkNanos(BEAT_NANOS);
            } while (step.getAsBoolean());
        });
    }

    /** It does not wait behind a write, which a stopped agent can hold up for ever. */
    void closeOutput() {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                out.close();
            } catch (IOException e) {
                // The agent has gone already.
            }
        });
    }
}
