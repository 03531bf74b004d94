package io.weft.internal.bootstrap.peer;

import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * A connection to another rank that has proved the secret. One thread receives, and any may send without waiting.
 *
 * <p>It fails when the other process ends or its host falls silent, but not when that process pauses: only the other kernel has to
 * answer. TCP's keepalives ask it, except while data is unacknowledged. So after a send that gets no reply, a new connection asks.
 */
public final class ControlConnection implements AutoCloseable {
    private static final byte[] END = {};

    private final ControlSockets owner;
    private final Socket socket;
    private final Socket stream;
    private final ControlHandshake peer;
    private final DataInputStream in;
    private final BlockingQueue<byte[]> outgoing = new LinkedBlockingQueue<>();
    private volatile boolean hasSent;

    /** The stream is the socket itself, or TLS over it. */
    ControlConnection(ControlSockets owner, Socket socket, Socket stream, ControlHandshake peer) throws IOException {
        this.stream = stream;
        this.owner = owner;
        this.socket = socket;
        this.peer = peer;
        this.in = new DataInputStream(new BufferedInputStream(new FilterInputStream(stream.getInputStream()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                while (true) {
                    try {
                        return super.read(bytes, offset, length);
                    } catch (SocketTimeoutException e) {
                        onSilence();
                    }
                }
            }
        }));
    }

    /** Returns the other side's rank. */
    public int rank() {
        return peer.rank();
    }

    public String host() {
        return socket.getInetAddress().getHostAddress();
    }

    public void send(Kind kind, Object... fields) {
        send(ControlMessage.of(kind, 0, fields));
    }

    public void send(ControlMessage message) {
        outgoing.add(message.encode());
    }

    public ControlMessage receive() throws IOException {
        return ControlMessage.read(in, "rank " + rank(), ControlMessage.MAX_BODY_BYTES);
    }

    private void onSilence() throws IOException {
        if (hasSent && peer.port() != 0) {
            hasSent = false;
            owner.probe(new InetSocketAddress(socket.getInetAddress(), peer.port()));
        }
    }

    /** Is the work of the connection's own thread. */
    void writeAll() {
        try {
            for (byte[] bytes = outgoing.take(); bytes.length > 0; bytes = outgoing.take()) {
                hasSent = true;
                stream.getOutputStream().write(bytes);
            }
            stream.shutdownOutput();
        } catch (IOException | InterruptedException e) {
            // The thread that receives finds the failure too.
        }
    }

    /** Sends what is queued, after which the other side finds the end of the stream. */
    public void finish() {
        outgoing.add(END);
    }

    /** Does {@link #finish}, and waits until the other side has closed. Only the thread that receives calls it. */
    void drain() throws IOException {
        finish();
        while (in.read() >= 0) {
            in.skipNBytes(in.available());
        }
    }

    @Override
    public void close() {
        finish();
        owner.release(this, socket);
    }
}
