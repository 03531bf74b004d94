package io.weft.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.socket.FrameBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one peer. It takes frames before the socket is there, and keeps them until it is. The output is
 * guarded by the link's lock, since the rank and the async thread both write; only the rank reads.
 */
final class TcpLink implements Link {
    /** So many frames leave at once before the following ones count as a burst. */
    private static final int FRAMES_BEFORE_BURST = 2;

    /** A sender that takes longer between its frames is doing other work, and may go on with that. */
    private static final long LONGEST_GAP_NANOS = 3_000;

    private static final int LARGEST_HELD_FRAME = 1024;
    private static final int MOST_HELD_BYTES = 16 * 1024;

    /** With its header, a frame fits in one segment of loopback's MTU. A few bytes more would double the packets. */
    private static final int CHUNK_BYTES = FrameBuffer.MAX_PAYLOAD - 128;

    private final long peer;
    private final Reactor reactor;
    private final FrameBuffer output;
    private final FrameBuffer input;

    /** Null unless the connection is encrypted. It is set before the key. */
    private @Nullable TlsChannel tls;

    private volatile @Nullable SelectionKey key;
    private volatile boolean backedUp;
    private boolean writable = true;
    private volatile boolean finishing;
    private long finishedAt;

    /** When input was last discarded. During a close, that is the only sign that the peer is alive. */
    private long discardedAt;

    private int burstPolls;
    private int burstFrames;
    private long sentAt;
    private int heldBytes;

    /** Whether anything has come since the last audit, and when an audit last found that. */
    private boolean hasReceived = true;

    private long receivedAt;

    TcpLink(long peer, Reactor reactor) {
        this.peer = peer;
        this.reactor = reactor;
        this.output = new FrameBuffer();
        this.input = new FrameBuffer();
    }

    /** Takes the place of a link that has been {@linkplain #release released}, with the frames that it has half read or written. */
    TcpLink(TcpLink released, Reactor reactor) {
        this.peer = released.peer;
        this.reactor = reactor;
        this.output = released.output;
        this.input = released.input;
    }

    /** Writes nothing from now on. */
    synchronized void release() {
        writable = false;
    }

    @Nullable
    TlsChannel tls() {
        return tls;
    }

    @Override
    public @Nullable SSLSession tlsSession() {
        return tls == null ? null : tls.session();
    }

    private ByteChannel stream() {
        return tls != null ? tls : channel();
    }

    private boolean isFlushed() {
        return output.isEmpty() && (tls == null || !writable || !tls.hasUnsent());
    }

    /** Tells whether something has arrived that the socket no longer shows. */
    boolean hasUnread() {
        return tls != null && tls.hasUnread();
    }

    long peer() {
        return peer;
    }

    /** Returns the socket's key in the async thread's selector, or null before the handshake has ended. */
    @Nullable
    SelectionKey key() {
        return key;
    }

    SocketChannel channel() {
        return (SocketChannel) requireNonNull(key).channel();
    }

    @Override
    public int chunkBytes() {
        return CHUNK_BYTES;
    }

    @Override
    public boolean hasDeepBuffers() {
        return true;
    }

    @Override
    public synchronized boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length) {
        boolean taken = writable && output.tryAppend(kind, a, b, c, payload, position, length);
        if (!taken || !tryHolding(length)) {
            flush();
        }
        sentAt = burstFrames >= FRAMES_BEFORE_BURST ? System.nanoTime() : 0;
        return taken;
    }

    private boolean tryHolding(int length) {
        boolean continues = burstPolls == reactor.coalescer.polls() && length <= LARGEST_HELD_FRAME;
        burstPolls = reactor.coalescer.polls();
        burstFrames = continues ? Math.min(burstFrames, FRAMES_BEFORE_BURST) + 1 : 1;
        if (burstFrames <= FRAMES_BEFORE_BURST
                || heldBytes >= MOST_HELD_BYTES
                || System.nanoTime() - sentAt > LONGEST_GAP_NANOS) {
            return false;
        }
        if (heldBytes == 0) {
            reactor.coalescer.hold(this);
        }
        heldBytes += FrameBuffer.HEADER + length;
        return true;
    }

    synchronized void establish(SelectionKey established, @Nullable TlsChannel encrypted) {
        tls = encrypted;
        key = established;
        flush();
    }

    /** Ends the output once all of it is written. */
    synchronized void finish() {
        if (!finishing) {
            finishedAt = System.nanoTime();
            discardedAt = finishedAt;
        }
        finishing = true;
        flush();
    }

    boolean isFinishing() {
        return finishing;
    }

    /** Tells whether a close has taken too long, or the peer has been silent for too long during it. */
    synchronized boolean isCloseOverdue(long closeTimeoutNanos, long silenceTimeoutNanos) {
        long now = System.nanoTime();
        return finishing && (now - finishedAt > closeTimeoutNanos || now - discardedAt > silenceTimeoutNanos);
    }

    synchronized void sendKeepalive() {
        if (output.isEmpty() && !finishing) {
            trySend(FrameBuffer.KEEPALIVE, 0, 0, 0, new Span(), 0, 0);
        }
    }

    /** Returns for how long nothing has been read, as far as the calls of this method can tell. */
    long silenceNanos(long now) {
        if (hasReceived) {
            hasReceived = false;
            receivedAt = now;
        }
        return now - receivedAt;
    }

    synchronized void flush() {
        heldBytes = 0;
        SelectionKey current = key;
        if (current == null || !writable) {
            return;
        }
        try {
            if (!isFlushed()) {
                output.writeTo(stream());
            }
            if (finishing && isFlushed()) {
                writable = false;
                channel().shutdownOutput();
            }
        } catch (IOException e) {
            // The reading side finds the connection broken too, after the frames that came before the break.
            writable = false;
            output.clear();
        }
        if (backedUp == isFlushed()) {
            backedUp = !backedUp;
            reactor.setInterest(current, SelectionKey.OP_WRITE, backedUp);
        }
    }

    /** Delivers what has arrived, and returns a positive number if anything had. */
    int receive(FrameSink sink) throws IOException {
        if (backedUp) {
            flush();
        }
        int work = receiveOnce(sink);
        while (hasUnread()) {
            work |= receiveOnce(sink);
        }
        // A change of keys is answered while reading.
        if (tls != null && !backedUp && tls.hasUnsent()) {
            flush();
        }
        return work;
    }

    private int receiveOnce(FrameSink sink) throws IOException {
        int count = input.readFrom(stream());
        if (count < 0) {
            throw new EOFException();
        }
        hasReceived |= count > 0;
        // A keepalive is no reason to stay awake.
        return input.deliver(sink) || count > FrameBuffer.HEADER ? 1 : 0;
    }

    /** Throws away what has arrived, and tells whether the peer's side has ended. */
    synchronized boolean discardInput(ByteBuffer sink) {
        discardedAt = System.nanoTime();
        try {
            return channel().read(sink.clear()) < 0;
        } catch (IOException e) {
            return true;
        }
    }
}
