package io.weft.internal.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/**
 * TLS over a socket that does not block. It holds bytes that no selector sees, so its user has to ask {@link #hasUnread} and
 * {@link #hasUnsent}.
 *
 * <pre>
 *  write  --wrap--&gt;  outgoing  --&gt;  socket  --&gt;  incoming  --unwrap--&gt;  plain  --&gt;  read
 * </pre>
 *
 * It sends no close_notify. The protocols above say goodbye themselves, and take any other end of the stream for a failure.
 */
final class TlsChannel implements ByteChannel {
    /** About so much goes to or comes from the socket in one call. */
    private static final int BATCH_BYTES = 64 * 1024;

    /** Only a peer that asks for new keys again and again, and reads nothing, gets this far. */
    private static final int MOST_UNSENT_BYTES = 4 * BATCH_BYTES;

    private final SocketChannel socket;
    private final SSLEngine engine;
    private final int recordBytes;
    private final ByteBuffer nothing = ByteBuffer.allocate(0);

    // The first is ready to be filled, and the other two to be read.
    private ByteBuffer outgoing;
    private ByteBuffer incoming;
    private final ByteBuffer plain;

    /** Whether the incoming bytes are known to be less than a record. */
    private boolean starved = true;

    TlsChannel(SocketChannel socket, Supplier<SSLEngine> engines) throws IOException {
        this.socket = socket;
        try {
            this.engine = engines.get();
            engine.beginHandshake();
        } catch (RuntimeException e) {
            throw new SSLException("TLS cannot start: " + e.getMessage(), e);
        }
        this.recordBytes = engine.getSession().getPacketBufferSize();
        this.outgoing = ByteBuffer.allocate(recordBytes);
        this.incoming = ByteBuffer.allocate(recordBytes).flip();
        this.plain = ByteBuffer.allocate(recordBytes).flip();
    }

    SSLSession session() {
        return engine.getSession();
    }

    /** Takes the handshake as far as it goes without waiting, and tells whether it has ended. */
    synchronized boolean tryHandshake() throws IOException {
        try {
            respond();
            while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
                boolean _ = trySending();
                int count = starved ? receive() : 1;
                if (count < 0) {
                    throw new EOFException("the other side hung up during the TLS handshake");
                } else if (count == 0) {
                    return false;
                }
                unwrap();
            }
            boolean _ = trySending();
            return true;
        } catch (SSLException | RuntimeException e) {
            SSLException failure = new SSLException("the TLS handshake failed: " + e.getMessage(), e);
            sendAlert(failure);
            throw failure;
        }
    }

    /** Tells the other side why the handshake has failed. */
    private void sendAlert(SSLException failure) {
        try {
            respond();
            boolean _ = trySending();
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    /** Tells whether a read may yield bytes although the socket has none. */
    synchronized boolean hasUnread() {
        return plain.hasRemaining() || !starved;
    }

    /** Tells whether the socket has yet to take something. A write, also of no bytes, tries again. */
    synchronized boolean hasUnsent() {
        return outgoing.position() > 0;
    }

    /** Reads from the socket only if nothing is left from the last time. */
    @Override
    public synchronized int read(ByteBuffer target) throws IOException {
        if (!hasUnread() && receive() < 0) {
            return -1;
        }
        int start = target.position();
        while (target.hasRemaining() && hasUnread()) {
            if (!plain.hasRemaining()) {
                unwrap();
            }
            int length = Math.min(plain.remaining(), target.remaining());
            target.put(target.position(), plain, plain.position(), length);
            target.position(target.position() + length);
            plain.position(plain.position() + length);
        }
        return target.position() - start;
    }

    @Override
    public synchronized int write(ByteBuffer source) throws IOException {
        int start = source.position();
        do {
            while (source.hasRemaining() && outgoing.position() < BATCH_BYTES) {
                wrap(source);
            }
        } while (trySending() && source.hasRemaining());
        return source.position() - start;
    }

    private int receive() throws IOException {
        boolean wasFull = incoming.limit() == incoming.capacity() && incoming.capacity() < BATCH_BYTES;
        incoming = wasFull ? ByteBuffer.allocate(BATCH_BYTES + recordBytes).put(incoming) : incoming.compact();
        try {
            int count = socket.read(incoming);
            starved = count <= 0;
            return count;
        } finally {
            incoming.flip();
        }
    }

    private boolean trySending() throws IOException {
        if (outgoing.position() > 0) {
            try {
                socket.write(outgoing.flip());
            } finally {
                outgoing.compact();
            }
        }
        return outgoing.position() == 0;
    }

    private void unwrap() throws SSLException {
        Status status;
        try {
            status = engine.unwrap(incoming, plain.compact()).getStatus();
        } finally {
            plain.flip();
        }
        if (status == Status.CLOSED || status == Status.BUFFER_OVERFLOW) {
            throw new SSLException("the other side has ended TLS, or sent a record that is too long");
        }
        starved = status == Status.BUFFER_UNDERFLOW || !incoming.hasRemaining();
        respond();
    }

    /** Does what the engine asks for by itself: a step of the handshake, or a change of keys. */
    private void respond() throws SSLException {
        while (true) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> engine.getDelegatedTask().run();
                case NEED_WRAP -> wrap(nothing);
                default -> {
                    return;
                }
            }
        }
    }

    private void wrap(ByteBuffer source) throws SSLException {
        if (outgoing.position() > MOST_UNSENT_BYTES) {
            throw new SSLException("the other side asks for TLS messages, and does not read them");
        } else if (outgoing.remaining() < recordBytes) {
            outgoing = ByteBuffer.allocate(outgoing.capacity() + recordBytes).put(outgoing.flip());
        }
        SSLEngineResult result = engine.wrap(source, outgoing);
        if (result.bytesProduced() == 0 && (source.hasRemaining() || result.getStatus() != Status.OK)) {
            throw new SSLException("TLS has ended");
        }
    }

    @Override
    public boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
