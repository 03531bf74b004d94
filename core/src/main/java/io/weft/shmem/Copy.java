package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.mpi.Background;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.messaging.Operation;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One put or get between a buffer and equal blocks of a symmetric array, with its arguments checked. */
final class Copy {
    /** As a block length: the whole buffer. */
    static final long WHOLE = Long.MAX_VALUE;

    /** The most that one access takes through a copy of its own. */
    private static final int PIECE_BYTES = 64 * 1024;

    private final Place place;
    private final Buf buffer;
    private final Span span;
    private final long offset;
    private final long blockBytes;
    private final long strideBytes;
    private final int target;

    private record Piece(long position, MemorySegment bytes, Operation<?> arrival) {}

    private interface Run {
        void move(long position, long offset, long bytes);
    }

    Copy(String call, Place place, long index, long blockLength, long stride, Buf buffer, boolean filling, int pe) {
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
        Background.requireUsable(call, buffer, filling, false);
        place.peers().trace(target, buffer.byteSize(), filling);
    }

    /** A put that may keep the buffer needs no copy of it. */
    void put(boolean mayKeepBuffer) {
        MemorySegment near = near();
        if (near != null) {
            forEachRun(Long.MAX_VALUE, (position, at, bytes) -> span.read(position, near, at, bytes));
        } else if (mayKeepBuffer && canTravelAsItIs()) {
            place.context().add(target, far().put(buffer, offset));
        } else {
            forEachRun(PIECE_BYTES, (position, at, bytes) -> {
                MemorySegment piece = MemorySegment.ofArray(new byte[(int) bytes]);
                span.read(position, piece, 0, bytes);
                place.context().add(target, far().put(Buf.of(piece), at));
            });
        }
    }

    void get(boolean mayKeepBuffer) {
        MemorySegment near = near();
        if (near != null) {
            forEachRun(Long.MAX_VALUE, (position, at, bytes) -> span.write(position, near, at, bytes));
        } else if (!canTravelAsItIs()) {
            getInPieces();
        } else if (mayKeepBuffer) {
            place.context().add(target, far().get(buffer, offset));
        } else {
            Peers.await(far().get(buffer, offset));
        }
    }

    private void getInPieces() {
        Queue<Piece> coming = new ArrayDeque<>();
        forEachRun(PIECE_BYTES, (position, at, bytes) -> {
            MemorySegment piece = MemorySegment.ofArray(new byte[(int) bytes]);
            coming.add(new Piece(position, piece, far().get(Buf.of(piece), at)));
            if (coming.size() > Context.MOST_PENDING) {
                store(coming.remove());
            }
        });
        coming.forEach(this::store);
    }

    private void store(Piece piece) {
        Peers.await(piece.arrival);
        span.write(piece.position, piece.bytes, 0, piece.bytes.byteSize());
    }

    /** Has this put take effect before a later access to a place. */
    void orderBefore(Place later) {
        if (near() != null) {
            return;
        }
        if (later.block().chunk.near(target) == null) {
            place.peers().endpoint(target).fence();
        } else {
            place.context().complete(pe -> pe == target);
        }
    }

    private boolean canTravelAsItIs() {
        return blockBytes == span.bytes() && Background.isShareable(span);
    }

    private void forEachRun(long mostBytes, Run run) {
        try {
            long at = offset;
            for (long position = 0; position < span.bytes(); position += blockBytes, at += strideBytes) {
                for (long done = 0; done < blockBytes; ) {
                    long bytes = Math.min(mostBytes, blockBytes - done);
                    run.move(position + done, at + done, bytes);
                    done += bytes;
                }
            }
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
    }

    private @Nullable MemorySegment near() {
        return place.block().chunk.near(target);
    }

    private RemoteMemory far() {
        return place.block().chunk.far(target);
    }
}
