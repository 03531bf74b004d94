package io.weft.cli.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue in front of the launcher's standard output or error. A thread of its own does the writing, so a reader that
 * has stopped blocks no other part of the launcher. Producers bound the queue by calling {@link #awaitRoom}.
 */
final class OutputQueue {
    private static final int ROOM_BYTES = 256 * 1024;

    /** A write is this short so that a slow reader's progress shows. */
    private static final int PIECE_BYTES = 4096;

    private static final Duration POLL = Duration.ofMillis(50);

    /** A reader that takes nothing for so many polls counts as stopped. */
    private static final int POLLS_OF_A_STALL = 60;

    private final FileChannel channel;
    private final String name;
    private final Consumer<Failure> onFailure;
    private final Queue<byte[]> queue = new ArrayDeque<>();
    private long unwritten;
    private boolean discards;

    /** The producer whose last line has no end yet. */
    private @Nullable Object unfinished;

    OutputQueue(FileDescriptor descriptor, String name, Consumer<Failure> onFailure) {
        this.channel = new FileOutputStream(descriptor).getChannel();
        this.name = name;
        this.onFailure = onFailure;
        Thread.ofPlatform().name("weft-output").daemon().start(this::writeAll);
    }

    /** Queues bytes without waiting. A producer never continues another's line. */
    synchronized void write(Object producer, byte[] bytes) {
        if (discards || bytes.length == 0) {
            return;
        }
        if (unfinished != null && !unfinished.equals(producer)) {
            add(new byte[] {'\n'});
        }
        add(bytes);
        unfinished = bytes[bytes.length - 1] == '\n' ? null : producer;
    }

    private void add(byte[] bytes) {
        queue.add(bytes);
        unwritten += bytes.length;
        notifyAll();
    }

    synchronized void awaitRoom() throws InterruptedException {
        while (!discards && unwritten > ROOM_BYTES) {
            wait();
        }
    }

    /**
     * Waits until all is written, and returns 0. If {@code mayGiveUp} holds while the reader has stopped, it drops the
     * rest and returns its size.
     */
    synchronized long flush(BooleanSupplier mayGiveUp) throws InterruptedException {
        for (int idlePolls = 0; !discards && unwritten > 0; ) {
            if (idlePolls >= POLLS_OF_A_STALL && mayGiveUp.getAsBoolean()) {
                discard();
                return unwritten;
            }
            long before = unwritten;
            wait(POLL.toMillis());
            idlePolls = unwritten == before ? idlePolls + 1 : 0;
        }
        return 0;
    }

    private void writeAll() {
        try {
            while (true) {
                write(next());
            }
        } catch (IOException e) {
            // The failure is known before a flush can return.
            onFailure.accept(Failure.ofOutput(channel, name + ": " + e.getMessage()));
            discard();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(byte[] bytes) throws IOException, InterruptedException {
        for (int done = 0; done < bytes.length; ) {
            int count = channel.write(ByteBuffer.wrap(bytes, done, Math.min(PIECE_BYTES, bytes.length - done)));
            if (count == 0) {
                // The stream is full, and another process has made it non-blocking.
                Thread.sleep(1);
            }
            done += count;
            countWritten(count);
        }
    }

    private synchronized byte[] next() throws InterruptedException {
        while (queue.isEmpty()) {
            wait();
        }
        return queue.remove();
    }

    private synchronized void countWritten(int count) {
        boolean wasFull = unwritten > ROOM_BYTES;
        unwritten -= count;
        if (unwritten == 0 || (wasFull && unwritten <= ROOM_BYTES)) {
            notifyAll();
        }
    }

    private synchronized void discard() {
        discards = true;
        queue.clear();
        notifyAll();
    }
}
