package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.tag.ConnectionHandler;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.internal.transport.DeviceAccess;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts the accesses to one peer's memory, in order and within the window. One that the devices cannot or will not carry
 * out goes as a request, which is paired with its reply. */
public final class Origin {
    private static final List<RmaStatus> VERDICTS = List.of(RmaStatus.values());
    private static final int BARRIER = 0;

    /** Learns how an access has ended. The value is the old one of an atomic's word. */
    @FunctionalInterface
    public interface Outcome {
        void onEnd(long value, Transfer.@Nullable Failure failure);
    }

    /** Gives an access to the device, and tells whether it could. */
    @FunctionalInterface
    private interface DeviceWay {
        boolean tryStarting(DeviceAccess device, DeviceAccess.Outcome outcome);
    }

    private static final class Access {
        final int kind;
        final DeviceAddress site;
        final long offset;
        final Span request;
        final Span result;
        final Outcome outcome;

        @Nullable
        DeviceWay deviceWay;

        long received;
        boolean bufferLost;

        Access(int kind, DeviceAddress site, long offset, Span request, Span result, Outcome outcome) {
            this.kind = kind;
            this.site = site;
            this.offset = offset;
            this.request = request;
            this.result = result;
            this.outcome = outcome;
        }

        Access or(DeviceWay way) {
            deviceWay = way;
            return this;
        }
    }

    private final TagEngine engine;
    private final Peer peer;
    private final Span nothing = new Span();
    private final Queue<Access> waiting = new ArrayDeque<>(1);
    private final Queue<Access> pending = new ArrayDeque<>(1);
    private final Set<Access> offloaded = new LinkedHashSet<>();
    private final DeviceAddress nowhere = new DeviceAddress(0);
    private boolean locating;
    private Transfer.@Nullable Failure sinceFlush;

    public Origin(TagEngine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
    }

    /** Tells whether an access may be made directly, which it may not while a fence holds others back. */
    public boolean isClear() {
        return waiting.isEmpty();
    }

    public boolean isIdle() {
        return pending.isEmpty() && offloaded.isEmpty() && waiting.isEmpty();
    }

    /** The span is kept. */
    public void put(DeviceAddress site, long offset, Span data, Outcome outcome) {
        submit(new Access(RmaFrames.PUT, site, offset, data, nothing, outcome)
                .or((device, end) -> site.tryPutting(device, offset, data, end)));
    }

    /** The span is kept. */
    public void get(DeviceAddress site, long offset, Span buffer, Outcome outcome) {
        submit(new Access(RmaFrames.GET, site, offset, words(buffer.bytes()), buffer, outcome)
                .or((device, end) -> site.tryGetting(device, offset, buffer, end)));
    }

    @SuppressWarnings("EnumOrdinal")
    public void apply(
            DeviceAddress site, long offset, Atomic atomic, int width, long operand, long expected, Outcome outcome) {
        Span request = words(atomic.ordinal(), width, operand, expected);
        submit(new Access(RmaFrames.ATOMIC, site, offset, request, nothing, outcome)
                .or((device, end) -> site.tryApplying(device, offset, atomic, width, operand, expected, end)));
    }

    private static Span words(long... words) {
        return Span.of(Buf.of(words));
    }

    /** Holds later accesses back until the earlier ones have ended. */
    public void fence() {
        VarHandle.fullFence();
        if (!isIdle()) {
            submit(new Access(BARRIER, nowhere, 0, nothing, nothing, (_, _) -> {}));
        }
    }

    /** Is a fence that reports its passing, with the first failure since the last flush. */
    public void flush(Outcome outcome) {
        VarHandle.fullFence();
        submit(new Access(BARRIER, nowhere, 0, nothing, nothing, (_, failure) -> {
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
        while (!waiting.isEmpty()
                && !locating
                && pending.size() + offloaded.size() < (waiting.element().kind == BARRIER ? 1 : RmaFrames.WINDOW)) {
            DeviceAddress site = waiting.element().site;
            DeviceAccess device = waiting.element().deviceWay == null ? null : peer.accessor();
            if (device != null && !site.located) {
                locate(site);
                continue;
            }
            Access access = waiting.remove();
            if (access.kind == BARRIER) {
                access.outcome.onEnd(0, null);
            } else if (device != null
                    && requireNonNull(access.deviceWay)
                            .tryStarting(device, (end, value) -> onDeviceEnd(access, end, value))) {
                offloaded.add(access);
            } else {
                start(access);
            }
        }
    }

    private void locate(DeviceAddress site) {
        locating = true;
        site.located = true;
        start(new Access(RmaFrames.LOCATE, site, 0, nothing, Span.of(Buf.of(site.words)), (_, _) -> locating = false));
    }

    /** The owner knows why its device has refused an access, and whether it would again. */
    private void onDeviceEnd(Access access, DeviceAccess.End end, long value) {
        if (!offloaded.remove(access)) {
            return;
        }
        access.site.located &= end == DeviceAccess.End.DONE;
        if (end == DeviceAccess.End.REFUSED) {
            start(access);
        } else {
            finish(access, end == DeviceAccess.End.DONE ? RmaStatus.DONE : RmaStatus.BROKEN_OFF, value);
        }
    }

    private void finish(Access access, RmaStatus verdict, long value) {
        remember(verdict.failure());
        access.outcome.onEnd(value, verdict.failure());
        advance();
    }

    private void start(Access access) {
        pending.add(access);
        Send send;
        try {
            send = engine.sendPieces(peer, access.kind, access.site.region, access.offset, access.request);
        } catch (IllegalStateException | WrongThreadException e) {
            // An empty request keeps the replies in step.
            access.bufferLost = true;
            send = engine.sendPieces(peer, access.kind, access.site.region, access.offset, nothing);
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
        RmaStatus verdict = remaining == ConnectionHandler.BROKEN_OFF ? RmaStatus.BROKEN_OFF : VERDICTS.get((int) code);
        if (verdict == RmaStatus.DONE) {
            if (remaining != access.result.bytes() - access.received || length > remaining) {
                return false;
            }
            store(access, memory, at, length);
            if (length < remaining) {
                return true;
            }
        }
        finish(pending.remove(), access.bufferLost ? RmaStatus.BROKEN_OFF : verdict, value);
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
        pending.addAll(offloaded);
        offloaded.clear();
        pending.addAll(waiting);
        waiting.clear();
        for (Access access = pending.poll(); access != null; access = pending.poll()) {
            access.outcome.onEnd(0, failure);
        }
    }
}
