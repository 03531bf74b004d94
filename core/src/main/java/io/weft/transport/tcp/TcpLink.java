package io.weft.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.weft.memory.access.Span;
import io.weft.transport.FrameSink;
import io.weft.transport.Link;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one peer. It takes frames before the socket is there, and keeps them until it is. The output is
 * guarded by the link's lock, since the rank and the watcher both write; only the rank reads.
 */
final class TcpLink implements Link {
    private final long peer;
    private final Watcher watcher;
    private final FrameBuffer output = new FrameBuffer();
    private final FrameBuffer input = new FrameBuffer();
    private volatile @Nullable SelectionKey key;
    private volatile boolean backedUp;
    private boolean writable = true;
    private boolean finishing;

    TcpLink(long peer, Watcher watcher) {
        this.peer = peer;
        this.watcher = watcher;
    }

    long peer() {
        return peer;
    }

    /** Returns the socket's key in the watcher's selector, or null before the handshake has ended. */
    @Nullable
    SelectionKey key() {
        return key;
    }

    SocketChannel channel() {
        return (SocketChannel) requireNonNull(key).channel();
    }

    @Override
    public int chunkBytes() {
        return FrameBuffer.MAX_PAYLOAD;
    }

    @Override
    public synchronized boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        boolean taken = writable && output.tryAppend(kind, a, b, c, payload, position, length);
        flush();
        return taken;
    }

    synchronized void establish(SelectionKey established) {
        key = established;
        flush();
    }

    /** Ends the output once all of it is written. */
    synchronized void finish() {
        finishing = true;
        flush();
    }

    synchronized void flush() {
        SelectionKey current = key;
        if (current == null || !writable) {
            return;
        }
        try {
            if (!output.isEmpty()) {
                output.writeTo(channel());
            }
            if (finishing && output.isEmpty()) {
                writable = false;
                channel().shutdownOutput();
            }
        } catch (IOException e) {
            // The reading side finds the connection broken too, after the frames that came before the break.
            writable = false;
            output.clear();
        }
        if (backedUp == output.isEmpty()) {
            backedUp = !backedUp;
            watcher.setInterest(current, SelectionKey.OP_WRITE, backedUp);
        }
    }

    /** Delivers what has arrived, and returns a positive number if anything had. */
    int receive(FrameSink sink) throws IOException {
        if (backedUp) {
            flush();
        }
        int count = input.readFrom(channel());
        if (count < 0) {
            throw new EOFException();
        }
        input.deliver(sink);
        return Math.min(count, 1);
    }

    /** Throws away what has arrived, and tells whether the peer's side has ended. */
    boolean discardInput() {
        try {
            input.clear();
            return input.readFrom(channel()) < 0;
        } catch (IOException e) {
            return true;
        }
    }
}
