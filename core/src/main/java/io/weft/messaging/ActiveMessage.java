package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The argument of an {@linkplain Worker#onActiveMessage active message handler}. A short message includes its data. The data of a
 * long one stays with the sender until the handler has chosen a buffer, and is discarded if the handler returns without calling
 * {@link #receive} or {@link #keep}.
 */
public final class ActiveMessage {
    /** The most bytes that a header may have. */
    public static final int LARGEST_HEADER = 4096;

    /** The most bytes of data that come with a message. */
    public static final int LARGEST_INLINE = 64 * 1024;

    private final Connection connection;
    private final int id;

    /** The header, and then the data unless that is still with the sender. */
    private final byte[] bytes;

    private final int headerBytes;
    private final @Nullable Message rest;
    private boolean kept;

    ActiveMessage(Connection connection, int id, byte[] bytes, int headerBytes, @Nullable Message rest) {
        this.connection = connection;
        this.id = id;
        this.bytes = bytes;
        this.headerBytes = headerBytes;
        this.rest = rest;
    }

    /** Returns the id that selected the handler. */
    public int id() {
        return id;
    }

    /** Returns the endpoint for a reply. */
    public Endpoint source() {
        return connection.replyEndpoint();
    }

    /**
     * Returns the header, which the program may keep. It is big-endian like any new buffer, so a header that was sent as a {@code
     * ByteBuffer} reads as it was written. If it was sent as an array of numbers, set the native order.
     */
    public ByteBuffer header() {
        return view(0, headerBytes);
    }

    /** Returns the size of the data in bytes. */
    public long byteSize() {
        return rest == null ? bytes.length - headerBytes : rest.status().byteSize();
    }

    /** Tells whether the data has come with the message, as it does up to {@link #LARGEST_INLINE} bytes. */
    public boolean hasData() {
        return rest == null;
    }

    /**
     * Returns the data. Ownership and byte order are as for {@link #header}.
     *
     * @throws WeftException unless {@link #hasData()}
     */
    public ByteBuffer data() {
        if (rest != null) {
            throw new WeftException(
                    ErrorClass.STATE, "the data of " + byteSize() + " bytes is still with its sender; call receive");
        }
        return view(headerBytes, bytes.length - headerBytes);
    }

    /** Starts to receive the data into a buffer that is large enough, whether or not the data came with the message. */
    public Operation<Received> receive(Buf buffer) {
        if (buffer != null && buffer.byteSize() < byteSize()) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    "receive of " + byteSize() + " bytes into a buffer that holds " + buffer.byteSize());
        }
        if (rest != null) {
            return rest.receive(buffer);
        }
        WorkerCore core = connection.core;
        return core.progress.call(() -> {
            Span target = core.wrap("receive", buffer, true);
            Operation<Received> receive = new Operation<>(core, "receive");
            try {
                target.write(0, MemorySegment.ofArray(bytes), headerBytes, byteSize());
            } catch (IllegalStateException e) {
                return receive.end(null, Operation.lostBuffer(e));
            }
            return receive.end(new Received(source(), id, byteSize()), null);
        });
    }

    /** Keeps the sender waiting after the handler has returned, until {@link #receive} or {@link #discard} is called. */
    public void keep() {
        kept = true;
    }

    /** Discards data that has not been received. The sender's operation completes as if it had been. */
    public void discard() {
        if (rest != null) {
            rest.discard();
        }
    }

    private ByteBuffer view(int offset, int length) {
        return ByteBuffer.wrap(bytes).slice(offset, length);
    }

    void handle(Consumer<ActiveMessage> handler) {
        try {
            handler.accept(this);
        } finally {
            if (!kept) {
                discard();
            }
        }
    }
}
