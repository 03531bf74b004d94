package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.tag.ConnectionHandler;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves one peer's requests. Nothing is touched unless the whole of a request is allowed. */
@SuppressWarnings("EnumOrdinal")
public final class Responder {
    private static final List<Atomic> ATOMICS = List.of(Atomic.values());

    private final TagEngine engine;
    private final Regions regions;
    private final Peer peer;
    private final Span reply = new Span();

    /** The first refusal among the pieces of the put that is under way. */
    private RmaStatus putVerdict = RmaStatus.DONE;

    private int queuedReplies;

    public Responder(TagEngine engine, Regions regions, Peer peer) {
        this.engine = engine;
        this.regions = regions;
        this.peer = peer;
    }

    /** Returns false if the frame makes no sense. */
    public boolean onFrame(
            int kind, long number, long offset, long remaining, MemorySegment memory, long at, int length) {
        Region region = regions.find(number);
        if (kind == RmaFrames.PUT && (remaining >= length || remaining == ConnectionHandler.BROKEN_OFF)) {
            onPut(region, offset, remaining, memory.asSlice(at, length));
        } else if (kind == RmaFrames.GET && length == Long.BYTES) {
            onGet(region, offset, Words.get(memory, at));
        } else if (kind == RmaFrames.LOCATE) {
            onLocate(region);
        } else {
            return kind == RmaFrames.ATOMIC && length == RmaFrames.ATOMIC_BYTES && onAtomic(region, offset, memory, at);
        }
        return true;
    }

    private static RmaStatus check(@Nullable Region region, long offset, long length, boolean writing) {
        return region == null ? RmaStatus.UNKNOWN_KEY : region.check(offset, length, writing);
    }

    private void onPut(@Nullable Region region, long offset, long remaining, MemorySegment piece) {
        if (putVerdict == RmaStatus.DONE) {
            putVerdict = remaining == ConnectionHandler.BROKEN_OFF
                    ? RmaStatus.BROKEN_OFF
                    : check(region, offset, remaining, true);
        }
        if (putVerdict == RmaStatus.DONE) {
            try {
                MemorySegment.copy(piece, 0, requireNonNull(region).memory(), offset, piece.byteSize());
            } catch (IllegalStateException | WrongThreadException e) {
                putVerdict = RmaStatus.BROKEN_OFF;
            }
        }
        if (remaining <= piece.byteSize()) {
            answer(putVerdict, 0);
            putVerdict = RmaStatus.DONE;
        }
    }

    private void onGet(@Nullable Region region, long offset, long length) {
        RmaStatus verdict = check(region, offset, length, false);
        if (verdict != RmaStatus.DONE) {
            answer(verdict, 0);
            return;
        }
        try {
            reply.aim(requireNonNull(region).memory(), offset, length);
            watch(engine.sendPieces(peer, RmaFrames.REPLY, verdict.ordinal(), 0, reply), region);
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

    private boolean onAtomic(@Nullable Region region, long offset, MemorySegment memory, long at) {
        long operation = Words.get(memory, at + RmaFrames.OPERATION);
        long width = Words.get(memory, at + RmaFrames.WIDTH);
        if (operation < 0 || operation >= ATOMICS.size() || (width != Integer.BYTES && width != Long.BYTES)) {
            return false;
        }
        RmaStatus verdict = check(region, offset, width, true);
        long old = 0;
        try {
            if (verdict == RmaStatus.DONE) {
                long operand = Words.get(memory, at + RmaFrames.OPERAND);
                long expected = Words.get(memory, at + RmaFrames.EXPECTED);
                old = requireNonNull(region)
                        .offload
                        .apply(ATOMICS.get((int) operation), offset, (int) width, operand, expected);
            }
        } catch (IllegalArgumentException e) {
            verdict = RmaStatus.MISALIGNED;
        } catch (IOException e) {
            engine.log().warn("an atomic has failed: " + e.getMessage());
            verdict = RmaStatus.DEVICE_FAILED;
        } catch (IllegalStateException | WrongThreadException e) {
            verdict = RmaStatus.BROKEN_OFF;
        }
        answer(verdict, old);
        return true;
    }

    private void answer(RmaStatus verdict, long value) {
        reply.clear();
        watch(engine.sendPieces(peer, RmaFrames.REPLY, verdict.ordinal(), value, reply), null);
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
