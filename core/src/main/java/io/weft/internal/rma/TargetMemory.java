package io.weft.internal.rma;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The bytes of one rank's part of a window: one buffer at address 0, or those that a dynamic window has attached. */
public final class TargetMemory {
    /** Leaves a gap after each buffer, so that an access beyond one never lies in the next. */
    private static final long SPACING = 1L << 20;

    private final NavigableMap<Long, Buf> buffers = new ConcurrentSkipListMap<>();
    final @Nullable Buf sole;
    private final AtomicLong nextAddress = new AtomicLong(SPACING);

    public TargetMemory(@Nullable Buf sole) {
        this.sole = sole;
    }

    public long attach(Buf buffer) {
        long address;
        do {
            address = nextAddress.getAndAdd((buffer.byteSize() / SPACING + 2) * SPACING);
        } while (!tryAttaching(buffer, address));
        return address;
    }

    public synchronized boolean tryAttaching(Buf buffer, long address) {
        long last = address + Math.max(0, buffer.byteSize() - 1);
        Map.Entry<Long, Buf> before = buffers.floorEntry(last);
        boolean free = (address | last) >= 0
                && (before == null
                        || before.getKey() + Math.max(1, before.getValue().byteSize()) <= address);
        if (free) {
            buffers.put(address, buffer);
        }
        return free;
    }

    public boolean detach(long address) {
        return buffers.remove(address) != null;
    }

    /** Wraps a span around a range of addresses, or throws if they do not lie in one buffer. */
    Span wrap(Span span, long address, long bytes) {
        Map.Entry<Long, Buf> holder = sole != null ? Map.entry(0L, sole) : buffers.floorEntry(address);
        if (holder == null || address < 0 || bytes > holder.getValue().byteSize() - (address - holder.getKey())) {
            throw new WeftException(
                    ErrorClass.WINDOW_RANGE,
                    "the target has attached no memory that holds " + bytes + " bytes at address " + address);
        }
        return span.wrapSlice(span.wrap(holder.getValue()), address - holder.getKey(), bytes);
    }
}
