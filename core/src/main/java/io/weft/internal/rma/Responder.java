package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.RmaHandler;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves one peer's requests. Nothing is touched unless the whole of a request is allowed. */
@SuppressWarnings("EnumOrdinal")
final class Responder {
    private static final List<Atomic> ATOMICS = List.of(Atomic.values());

    private final TagEngine engine;
    private final RmaEngine rma;
    private final Peer peer;
    private final Span reply = new Span();

    /** The first refusal among the pieces of the put that is under way. */
    private RmaStatus putStatus = RmaStatus.DONE;

    /** The pieces of the slice that is under way. */
    private @Nullable ByteBuffer slice;

    private int queuedReplies;

    Responder(RmaEngine rma, Peer peer) {
        this.engine = rma.engine;
        this.rma = rma;
        this.peer = peer;
    }

    /** Returns false if the frame makes no sense. */
    boolean onFrame(int kind, long number, long offset, long remaining, MemorySegment memory, long at, int length) {
        Region region = rma.find(number);
        if (kind == RmaFrames.PUT && (remaining >= length || remaining == RmaHandler.BROKEN_OFF)) {
            onPut(region, offset, remaining, memory.asSlice(at, length));
        } else if (kind == RmaFrames.GET && length == Long.BYTES) {
            onGet(region, offset, Words.get(memory, at));
        } else if (kind == RmaFrames.LOCATE) {
            onLocate(region);
        } else if (kind == RmaFrames.UPDATE) {
            return onUpdate(region, remaining, memory.asSlice(at, length));
        } else {
            return (kind == RmaFrames.ATOMIC || kind == RmaFrames.POLL)
                    && length == RmaFrames.ATOMIC_BYTES
                    && onAtomic(
                            region,
                            offset,
                            memory,
                            at,
                            kind == RmaFrames.POLL ? RmaFrames.POLL_REPLY : RmaFrames.REPLY);
        }
        return true;
    }

    private boolean onUpdate(@Nullable Region region, long remaining, MemorySegment piece) {
        if (remaining < piece.byteSize()
                || remaining > Slice.MOST_ENCODED_BYTES
                || (slice != null && remaining != slice.remaining())) {
            return false;
        }
        ByteBuffer whole =
                slice != null ? slice : ByteBuffer.allocate((int) remaining).order(ByteOrder.nativeOrder());
        whole.put(piece.asByteBuffer());
        slice = whole.hasRemaining() ? whole : null;
        if (slice == null) {
            carryOut(region == null ? null : region.target, whole.flip());
        }
        return true;
    }

    private void carryOut(@Nullable LocalTarget target, ByteBuffer encoded) {
        if (target == null) {
            answer(RmaStatus.UNKNOWN_KEY, 0);
            return;
        }
        try {
            Slice decoded = Slice.decode(encoded);
            target.carryOut(decoded);
            watch(engine.sendPieces(peer, RmaFrames.REPLY, RmaStatus.DONE.ordinal(), 0, decoded.result()), null);
        } catch (RuntimeException e) {
            ErrorClass errorClass = e instanceof WeftException known ? known.errorClass() : ErrorClass.WINDOW;
            Span text = Span.of(Buf.of(String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8)));
            watch(
                    engine.sendPieces(peer, RmaFrames.REPLY, RmaStatus.THROWN.ordinal(), errorClass.ordinal(), text),
                    null);
        }
    }

    private static RmaStatus check(@Nullable Region region, long offset, long length, boolean writing) {
        return region == null ? RmaStatus.UNKNOWN_KEY : region.check(offset, length, writing);
    }

    private void onPut(@Nullable Region region, long offset, long remaining, MemorySegment piece) {
        if (putStatus == RmaStatus.DONE) {
            putStatus =
                    remaining == RmaHandler.BROKEN_OFF ? RmaStatus.BROKEN_OFF : check(region, offset, remaining, true);
        }
        if (putStatus == RmaStatus.DONE) {
            try {
                MemorySegment.copy(piece, 0, requireNonNull(region).memory(), offset, piece.byteSize());
            } catch (IllegalStateException | WrongThreadException e) {
                putStatus = RmaStatus.BROKEN_OFF;
            }
        }
        if (remaining <= piece.byteSize()) {
            answer(putStatus, 0);
            putStatus = RmaStatus.DONE;
        }
    }

    private void onGet(@Nullable Region region, long offset, long length) {
        RmaStatus status = check(region, offset, length, false);
        if (status != RmaStatus.DONE) {
            answer(status, 0);
            return;
        }
        try {
            reply.wrap(requireNonNull(region).memory(), offset, length);
            watch(engine.sendPieces(peer, RmaFrames.REPLY, status.ordinal(), 0, reply), region);
        } catch (IllegalStateException | WrongThreadException e) {
            answer(RmaStatus.BROKEN_OFF, 0);
        } finally {
            reply.clear();
        }
    }

    private void onLocate(@Nullable Region region) {
        long[] words =
                region == null || peer.accessor() == null ? new long[DeviceAddress.WORDS] : region.offload.describe();
        watch(engine.sendPieces(peer, RmaFrames.REPLY, RmaStatus.DONE.ordinal(), 0, Span.of(Buf.of(words))), null);
    }

    private boolean onAtomic(@Nullable Region region, long offset, MemorySegment memory, long at, int replyKind) {
        long operation = Words.get(memory, at + RmaFrames.OPERATION);
        long width = Words.get(memory, at + RmaFrames.WIDTH);
        if (operation < 0 || operation >= ATOMICS.size() || (width != Integer.BYTES && width != Long.BYTES)) {
            return false;
        }
        RmaStatus status = check(region, offset, width, true);
        long old = 0;
        try {
            if (status == RmaStatus.DONE) {
                long operand = Words.get(memory, at + RmaFrames.OPERAND);
                long expected = Words.get(memory, at + RmaFrames.EXPECTED);
                old = requireNonNull(region)
                        .offload
                        .apply(ATOMICS.get((int) operation), offset, (int) width, operand, expected);
            }
        } catch (IllegalArgumentException e) {
            status = RmaStatus.MISALIGNED;
        } catch (IOException e) {
            engine.log().warn("an atomic has failed: " + e.getMessage());
            status = RmaStatus.DEVICE_FAILED;
        } catch (IllegalStateException | WrongThreadException e) {
            status = RmaStatus.BROKEN_OFF;
        }
        reply.clear();
        watch(engine.sendPieces(peer, replyKind, status.ordinal(), old, reply), null);
        return true;
    }

    private void answer(RmaStatus status, long value) {
        reply.clear();
        watch(engine.sendPieces(peer, RmaFrames.REPLY, status.ordinal(), value, reply), null);
    }

    private void watch(@Nullable Send send, @Nullable Region source) {
        if (send == null) {
            return;
        }
        if (source != null) {
            source.replies.add(send);
        }
        queuedReplies++;
        send.observe(ended -> {
            if (source != null) {
                source.replies.remove(ended);
            }
            queuedReplies--;
            ended.release();
        });
        if (queuedReplies > RmaFrames.WINDOW) {
            peer.onFailure("has more than " + RmaFrames.WINDOW + " accesses to remote memory under way");
        }
    }
}
