package io.weft.cli.launch;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Forwards one stream of one process in whole lines. The bytes are not decoded or changed. */
final class LineRelay {
    /** A longer line is forwarded in pieces. */
    static final int LONGEST_LINE = 16 * 1024 * 1024;

    /** The relay asks the launcher for room each time that it has forwarded this much. */
    private static final int WINDOW_BYTES = 32 * 1024;

    private static final int FIRST_CAPACITY = 8 * 1024;
    private static final long PROMPT_DELAY_MILLIS = 100;
    private static final Duration POLL = Duration.ofMillis(100);

    /** After the job's end, a pipe that stays open and empty for this long is held by a stray process. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final InputStream source;
    private final Consumer<byte[]> sink;
    private final Supplier<CompletableFuture<Void>> askForRoom;
    private final boolean showsPrompts;
    private final Thread thread;
    private byte[] buffer = new byte[FIRST_CAPACITY];
    private int held;
    private int sinceRequest;
    private volatile CompletableFuture<Void> room = CompletableFuture.completedFuture(null);
    private volatile boolean draining;
    private volatile boolean reading;
    private volatile long quietSince;

    /** With {@code showsPrompts}, a line that the rank leaves unfinished for a moment is forwarded as it is. */
    LineRelay(
            InputStream source,
            boolean showsPrompts,
            Consumer<byte[]> sink,
            Supplier<CompletableFuture<Void>> askForRoom) {
        this.source = source;
        this.sink = sink;
        this.askForRoom = askForRoom;
        this.showsPrompts = showsPrompts;
        this.thread = Thread.ofPlatform().name("weft-relay").daemon().start(() -> {
            try {
                relay();
            } catch (IOException | InterruptedException e) {
                // The pipe has been closed from this side, as the job ends.
            }
            forward(held);
        });
    }

    private void relay() throws IOException, InterruptedException {
        for (int count = read(); count >= 0; count = read()) {
            int end = held + count;
            int wholeLines = end;
            while (wholeLines > held && buffer[wholeLines - 1] != '\n') {
                wholeLines--;
            }
            boolean hasLine = wholeLines > held;
            held = end;
            forward(hasLine ? wholeLines : 0);
            if (held == LONGEST_LINE || (held > 0 && showsPrompts && staysSilent())) {
                forward(held);
            }
            throttle();
        }
    }

    private int read() throws IOException {
        if (held == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * held);
        }
        quietSince = System.nanoTime();
        reading = true;
        int count = source.read(buffer, held, buffer.length - held);
        reading = false;
        return count;
    }

    private boolean staysSilent() throws IOException, InterruptedException {
        for (int waited = 0; waited < PROMPT_DELAY_MILLIS && source.available() == 0; waited++) {
            Thread.sleep(1);
        }
        return source.available() == 0;
    }

    private void forward(int length) {
        if (length > 0) {
            sink.accept(Arrays.copyOf(buffer, length));
            sinceRequest += length;
            held -= length;
            System.arraycopy(buffer, length, buffer, 0, held);
        }
    }

    /** It waits for the reply to the request before, so that a round trip to the launcher overlaps with reading. */
    private void throttle() {
        if (sinceRequest >= WINDOW_BYTES && !draining) {
            room.join();
            room = askForRoom.get();
            sinceRequest = 0;
        }
    }

    /** Forwards the rest without asking for room. Call it once the process has ended, when the rest is a pipe's worth. */
    void drain() {
        quietSince = System.nanoTime();
        draining = true;
        room.complete(null);
    }

    /** Waits until the rest is forwarded, but not for a stray process that holds the pipe open. */
    void awaitEnd() throws InterruptedException {
        while (thread.isAlive() && !(reading && System.nanoTime() - quietSince > QUIET.toNanos())) {
            thread.join(POLL);
        }
    }
}
