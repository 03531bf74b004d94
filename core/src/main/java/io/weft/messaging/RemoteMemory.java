package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.rma.Atomic;
import io.weft.internal.rma.Origin;
import io.weft.internal.rma.RemoteKey;
import io.weft.internal.rma.RemoteRegion;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * A peer's registered memory. Offsets are in bytes, and an operation completes when it has taken effect at the peer. Concurrent
 * accesses are unordered unless a {@linkplain Endpoint#fence() fence} separates them.
 *
 * <p>A range beyond the memory, a word that is not aligned to its size, or a write to read-only memory is thrown at
 * once. A wrong or revoked key is the operation's error. Either way nothing is touched.
 */
public final class RemoteMemory implements AutoCloseable {
    private final Connection connection;
    private final WorkerCore core;
    private final ProgressEngine progress;
    private final RemoteKey key;
    private final RemoteRegion region;
    private boolean triedMapping;
    private boolean closed;

    RemoteMemory(Connection connection, RemoteKey key) {
        this.connection = connection;
        this.core = connection.core;
        this.progress = core.progress;
        this.key = key;
        this.region = new RemoteRegion(progress.call(connection::rma), key);
    }

    /** Returns the size of the memory in bytes. */
    public long byteSize() {
        return key.bytes();
    }

    /** Tells whether the memory is mapped, so that accesses are loads and stores. It is false until the endpoint is connected. */
    public boolean isDirect() {
        return progress.call(() -> !closed && region().segment() != null);
    }

    /**
     * Returns the memory itself if it {@linkplain #isDirect is mapped}. The segment is invalid once this object or its endpoint
     * closes.
     */
    public Optional<MemorySegment> segment() {
        return progress.call(() -> Optional.ofNullable(closed ? null : region().segment()));
    }

    /** Starts to copy data to the memory. */
    public Operation<Void> put(Buf data, long offset) {
        return copy("put", data, offset, true);
    }

    /** Starts to fill a buffer from the memory. */
    public Operation<Void> get(Buf buffer, long offset) {
        return copy("get", buffer, offset, false);
    }

    /** Starts an atomic operation on a 64-bit word. The result is the word's old value. */
    public Operation<Long> getAndUpdateLong(long offset, AtomicOp op, long operand) {
        return apply(op.atomic, offset, Long.BYTES, operand, 0, Long::valueOf);
    }

    /** Starts an atomic operation on a 32-bit word. The result is the word's old value. */
    public Operation<Integer> getAndUpdateInt(long offset, AtomicOp op, int operand) {
        return apply(op.atomic, offset, Integer.BYTES, operand, 0, old -> (int) old);
    }

    /** Starts to replace a 64-bit word if it has the expected value. The result is the word's old value. */
    public Operation<Long> compareAndSwapLong(long offset, long expected, long value) {
        return apply(Atomic.COMPARE_AND_SWAP, offset, Long.BYTES, value, expected, Long::valueOf);
    }

    /** Starts to replace a 32-bit word if it has the expected value. The result is the word's old value. */
    public Operation<Integer> compareAndSwapInt(long offset, int expected, int value) {
        return apply(Atomic.COMPARE_AND_SWAP, offset, Integer.BYTES, value, expected, old -> (int) old);
    }

    /** Unmaps the memory, as the end of the endpoint does too. Operations under way go on. */
    @Override
    public void close() {
        progress.run(() -> {
            closed = true;
            region.unmap();
        });
    }

    private Operation<Void> copy(String call, Buf buffer, long offset, boolean putting) {
        progress.lock();
        try {
            Span span = core.wrap(call, buffer, !putting);
            check(call, offset, span.bytes(), putting);
            if (!region().isDirect() || !connection.takesSends()) {
                return request(call, buffer, offset, putting);
            }
            region.copyDirectly(span, offset, putting);
            return core.done;
        } catch (IllegalStateException e) {
            Completion.Failure failure = Operation.lostBuffer(e);
            connection.rma().origin().remember(failure);
            return new Operation<Void>(core, call).end(null, failure);
        } finally {
            progress.unlock();
        }
    }

    private Operation<Void> request(String call, Buf buffer, long offset, boolean putting) {
        Operation<Void> operation = new Operation<>(core, call);
        Origin.Outcome outcome = (_, failure) -> operation.end(null, failure);
        if (!isRefused(outcome)) {
            region.copy(Span.of(buffer), offset, putting, outcome);
        }
        return operation;
    }

    private <T> Operation<T> apply(
            Atomic atomic, long offset, int width, long operand, long expected, LongFunction<T> result) {
        String call = "atomic";
        progress.lock();
        try {
            check(call, offset, width, true);
            if (offset % width != 0) {
                throw new WeftException(
                        ErrorClass.ARGUMENT, call + " at offset " + offset + ", which is no multiple of " + width);
            }
            Operation<T> operation = new Operation<>(core, call);
            Origin.Outcome outcome = (old, failure) -> operation.end(result.apply(old), failure);
            if (!isRefused(outcome)) {
                region().apply(atomic.of(width, operand, expected), offset, false, outcome);
            }
            return operation;
        } finally {
            progress.unlock();
        }
    }

    /** Ends an access that is known to fail without asking the peer. */
    private boolean isRefused(Origin.Outcome outcome) {
        Completion.Failure failure = connection.takesSends() ? region.revocation() : connection.whyClosed();
        if (failure == null) {
            return false;
        }
        connection.rma().origin().remember(failure);
        outcome.onEnd(0, failure);
        return true;
    }

    private void check(String call, long offset, long length, boolean writing) {
        if (closed) {
            throw new WeftException(ErrorClass.STATE, call + " on remote memory that is closed");
        }
        if (offset < 0 || length > key.bytes() - offset) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    call + " of " + length + " bytes at offset " + offset + " of remote memory that holds "
                            + key.bytes());
        }
        if (writing && !key.writable()) {
            throw new WeftException(ErrorClass.KEY, call + " on remote memory that is read-only");
        }
    }

    /** The memory is mapped on the first use after the handshake, which has chosen the transport. */
    private RemoteRegion region() {
        if (!triedMapping && !connection.transport().isEmpty()) {
            triedMapping = true;
            if (key.owner() == connection.worker() && !connection.hasEnded()) {
                region.tryMapping();
            }
        }
        return region;
    }
}
