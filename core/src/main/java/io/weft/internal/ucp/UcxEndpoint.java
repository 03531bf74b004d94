package io.weft.internal.ucp;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** UCP's endpoint. Any thread may use it. */
public final class UcxEndpoint {
    /** The most bytes that {@link #takeStreamData} returns. */
    public static final int STREAM_DATA_BYTES = 64 * 1024;

    final Endpoint link;
    private final UcxWorker worker;
    private final boolean reportsClose;
    private final AtomicInteger unreportedReads = new AtomicInteger();
    private volatile boolean closedHere;
    private @Nullable Object owner;
    /** Sends leave in order, so all have left if this one has ended. */
    private Operation<Void> lastSend;
    /** Whether there has been an access at all, and one since the last flush. */
    private boolean accessed;

    private boolean unflushed;
    /** How many fences there have been, and how many of them a send has waited for. */
    private final AtomicInteger fences = new AtomicInteger();

    private volatile int passedFences;
    /** A flush that a send has waited for and that has failed, for the program's next flush to report. */
    private @Nullable Operation<Void> failedFlush;

    UcxEndpoint(UcxWorker worker, Endpoint link, boolean reportsClose) {
        this.worker = worker;
        this.link = link;
        this.reportsClose = reportsClose;
        this.lastSend = worker.done;
    }

    /** Returns the binding's object for this endpoint, which the first call makes. */
    public synchronized <T> T owner(Class<T> type, Function<UcxEndpoint, T> maker) {
        if (owner == null) {
            owner = maker.apply(this);
        }
        return type.cast(owner);
    }

    /** Has the worker's progress call a handler once if the endpoint ends, unless the program has closed it by then. */
    public void onError(Consumer<UcsStatus> handler) {
        link.closed().whenDone((_, error) -> {
            if (!closedHere && (error != null || reportsClose)) {
                handler.accept(error == null ? UcsStatus.CONNECTION_RESET : statusOf(error));
            }
        });
    }

    private UcsStatus statusOf(WeftException error) {
        boolean noListener = error.errorClass() == ErrorClass.UNREACHABLE
                && link.socketAddress().isPresent();
        return noListener ? UcsStatus.NOT_CONNECTED : UcsStatus.of(error);
    }

    public InetSocketAddress localAddress() {
        return link.localSocketAddress().orElseThrow(UcxEndpoint::noSocket);
    }

    public InetSocketAddress remoteAddress() {
        return link.socketAddress().orElseThrow(UcxEndpoint::noSocket);
    }

    private static StatusException noSocket() {
        return new StatusException(UcsStatus.NOT_CONNECTED, "the endpoint is not connected through a listener");
    }

    /** Returns the empty string until it is connected. */
    public String transport() {
        return link.transport();
    }

    public UcxRequest send(Buf data, long tag) {
        passFence();
        return sent(link.send(data, tag));
    }

    public UcxRequest sendSynchronous(Buf data, long tag) {
        passFence();
        return sent(link.sendSynchronous(data, tag));
    }

    public UcxRequest write(Buf data) {
        passFence();
        return sent(link.write(data));
    }

    /** The header is copied. The flags are UCP's. */
    public UcxRequest sendActive(int id, MemorySegment header, Buf data, long flags) {
        passFence();
        Buf copy = header.byteSize() == 0 ? Buf.EMPTY : Buf.of(header.toArray(ValueLayout.JAVA_BYTE));
        return sent(link.sendActive(data, UcxActiveMessages.wireId(id, flags), copy));
    }

    private UcxRequest sent(Operation<Void> send) {
        lastSend = send;
        return new UcxRequest(send);
    }

    /** Reads whole elements of a size from the stream, at least one or else all. The end of the stream is an error. */
    public UcxRequest read(Buf buffer, long elementBytes, boolean all) {
        long unit = all ? buffer.byteSize() : elementBytes;
        return new UcxRequest(link.read(buffer, Math.max(1, unit)))
                .inOrderOf(unreportedReads)
                .then(read -> {
                    if (read.value() < 0 || (unit > 0 && read.value() % unit != 0)) {
                        read.withValue(Math.max(0, read.value())).setOutcome(UcsStatus.CONNECTION_RESET);
                    }
                });
    }

    /** Returns the bytes of the stream that have arrived, in memory for {@link NativeMemory#free}. It returns null if there are none. */
    public @Nullable MemorySegment takeStreamData() {
        if (unreportedReads.get() > 0 || !link.isReadable()) {
            return null;
        }
        long address = NativeMemory.allocate(STREAM_DATA_BYTES);
        UcxRequest read = read(NativeMemory.buffer(address, STREAM_DATA_BYTES), 1, false);
        read.cancel();
        if (read.await() != UcsStatus.OK) {
            NativeMemory.free(address);
            return null;
        }
        return NativeMemory.at(address, read.value());
    }

    public UcxRemoteKey unpackKey(MemorySegment packed) {
        return new UcxRemoteKey(link, packed);
    }

    public UcxRequest put(Buf data, long remoteAddress, UcxRemoteKey key) {
        return new UcxRequest(access(key).put(data, key.offsetOf(remoteAddress, data.byteSize())));
    }

    public UcxRequest get(Buf buffer, long remoteAddress, UcxRemoteKey key) {
        return new UcxRequest(access(key).get(buffer, key.offsetOf(remoteAddress, buffer.byteSize())));
    }

    /** Updates a word of 4 or 8 bytes. The request's value is the old one. */
    public UcxRequest update(AtomicOp op, long operand, long width, long remoteAddress, UcxRemoteKey key) {
        long offset = key.offsetOf(remoteAddress, width);
        return new UcxRequest(
                isWide(width)
                        ? access(key).getAndUpdateLong(offset, op, operand)
                        : access(key).getAndUpdateInt(offset, op, (int) operand));
    }

    public UcxRequest compareAndSwap(long expected, long value, long width, long remoteAddress, UcxRemoteKey key) {
        long offset = key.offsetOf(remoteAddress, width);
        return new UcxRequest(
                isWide(width)
                        ? access(key).compareAndSwapLong(offset, expected, value)
                        : access(key).compareAndSwapInt(offset, (int) expected, (int) value));
    }

    public static boolean isWide(long width) {
        if (width != Integer.BYTES && width != Long.BYTES) {
            throw new StatusException(
                    UcsStatus.INVALID_PARAM, "an atomic takes one word of 4 or 8 bytes, and not " + width + " bytes");
        }
        return width == Long.BYTES;
    }

    private RemoteMemory access(UcxRemoteKey key) {
        accessed = true;
        unflushed = true;
        return key.on(link);
    }

    void fence() {
        if (accessed) {
            fences.incrementAndGet();
            link.fence();
        }
    }

    /** UCP's fence also holds messages back, and the library's only accesses. */
    private void passFence() {
        int due = fences.get();
        if (due != passedFences) {
            Operation<Void> flush = link.flush();
            if (new UcxRequest(flush).await() != UcsStatus.OK) {
                failedFlush = flush;
            }
            passedFences = due;
        }
    }

    /** Ends when the endpoint is connected, its accesses have taken effect, and its messages have left or wait for their receives. */
    public UcxRequest flush() {
        // Without error handling, a peer that has finished is no error, unless an access was lost with it.
        if (link.closed().test() && !reportsClose && !unflushed) {
            return new UcxRequest(link.closed()).deferred();
        }
        List<Operation<?>> parts = new ArrayList<>();
        addUnfinished(parts);
        parts.add(link.flush());
        unflushed = false;
        return new UcxRequest(parts).deferred();
    }

    void addUnfinished(List<Operation<?>> parts) {
        if (failedFlush != null) {
            parts.add(failedFlush);
            failedFlush = null;
        }
        if (!link.connected().isDone()) {
            parts.add(link.connected());
        }
        if (!lastSend.isDone()) {
            parts.add(link.sendActive(Buf.EMPTY, UcxActiveMessages.FLUSH_ID, Buf.EMPTY));
        }
    }

    /** With force it cancels what is under way, and always succeeds. */
    public UcxRequest close(boolean force) {
        closedHere = true;
        worker.endpoints.remove(link);
        if (force) {
            link.abort();
        }
        return new UcxRequest(force ? worker.done : link.shutdown()).deferred();
    }

    @Override
    public String toString() {
        return link.toString();
    }
}
