package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToLongFunction;

/** An endpoint's stream as a blocking channel. */
final class StreamChannel implements ByteChannel {
    private final Endpoint endpoint;
    private final ReentrantLock reading = new ReentrantLock();
    private final ReentrantLock writing = new ReentrantLock();
    private volatile boolean open = true;

    StreamChannel(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        return transfer(reading, target, buffer -> finish(endpoint.read(buffer)));
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return transfer(writing, source, data -> {
            finish(endpoint.write(data));
            return data.byteSize();
        });
    }

    private int transfer(ReentrantLock turn, ByteBuffer buffer, ToLongFunction<Buf> call) throws IOException {
        turn.lock();
        try {
            if (!open) {
                throw new ClosedChannelException();
            }
            int count = (int) call.applyAsLong(Buf.of(buffer));
            buffer.position(buffer.position() + Math.max(0, count));
            return count;
        } catch (WeftException e) {
            throw translate(e);
        } finally {
            turn.unlock();
        }
    }

    /** A callback is not allowed to wait. A call that fails for that reason must not leave its buffer in use. */
    private <T> T finish(Operation<T> operation) {
        try {
            return operation.await();
        } catch (WeftException e) {
            if (e.errorClass() == ErrorClass.STATE && !operation.isDone() && !operation.cancel()) {
                endpoint.abort();
            }
            throw e;
        }
    }

    private IOException translate(WeftException error) {
        if (error.errorClass() != ErrorClass.INTERRUPTED) {
            return open ? new IOException(error.getMessage(), error) : new AsynchronousCloseException();
        }
        // Only an abort gives the buffer back to the program.
        open = false;
        endpoint.abort();
        return new ClosedByInterruptException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        endpoint.close();
    }
}
