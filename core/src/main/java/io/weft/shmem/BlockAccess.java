package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.mpi.AsyncWork;
import io.weft.internal.rma.Access;
import io.weft.internal.rma.Effect;
import io.weft.internal.rma.PendingAccesses;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.RemoteTarget;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;

/** One put or get between a buffer and equal blocks of a symmetric array, with its arguments checked. */
final class BlockAccess {
    /** As a block length: the whole buffer. */
    static final long WHOLE = Long.MAX_VALUE;

    private final Place place;
    private final Buf buffer;
    private final Span span;
    private final long offset;
    private final long blockBytes;
    private final long strideBytes;
    private final int target;

    BlockAccess(
            String call, Place place, long index, long blockLength, long stride, Buf buffer, boolean filling, int pe) {
        int width = place.type().byteSize();
        long count = buffer.byteSize() / width;
        if ((buffer.elementType() != place.type() && buffer.elementType() != ElementType.BYTE && width > 1 && count > 0)
                || count * width != buffer.byteSize()) {
            throw place.peers()
                    .error(ErrorClass.TYPE, call + " of " + buffer + " on a symmetric array of " + place.type() + "s");
        }
        if (blockLength != WHOLE && (blockLength < 1 || stride < blockLength || count % blockLength != 0)) {
            throw place.peers()
                    .error(
                            ErrorClass.ARGUMENT,
                            call + " of " + place.amount(count) + " in blocks of " + blockLength + " with a stride of "
                                    + stride);
        }
        long length = Math.min(blockLength, count);
        long gaps = count == 0 ? 0 : count / length - 1;
        long reach = gaps == 0
                ? length
                : stride > (Long.MAX_VALUE - length) / gaps ? Long.MAX_VALUE : gaps * stride + length;
        this.place = place;
        this.buffer = buffer;
        this.span = Span.of(buffer);
        this.offset = place.offsetOf(call, index, reach);
        this.blockBytes = length * width;
        this.strideBytes = gaps == 0 ? blockBytes : stride * width;
        this.target = place.context().worldPe(call, pe);
        AsyncWork.requireUsable(call, buffer, filling, false);
        place.peers().trace(target, buffer.byteSize(), filling);
    }

    /** A put that may keep the buffer needs no copy of it. */
    void put(boolean mayKeepBuffer) {
        if (tryCopying(true)) {
            return;
        }
        PendingAccesses pending = place.context().pending;
        if (mayKeepBuffer && blockBytes == span.bytes() && !span.isConfined()) {
            RemoteRegion far = far();
            place.peers().progress.run(() -> far.copy(span, offset, true, pending.add(far)));
        } else {
            start(Effect.PUT, buffer, Buf.EMPTY, pending);
        }
    }

    void get(boolean mayKeepBuffer) {
        if (tryCopying(false)) {
            return;
        }
        PendingAccesses pending = mayKeepBuffer ? place.context().pending : new PendingAccesses(place.peers().progress);
        start(Effect.GET, Buf.EMPTY, buffer, pending);
        if (!mayKeepBuffer) {
            place.peers().requireSuccess(place.peers().rma.flush(pending, _ -> true));
        }
    }

    /** Orders this put before a later access to the given location. */
    void orderBefore(Place later) {
        if (place.block().chunk.near(target) != null) {
            return;
        }
        if (later.block().chunk.near(target) == null) {
            place.peers().progress.run(far()::fence);
        } else {
            place.context().flush(place.context().peerOf(target)::equals);
        }
    }

    private void start(Effect effect, Buf data, Buf result, PendingAccesses pending) {
        Datatype layout = blockBytes == span.bytes()
                ? Datatype.BYTE
                : Datatype.BYTE.vectorInBytes(span.bytes() / blockBytes, blockBytes, strideBytes);
        RemoteRegion far = far();
        new RemoteTarget(place.peers().rma, far, far, 0)
                .start(new Access(effect, offset, layout, span.bytes(), data, result), pending);
    }

    /** Completes the access if it is empty or the target is mapped, and tells whether it did. */
    private boolean tryCopying(boolean putting) {
        MemorySegment near = place.block().chunk.near(target);
        if (near == null) {
            return span.bytes() == 0;
        }
        try {
            long at = offset;
            for (long position = 0; position < span.bytes(); position += blockBytes, at += strideBytes) {
                if (putting) {
                    span.read(position, near, at, blockBytes);
                } else {
                    span.write(position, near, at, blockBytes);
                }
            }
            return true;
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
    }

    private RemoteRegion far() {
        return place.block().chunk.far(target);
    }
}
