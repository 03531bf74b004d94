package io.weft.messaging.remote;

import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Overlay;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Send;
import io.weft.messaging.protocol.Transfer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Sends requests to one peer's memory, in order and within the window, and pairs the replies with them. */
public final class Origin {
    private static final List<Verdict> VERDICTS = List.of(Verdict.values());
    private static final int BARRIER = 0;

    /** Learns how an access has ended. The value is the old one of an atomic's word. */
    @FunctionalInterface
    public interface Outcome {
        void onEnd(long value, Transfer.@Nullable Failure failure);
    }

    private static final class Access {
        final int kind;
        final long region;
        final long offset;
        final Span request;
        final Span result;
        final Outcome outcome;
        long received;
        boolean bufferLost;

        Access(int kind, long region, long offset, Span request, Span result, Outcome outcome) {
            this.kind = kind;
            this.region = region;
            this.offset = offset;
            this.request = request;
            this.result = result;
            this.outcome = outcome;
        }
    }

    private final Engine engine;
    private final Peer peer;
    private final Span nothing = new Span();
    private final Queue<Access> waiting = new ArrayDeque<>(1);
    private final Queue<Access> pending = new ArrayDeque<>(1);
    private Transfer.@Nullable Failure sinceFlush;

    public Origin(Engine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
    }

    /** Tells whether an access may be made directly, which it may not while a fence holds others back. */
    public boolean isClear() {
        return waiting.isEmpty();
    }

    public boolean isIdle() {
        return pending.isEmpty() && waiting.isEmpty();
    }

    /** The span is kept. */
    public void put(long region, long offset, Span data, Outcome outcome) {
        submit(new Access(RemoteFrames.PUT, region, offset, data, nothing, outcome));
    }

    /** The span is kept. */
    public void get(long region, long offset, Span buffer, Outcome outcome) {
        submit(new Access(RemoteFrames.GET, region, offset, words(buffer.bytes()), buffer, outcome));
    }

    @SuppressWarnings("EnumOrdinal")
    public void apply(
            long region, long offset, Atomic atomic, int width, long operand, long expected, Outcome outcome) {
        Span request = words(atomic.ordinal(), width, operand, expected);
        submit(new Access(RemoteFrames.ATOMIC, region, offset, request, nothing, outcome));
    }

    private static Span words(long... words) {
        return Span.of(Buf.of(words));
    }

    /** Holds later accesses back until the earlier ones have ended. */
    public void fence() {
        VarHandle.fullFence();
        if (!isIdle()) {
            submit(new Access(BARRIER, 0, 0, nothing, nothing, (_, _) -> {}));
        }
    }

    /** Is a fence that reports its passing, with the first failure since the last flush. */
    public void flush(Outcome outcome) {
        VarHandle.fullFence();
        submit(new Access(BARRIER, 0, 0, nothing, nothing, (_, failure) -> {
            Transfer.Failure first = sinceFlush != null ? sinceFlush : failure;
            sinceFlush = null;
            outcome.onEnd(0, first);
        }));
    }

    /** Has the next flush report a failure. */
    public void remember(Transfer.@Nullable Failure failure) {
        sinceFlush = sinceFlush != null ? sinceFlush : failure;
    }

    private void submit(Access access) {
        waiting.add(access);
        advance();
    }

    private void advance() {
        while (!waiting.isEmpty() && pending.size() < (waiting.element().kind == BARRIER ? 1 : RemoteFrames.WINDOW)) {
            Access access = waiting.remove();
            if (access.kind == BARRIER) {
                access.outcome.onEnd(0, null);
            } else {
                start(access);
            }
        }
    }

    private void start(Access access) {
        pending.add(access);
        Send send;
        try {
            send = engine.sendPieces(peer, access.kind, access.region, access.offset, access.request);
        } catch (IllegalStateException | WrongThreadException e) {
            // An empty request keeps the replies in step.
            access.bufferLost = true;
            send = engine.sendPieces(peer, access.kind, access.region, access.offset, nothing);
        }
        if (send != null) {
            send.observe(Transfer::release);
        }
    }

    /** Returns false if the frame makes no sense. */
    public boolean onReply(long code, long value, long remaining, MemorySegment memory, long at, int length) {
        Access access = pending.peek();
        if (access == null || code < 0 || code >= VERDICTS.size()) {
            return false;
        }
        Verdict verdict = remaining == Overlay.BROKEN_OFF ? Verdict.BROKEN_OFF : VERDICTS.get((int) code);
        if (verdict == Verdict.DONE) {
            if (remaining != access.result.bytes() - access.received || length > remaining) {
                return false;
            }
            store(access, memory, at, length);
            if (length < remaining) {
                return true;
            }
        }
        Transfer.Failure failure = (access.bufferLost ? Verdict.BROKEN_OFF : verdict).failure();
        remember(failure);
        pending.remove().outcome.onEnd(value, failure);
        advance();
        return true;
    }

    private static void store(Access access, MemorySegment memory, long at, int length) {
        try {
            if (length > 0) {
                access.result.write(access.received, memory, at, length);
            }
        } catch (IllegalStateException | WrongThreadException e) {
            access.bufferLost = true;
        }
        access.received += length;
    }

    public void breakOff(Transfer.Failure failure) {
        pending.addAll(waiting);
        waiting.clear();
        for (Access access = pending.poll(); access != null; access = pending.poll()) {
            access.outcome.onEnd(0, failure);
        }
    }
}
