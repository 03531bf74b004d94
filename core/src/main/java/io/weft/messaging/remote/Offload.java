package io.weft.messaging.remote;

import static java.util.Objects.requireNonNull;

import io.weft.base.Words;
import io.weft.base.linux.Lifetimes;
import io.weft.base.settings.Setting;
import io.weft.messaging.protocol.Engine;
import io.weft.transport.Grant;
import io.weft.transport.rc.RcTransport;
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
    private final Engine engine;
    private final MemorySegment memory;
    private final String mode;
    private boolean pending;
    private @Nullable Grant grant;

    /** Whether the device has the region's 64-bit atomics to itself. */
    final boolean ownsAtomics;

    /** Memory that the program could free under the device is left to the worker.
     *
     * @param allocated whether the worker has made the memory */
    Offload(Engine engine, MemorySegment memory, boolean allocated) {
        this.engine = engine;
        this.memory = memory;
        this.mode = engine.settings().get(Setting.ATOMIC_MODE);
        this.pending = engine.transports().find(RcTransport.NAME) != null
                && memory.isNative()
                && memory.byteSize() > 0
                && (allocated || Lifetimes.isLasting(memory));
        Grant early = mode.equals("device") ? grant() : null;
        this.ownsAtomics = early != null && early.atomicity() == Grant.Atomicity.DEVICE;
    }

    private @Nullable Grant grant() {
        if (pending) {
            pending = false;
            try {
                grant = requireNonNull(engine.transports().find(RcTransport.NAME))
                        .grant(memory);
            } catch (IOException e) {
                engine.log()
                        .notice(
                                "memlock",
                                "rc serves memory by messages, since it cannot register it: " + e.getMessage());
            }
        }
        return grant;
    }

    /** Returns the words of a {@link Site}. */
    long[] describe() {
        Grant made = grant();
        if (made == null) {
            return new long[Site.WORDS];
        }
        boolean atomics =
                ownsAtomics || (made.atomicity() == Grant.Atomicity.DEVICE_AND_PROCESSORS && !mode.equals("cpu"));
        long rights = (memory.isReadOnly() ? 0 : Site.WRITING) | (atomics ? Site.ATOMICS : 0);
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
