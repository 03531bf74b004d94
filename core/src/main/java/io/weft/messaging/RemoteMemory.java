package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.rma.Atomic;
import io.weft.internal.rma.DeviceAddress;
import io.weft.internal.rma.Mapping;
import io.weft.internal.rma.Origin;
import io.weft.internal.rma.RemoteKey;
import io.weft.internal.rma.RmaStatus;
import io.weft.internal.tag.Transfer;
import io.weft.internal.transport.local.LocalTransport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A peer's registered memory. Offsets are in bytes, and an operation ends when it has taken effect there. Accesses that
 * are under way together have no order unless a {@linkplain Endpoint#fence() fence} lies between them.
 *
 * <p>A range beyond the memory, a word that is not aligned to its size, or a write to read-only memory is thrown at
 * once. A wrong or revoked key is the operation's error. Either way nothing is touched.
 */
public final class RemoteMemory implements AutoCloseable {
    private final Connection connection;
    private final WorkerCore core;
    private final ProgressEngine progress;
    private final RemoteKey key;
    private final DeviceAddress site;
    private @Nullable Mapping mapping;
    private boolean triedMapping;
    private boolean closed;

    RemoteMemory(Connection connection, RemoteKey key) {
        this.connection = connection;
        this.core = connection.core;
        this.progress = core.progress;
        this.key = key;
        this.site = new DeviceAddress(key.region());
    }

    /** Returns the size of the memory in bytes. */
    public long byteSize() {
        return key.bytes();
    }

    /** Tells whether the memory is mapped, so that accesses are loads and stores. It is false until the endpoint is connected. */
    public boolean isDirect() {
        return progress.call(() -> !closed && direct() != null);
    }

    /** Returns the memory itself while it {@linkplain #isDirect is mapped}. The segment dies with this object or its endpoint. */
    public Optional<MemorySegment> segment() {
        return progress.call(() -> Optional.ofNullable(closed ? null : direct()).map(Mapping::data));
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
            unmap();
        });
    }

    private Operation<Void> copy(String call, Buf buffer, long offset, boolean putting) {
        progress.lock();
        try {
            Span span = core.aim(call, buffer, !putting);
            check(call, offset, span.bytes(), putting);
            Mapping direct = direct();
            if (direct == null || !direct.isValid() || !connection.takesSends() || !connection.origin.isClear()) {
                return request(call, buffer, offset, putting);
            }
            if (putting) {
                direct.put(span, offset);
            } else {
                direct.get(span, offset);
            }
            return core.done;
        } catch (IllegalStateException e) {
            Transfer.Failure failure = Operation.lostBuffer(e);
            connection.origin.remember(failure);
            return new Operation<Void>(core, call).end(null, failure);
        } finally {
            progress.unlock();
        }
    }

    private Operation<Void> request(String call, Buf buffer, long offset, boolean putting) {
        Operation<Void> operation = new Operation<>(core, call);
        Origin.Outcome outcome = (_, failure) -> operation.end(null, failure);
        if (isRefused(outcome)) {
            return operation;
        }
        if (putting) {
            connection.origin.put(site, offset, Span.of(buffer), outcome);
        } else {
            connection.origin.get(site, offset, Span.of(buffer), outcome);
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
            Mapping direct = key.deviceAtomics() && width == Long.BYTES ? null : direct();
            if (direct != null && direct.isValid() && connection.takesSends() && connection.origin.isClear()) {
                return operation.end(result.apply(direct.apply(atomic, offset, width, operand, expected)), null);
            }
            Origin.Outcome outcome = (old, failure) -> operation.end(result.apply(old), failure);
            if (!isRefused(outcome)) {
                connection.origin.apply(site, offset, atomic, width, operand, expected, outcome);
            }
            return operation;
        } finally {
            progress.unlock();
        }
    }

    /** Ends an access that is known to fail without asking the peer. */
    private boolean isRefused(Origin.Outcome outcome) {
        boolean revoked = mapping != null && !mapping.isValid();
        if (connection.takesSends() && !revoked) {
            return false;
        }
        Transfer.Failure failure = connection.takesSends() ? RmaStatus.UNKNOWN_KEY.failure() : connection.whyClosed();
        connection.origin.remember(failure);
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

    private @Nullable Mapping direct() {
        if (!triedMapping && !connection.transport().isEmpty()) {
            map();
        }
        return mapping;
    }

    private void map() {
        triedMapping = true;
        boolean near = List.of(LocalTransport.NAME, ShmTransport.NAME).contains(connection.transport());
        if (near && key.owner() == connection.worker() && !connection.hasEnded()) {
            mapping = Mapping.attach(core.engine, key);
        }
        if (mapping != null) {
            connection.mapped.add(this);
        }
    }

    void unmap() {
        if (mapping != null) {
            connection.mapped.remove(this);
            mapping.close();
            mapping = null;
        }
    }
}
