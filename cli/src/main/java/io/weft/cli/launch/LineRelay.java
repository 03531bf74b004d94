package io.weft.cli.launch;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Passes one stream of one rank on in whole lines. The bytes are not decoded or changed. */
final class LineRelay {
    /** A longer line is passed on in pieces. */
    private static final int LONGEST_LINE = 16 * 1024 * 1024;

    private static final int FIRST_CAPACITY = 8 * 1024;
    private static final long PROMPT_DELAY_MILLIS = 100;
    private static final long QUIET_MILLIS = 300;

    private final InputStream source;
    private final Consumer<byte[]> outlet;
    private final boolean showsPrompts;
    private final Thread thread;
    private byte[] buffer = new byte[FIRST_CAPACITY];
    private int held;
    private volatile long writes;
    private volatile boolean writing;

    /** With {@code showsPrompts}, a line that the rank leaves unfinished for a moment is passed on as it is. */
    LineRelay(InputStream source, boolean showsPrompts, Consumer<byte[]> outlet) {
        this.source = source;
        this.outlet = outlet;
        this.showsPrompts = showsPrompts;
        this.thread = Thread.ofPlatform().name("weft-relay").daemon().start(() -> {
            try {
                relay();
            } catch (IOException | InterruptedException e) {
                // The pipe has been closed from this side, as the job ends.
            }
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
            pass(hasLine ? wholeLines : 0);
            if (held == LONGEST_LINE || (held > 0 && showsPrompts && staysSilent())) {
                pass(held);
            }
        }
        pass(held);
    }

    private int read() throws IOException {
        if (held == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * held);
        }
        return source.read(buffer, held, buffer.length - held);
    }

    private boolean staysSilent() throws IOException, InterruptedException {
        for (int waited = 0; waited < PROMPT_DELAY_MILLIS && source.available() == 0; waited++) {
            Thread.sleep(1);
        }
        return source.available() == 0;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the relay's thread writes it.
    private void pass(int length) {
        writing = true;
        if (length > 0) {
            outlet.accept(Arrays.copyOf(buffer, length));
        }
        writes++;
        writing = false;
        held -= length;
        System.arraycopy(buffer, length, buffer, 0, held);
    }

    /** Waits until all is passed on, however slow the reader, but not for a stray process that holds the pipe open. */
    void finish() throws InterruptedException {
        long before;
        do {
            before = writes;
            thread.join(QUIET_MILLIS);
        } while (thread.isAlive() && (writing || writes != before));
    }
}
