package io.weft.messaging.remote;

import static java.util.Objects.requireNonNull;

import io.weft.base.Words;
import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Overlay;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Send;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves one peer's requests. Nothing is touched unless the whole of a request is allowed. */
@SuppressWarnings("EnumOrdinal")
public final class Responder {
    private static final List<Atomic> ATOMICS = List.of(Atomic.values());

    private final Engine engine;
    private final Regions regions;
    private final Peer peer;
    private final Span reply = new Span();

    /** The first refusal among the pieces of the put that is under way. */
    private Verdict putVerdict = Verdict.DONE;

    private int queuedReplies;

    public Responder(Engine engine, Regions regions, Peer peer) {
        this.engine = engine;
        this.regions = regions;
        this.peer = peer;
    }

    /** Returns false if the frame makes no sense. */
    public boolean onFrame(
            int kind, long number, long offset, long remaining, MemorySegment memory, long at, int length) {
        Region region = regions.find(number);
        if (kind == RemoteFrames.PUT && (remaining >= length || remaining == Overlay.BROKEN_OFF)) {
            onPut(region, offset, remaining, memory.asSlice(at, length));
        } else if (kind == RemoteFrames.GET && length == Long.BYTES) {
            onGet(region, offset, Words.get(memory, at));
        } else if (kind == RemoteFrames.LOCATE) {
            onLocate(region);
        } else {
            return kind == RemoteFrames.ATOMIC
                    && length == RemoteFrames.ATOMIC_BYTES
                    && onAtomic(region, offset, memory, at);
        }
        return true;
    }

    private static Verdict check(@Nullable Region region, long offset, long length, boolean writing) {
        return region == null ? Verdict.UNKNOWN_KEY : region.check(offset, length, writing);
    }

    private void onPut(@Nullable Region region, long offset, long remaining, MemorySegment piece) {
        if (putVerdict == Verdict.DONE) {
            putVerdict = remaining == Overlay.BROKEN_OFF ? Verdict.BROKEN_OFF : check(region, offset, remaining, true);
        }
        if (putVerdict == Verdict.DONE) {
            try {
                MemorySegment.copy(piece, 0, requireNonNull(region).memory(), offset, piece.byteSize());
            } catch (IllegalStateException | WrongThreadException e) {
                putVerdict = Verdict.BROKEN_OFF;
            }
        }
        if (remaining <= piece.byteSize()) {
            answer(putVerdict, 0);
            putVerdict = Verdict.DONE;
        }
    }

    private void onGet(@Nullable Region region, long offset, long length) {
        Verdict verdict = check(region, offset, length, false);
        if (verdict != Verdict.DONE) {
            answer(verdict, 0);
            return;
        }
        try {
            reply.aim(requireNonNull(region).memory(), offset, length);
            watch(engine.sendPieces(peer, RemoteFrames.REPLY, verdict.ordinal(), 0, reply), region);
        } catch (IllegalStateException | WrongThreadException e) {
            answer(Verdict.BROKEN_OFF, 0);
        } finally {
            reply.clear();
        }
    }

    private void onLocate(@Nullable Region region) {
        long[] words = region == null || peer.accessor() == null ? new long[Site.WORDS] : region.offload.describe();
        watch(engine.sendPieces(peer, RemoteFrames.REPLY, Verdict.DONE.ordinal(), 0, Span.of(Buf.of(words))), null);
    }

    private boolean onAtomic(@Nullable Region region, long offset, MemorySegment memory, long at) {
        long operation = Words.get(memory, at + RemoteFrames.OPERATION);
        long width = Words.get(memory, at + RemoteFrames.WIDTH);
        if (operation < 0 || operation >= ATOMICS.size() || (width != Integer.BYTES && width != Long.BYTES)) {
            return false;
        }
        Verdict verdict = check(region, offset, width, true);
        long old = 0;
        try {
            if (verdict == Verdict.DONE) {
                long operand = Words.get(memory, at + RemoteFrames.OPERAND);
                long expected = Words.get(memory, at + RemoteFrames.EXPECTED);
                old = requireNonNull(region)
                        .offload
                        .apply(ATOMICS.get((int) operation), offset, (int) width, operand, expected);
            }
        } catch (IllegalArgumentException e) {
            verdict = Verdict.MISALIGNED;
        } catch (IOException e) {
            engine.log().warn("an atomic has failed: " + e.getMessage());
            verdict = Verdict.DEVICE_FAILED;
        } catch (IllegalStateException | WrongThreadException e) {
            verdict = Verdict.BROKEN_OFF;
        }
        answer(verdict, old);
        return true;
    }

    private void answer(Verdict verdict, long value) {
        reply.clear();
        watch(engine.sendPieces(peer, RemoteFrames.REPLY, verdict.ordinal(), value, reply), null);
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
        if (queuedReplies > RemoteFrames.WINDOW) {
            peer.onFailure("has more than " + RemoteFrames.WINDOW + " accesses to remote memory under way");
        }
    }
}
