package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.internal.config.AtomicMode;
import io.weft.internal.config.Setting;
import io.weft.internal.os.SegmentLifetimes;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.DeviceRegistration;
import io.weft.internal.transport.rc.RcTransport;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The part that this side's RDMA device has in one region. Memory is pinned when a peer on {@code rc} first asks for it.
 *
 * <p>Few devices' atomics are safe beside those of processors. With any other, a region's 64-bit atomics are either all
 * the processors', or all the device's, whichever way they come.
 */
final class Offload {
    private final TagEngine engine;
    private final MemorySegment memory;
    private final AtomicMode mode;
    private boolean pending;
    private @Nullable DeviceRegistration grant;

    /** Whether the device has the region's 64-bit atomics to itself. */
    final boolean ownsAtomics;

    /** Memory that the program could free under the device is left to the worker.
     *
     * @param allocated whether the worker has made the memory */
    Offload(TagEngine engine, MemorySegment memory, boolean allocated) {
        this.engine = engine;
        this.memory = memory;
        this.mode = engine.settings().get(Setting.ATOMIC_MODE);
        this.pending = engine.transports().find(RcTransport.NAME) != null
                && memory.isNative()
                && memory.byteSize() > 0
                && (allocated || SegmentLifetimes.isLasting(memory));
        DeviceRegistration early = mode == AtomicMode.DEVICE ? grant() : null;
        this.ownsAtomics = early != null && early.atomicity() == DeviceRegistration.Atomicity.DEVICE;
    }

    private @Nullable DeviceRegistration grant() {
        if (pending) {
            pending = false;
            try {
                grant = requireNonNull(engine.transports().find(RcTransport.NAME))
                        .register(memory);
            } catch (IOException e) {
                engine.log()
                        .notice(
                                "memlock",
                                "rc serves memory by messages, since it cannot register it: " + e.getMessage());
            }
        }
        return grant;
    }

    /** Returns the words of a {@link DeviceAddress}. */
    long[] describe() {
        DeviceRegistration made = grant();
        if (made == null) {
            return new long[DeviceAddress.WORDS];
        }
        boolean atomics = ownsAtomics
                || (made.atomicity() == DeviceRegistration.Atomicity.DEVICE_AND_PROCESSORS && mode != AtomicMode.CPU);
        long rights = (memory.isReadOnly() ? 0 : DeviceAddress.WRITING) | (atomics ? DeviceAddress.ATOMICS : 0);
        return new long[] {memory.address(), made.key(), memory.byteSize(), rights};
    }

    /** Carries out an atomic for a peer. Throws {@link IllegalArgumentException} if the word is not aligned. */
    long apply(Atomic atomic, long offset, int width, long operand, long expected) throws IOException {
        if (!ownsAtomics || width != Long.BYTES) {
            return atomic.apply(memory, offset, width, operand, expected);
        }
        long seen = Words.getAcquire(memory, offset);
        long assumed;
        do {
            assumed = seen;
            seen = requireNonNull(grant)
                    .compareAndSwap(memory.address() + offset, assumed, atomic.next(assumed, operand, expected));
        } while (seen != assumed);
        return seen;
    }

    void close() {
        pending = false;
        if (grant != null) {
            grant.close();
        }
    }
}
