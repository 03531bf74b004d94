package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.rma.RemoteKey;
import io.weft.memory.Buf;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ByteChannel;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One worker's end of a connection to another. Each kind of message keeps its order: tagged, active, and the stream.
 *
 * <p>A send completes when its buffer may be reused. A send of more than 128 KiB waits for the matching receive, and so does any
 * send while the receiver is past its {@code unexpected_budget}. When the endpoint ends, all operations on it end too.
 */
public final class Endpoint implements AutoCloseable {
    private final Connection connection;
    private final WorkerCore core;
    private final ProgressEngine progress;
    private final StreamChannel channel = new StreamChannel(this);

    Endpoint(Connection connection) {
        this.connection = connection;
        this.core = connection.core;
        this.progress = core.progress;
    }

    /** Returns an operation that completes when the connection is established, or fails with the reason. */
    public Operation<Void> connected() {
        return connection.connected;
    }

    /** Returns an operation that completes when the endpoint ends. It has no error if either side closed the endpoint normally. */
    public Operation<Void> closed() {
        return connection.closed;
    }

    /**
     * Adds a handler that is called once if the endpoint fails or has failed: the connection is refused, or the peer dies, stops
     * responding or aborts. A local close or abort does not call it.
     */
    public void onFailure(Consumer<WeftException> handler) {
        requireNonNull(handler);
        connection.closed.whenDone((_, error) -> {
            if (error != null && error.errorClass() != ErrorClass.CANCELLED) {
                handler.accept(error);
            }
        });
    }

    /** Returns the name of the transport, or the empty string until the connection is made. */
    public String transport() {
        return connection.transport();
    }

    /** Returns the listener's or the client's address, unless the connection was made by a worker's address. */
    public Optional<InetSocketAddress> socketAddress() {
        return connection.socketAddress();
    }

    /** Returns this side's address as the peer sees it, once a connection through a listener has been accepted. */
    public Optional<InetSocketAddress> localSocketAddress() {
        return Optional.ofNullable(connection.localAddress);
    }

    /** Returns the random number that names the peer's worker. For a listener's client it is 0 until the connection is made. */
    public long peerId() {
        return connection.worker();
    }

    /** Starts to send a message to a {@linkplain Worker#receive receive} of the peer. */
    public Operation<Void> send(Buf data, long tag) {
        return sendTagged(data, tag, false);
    }

    /** Starts a send that ends only once the peer has a receive for it. */
    public Operation<Void> sendSynchronous(Buf data, long tag) {
        return sendTagged(data, tag, true);
    }

    private Operation<Void> sendTagged(Buf data, long tag, boolean synchronous) {
        progress.lock();
        try {
            return connection.send("send", Connection.TAGGED, tag, core.wrap("send", data, false), synchronous);
        } finally {
            progress.unlock();
        }
    }

    /** Like {@link #receive(Buf, long, long)} for one tag. */
    public Operation<Received> receive(Buf buffer, long tag) {
        return receive(buffer, tag, Worker.EXACT_MASK);
    }

    /**
     * Like {@link Worker#receive(Buf, long, long)}, for the messages of this endpoint alone. A message goes to the oldest receive that
     * matches it, of either kind. Once the endpoint has ended, this fails unless the message has already arrived.
     */
    public Operation<Received> receive(Buf buffer, long tag, long mask) {
        progress.lock();
        try {
            core.requireOpen("receive");
            Span span = core.wrap("receive", buffer, true);
            return ReceiveOperation.of(
                    core, core.engine.receiveOnlyFrom(connection.peer, Connection.TAGGED, tag, mask, span));
        } finally {
            progress.unlock();
        }
    }

    /**
     * Starts to send a message to the peer's {@linkplain Worker#onActiveMessage handler} of an id.
     *
     * @param header at most {@link ActiveMessage#LARGEST_HEADER} bytes, or {@link Buf#EMPTY}
     */
    public Operation<Void> sendActive(Buf data, int id, Buf header) {
        progress.lock();
        try {
            return connection.active.send(id, header, data);
        } finally {
            progress.unlock();
        }
    }

    /** Starts to add bytes to the stream. */
    public Operation<Void> write(Buf data) {
        return progress.call(() -> connection.stream.write(core.wrap("write", data, false)));
    }

    /**
     * Starts to read from the stream, and completes once at least one byte is available. The result is the number of bytes, or -1
     * if the peer has closed normally and everything has been read. Data that arrived before a failure can still be read.
     */
    public Operation<Long> read(Buf buffer) {
        return read(buffer, 1);
    }

    /** Like {@link #read(Buf)}, but ends only with a whole number of items of some size, unless the buffer is full or the stream ends first. */
    public Operation<Long> read(Buf buffer, long itemBytes) {
        if (itemBytes < 1) {
            throw new WeftException(ErrorClass.COUNT, "read of items of " + itemBytes + " bytes");
        }
        return progress.call(() -> connection.stream.read(core.wrap("read", buffer, true), itemBytes));
    }

    /** Tells whether bytes of the stream have arrived that no read is waiting for. */
    public boolean isReadable() {
        return progress.call(connection.stream::isReadable);
    }

    /** Like {@link #read(Buf)}, but fills the buffer unless the stream ends first. */
    public Operation<Long> readFully(Buf buffer) {
        return read(buffer, Long.MAX_VALUE);
    }

    /** Returns the stream as a blocking channel. Closing it closes the endpoint, and an interrupt aborts the endpoint. */
    public ByteChannel channel() {
        return channel;
    }

    /**
     * Unpacks the {@linkplain RegisteredMemory#key() key} to memory of this endpoint's peer.
     *
     * @throws WeftException of class {@link ErrorClass#KEY} if the bytes are not a key
     */
    public RemoteMemory remoteMemory(byte[] key) {
        try {
            return new RemoteMemory(connection, RemoteKey.decode(key));
        } catch (IOException e) {
            throw new WeftException(ErrorClass.KEY, "the bytes are no key to remote memory: " + WorkerCore.flaw(e), e);
        }
    }

    /** Makes the accesses to remote memory that were started so far take effect before any later one. It does not wait. */
    public void fence() {
        progress.run(() -> connection.rma().origin().fence());
    }

    /**
     * Starts to wait for all accesses to remote memory that were started so far. It fails with the first of them that has
     * failed since the last flush, so a program need not look at each.
     */
    public Operation<Void> flush() {
        return progress.call(() -> {
            if (connection.hasEnded()) {
                return connection.refusal("flush");
            }
            Operation<Void> flush = new Operation<>(core, "flush");
            connection.rma().origin().flush((_, failure) -> flush.end(null, failure));
            return flush;
        });
    }

    /**
     * Starts an orderly close, and returns {@link #closed()}. New sends are refused. If pending sends have not completed within the
     * {@code peer_timeout} setting, the endpoint is aborted.
     */
    public Operation<Void> shutdown() {
        progress.run(connection::shutdown);
        return connection.closed;
    }

    /**
     * Closes immediately. Pending operations fail with an error of class {@link ErrorClass#CANCELLED}, and the peer sees a failure.
     */
    public void abort() {
        progress.run(connection::abort);
    }

    /**
     * Calls {@link #shutdown} and waits for it, except inside a callback. An interrupt makes it {@link #abort}. It never throws:
     * each operation that is cut short reports its own error.
     */
    @Override
    public void close() {
        if (!shutdown().isDone() && !progress.callbacks().isInside()) {
            try {
                connection.closed.await();
            } catch (WeftException e) {
                abort();
            }
        }
    }

    /** Returns the peer's name as it appears in error messages. */
    @Override
    public String toString() {
        return connection.toString();
    }
}
