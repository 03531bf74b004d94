package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.RmaHandler;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.internal.transport.DeviceAccess;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts the accesses to one peer's memory, in order and within the window. One that the devices cannot or will not carry
 * out goes as a request, which is paired with its reply. */
public final class Origin {
    private static final List<RmaStatus> STATUSES = List.of(RmaStatus.values());
    private static final List<ErrorClass> ERROR_CLASSES = List.of(ErrorClass.values());
    private static final int BARRIER = 0;

    /** Learns how an access has ended. The value is the old one of an atomic's word. */
    @FunctionalInterface
    public interface Outcome {
        void onEnd(long value, Completion.@Nullable Failure failure);
    }

    /** Gives an access to the device, and tells whether it could. */
    @FunctionalInterface
    private interface DeviceWay {
        boolean tryStarting(DeviceAccess device, DeviceAccess.Outcome outcome);
    }

    private static final class Entry {
        final int kind;
        final DeviceAddress address;
        final long offset;
        final Span request;
        final Span result;
        final Outcome outcome;

        @Nullable
        DeviceWay deviceWay;

        long received;
        boolean bufferLost;

        Entry(int kind, DeviceAddress address, long offset, Span request, Span result, Outcome outcome) {
            this.kind = kind;
            this.address = address;
            this.offset = offset;
            this.request = request;
            this.result = result;
            this.outcome = outcome;
        }

        Entry or(DeviceWay way) {
            deviceWay = way;
            return this;
        }
    }

    private final TagEngine engine;
    private final Peer peer;
    private final Span nothing = new Span();
    private final Queue<Entry> waiting = new ArrayDeque<>(1);
    private final Queue<Entry> pending = new ArrayDeque<>(1);
    private final Set<Entry> offloaded = new LinkedHashSet<>();
    private final DeviceAddress nowhere = new DeviceAddress(0);
    private boolean locating;
    private Completion.@Nullable Failure sinceFlush;

    Origin(TagEngine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
    }

    /** Tells whether an access may be made directly, which it may not while a fence holds others back. */
    boolean isClear() {
        return waiting.isEmpty();
    }

    boolean isIdle() {
        return pending.isEmpty() && offloaded.isEmpty() && waiting.isEmpty();
    }

    boolean isOffloading() {
        return offloaded.stream().anyMatch(access -> access.kind != RmaFrames.POLL);
    }

    /** The span is kept. */
    void put(DeviceAddress address, long offset, Span data, Outcome outcome) {
        submit(new Entry(RmaFrames.PUT, address, offset, data, nothing, outcome)
                .or((device, end) -> address.tryPutting(device, offset, data, end)));
    }

    /** The span is kept. */
    void get(DeviceAddress address, long offset, Span buffer, Outcome outcome) {
        submit(new Entry(RmaFrames.GET, address, offset, words(buffer.bytes()), buffer, outcome)
                .or((device, end) -> address.tryGetting(device, offset, buffer, end)));
    }

    @SuppressWarnings("EnumOrdinal")
    void apply(DeviceAddress address, long offset, Atomic.Request atomic, boolean polling, Outcome outcome) {
        Span request = words(atomic.atomic().ordinal(), atomic.width(), atomic.operand(), atomic.expected());
        submit(new Entry(polling ? RmaFrames.POLL : RmaFrames.ATOMIC, address, offset, request, nothing, outcome)
                .or((device, end) -> address.tryApplying(device, offset, atomic, end)));
    }

    void update(DeviceAddress address, Slice slice, Outcome outcome) {
        submit(new Entry(RmaFrames.UPDATE, address, 0, slice.encode(), slice.result(), outcome));
    }

    private static Span words(long... words) {
        return Span.of(Buf.of(words));
    }

    /** Holds later accesses back until the earlier ones have ended. */
    public void fence() {
        VarHandle.fullFence();
        if (!isIdle()) {
            submit(new Entry(BARRIER, nowhere, 0, nothing, nothing, (_, _) -> {}));
        }
    }

    /** Is a fence that reports its passing, with the first failure since the last flush. */
    public void flush(Outcome outcome) {
        VarHandle.fullFence();
        submit(new Entry(BARRIER, nowhere, 0, nothing, nothing, (_, failure) -> {
            Completion.Failure first = sinceFlush != null ? sinceFlush : failure;
            sinceFlush = null;
            outcome.onEnd(0, first);
        }));
    }

    /** Has the next flush report a failure. */
    public void remember(Completion.@Nullable Failure failure) {
        sinceFlush = sinceFlush != null ? sinceFlush : failure;
    }

    /** Returns what the next flush would report of the accesses that have ended. */
    public Completion.@Nullable Failure unreportedFailure() {
        return sinceFlush;
    }

    private void submit(Entry access) {
        waiting.add(access);
        Completion.Failure loss = peer.tryConnecting();
        if (loss == null) {
            advance();
        } else {
            breakOff(loss);
        }
    }

    private void advance() {
        while (!waiting.isEmpty()
                && !locating
                && pending.size() + offloaded.size() < (waiting.element().kind == BARRIER ? 1 : RmaFrames.WINDOW)) {
            DeviceAddress address = waiting.element().address;
            DeviceAccess device = waiting.element().deviceWay == null ? null : peer.accessor();
            if (device != null && !address.located) {
                locate(address);
                continue;
            }
            Entry access = waiting.remove();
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

    private void locate(DeviceAddress address) {
        locating = true;
        address.located = true;
        start(new Entry(
                RmaFrames.LOCATE, address, 0, nothing, Span.of(Buf.of(address.words)), (_, _) -> locating = false));
    }

    /** The owner knows why its device has refused an access, and whether it would again. */
    private void onDeviceEnd(Entry access, DeviceAccess.End end, long value) {
        if (!offloaded.remove(access)) {
            return;
        }
        access.address.located &= end == DeviceAccess.End.DONE;
        if (end == DeviceAccess.End.REFUSED) {
            start(access);
        } else {
            finish(access, end == DeviceAccess.End.DONE ? null : RmaStatus.BROKEN_OFF.failure(), value);
        }
    }

    private void finish(Entry access, Completion.@Nullable Failure failure, long value) {
        remember(failure);
        access.outcome.onEnd(value, failure);
        advance();
    }

    private void start(Entry access) {
        pending.add(access);
        Send send;
        try {
            send = engine.sendPieces(peer, access.kind, access.address.region, access.offset, access.request);
        } catch (IllegalStateException | WrongThreadException e) {
            // An empty request keeps the replies in step.
            access.bufferLost = true;
            send = engine.sendPieces(peer, access.kind, access.address.region, access.offset, nothing);
        }
        if (send != null) {
            send.observe(Transfer::release);
        }
    }

    /** Returns false if the frame makes no sense. */
    boolean onReply(long code, long value, long remaining, MemorySegment memory, long at, int length) {
        Entry access = pending.peek();
        if (access == null || code < 0 || code >= STATUSES.size()) {
            return false;
        }
        RmaStatus status = remaining == RmaHandler.BROKEN_OFF ? RmaStatus.BROKEN_OFF : STATUSES.get((int) code);
        if (status == RmaStatus.THROWN) {
            return onThrown(value, memory.asSlice(at, length));
        }
        if (status == RmaStatus.DONE) {
            if (remaining != access.result.bytes() - access.received || length > remaining) {
                return false;
            }
            store(access, memory, at, length);
            if (length < remaining) {
                return true;
            }
        }
        finish(pending.remove(), (access.bufferLost ? RmaStatus.BROKEN_OFF : status).failure(), value);
        return true;
    }

    private boolean onThrown(long errorClass, MemorySegment text) {
        boolean known = errorClass >= 0 && errorClass < ERROR_CLASSES.size();
        if (known) {
            String message = new String(text.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
            finish(pending.remove(), new Completion.Failure(ERROR_CLASSES.get((int) errorClass), message), 0);
        }
        return known;
    }

    private static void store(Entry access, MemorySegment memory, long at, int length) {
        try {
            if (length > 0) {
                access.result.write(access.received, memory, at, length);
            }
        } catch (IllegalStateException | WrongThreadException e) {
            access.bufferLost = true;
        }
        access.received += length;
    }

    void breakOff(Completion.Failure failure) {
        pending.addAll(offloaded);
        offloaded.clear();
        pending.addAll(waiting);
        waiting.clear();
        for (Entry access = pending.poll(); access != null; access = pending.poll()) {
            remember(access.kind == BARRIER ? null : failure);
            access.outcome.onEnd(0, failure);
        }
    }
}
