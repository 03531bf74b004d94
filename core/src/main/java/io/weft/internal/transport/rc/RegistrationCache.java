package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_LOCAL_WRITE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_READ;

import io.weft.internal.transport.ExposedBuffer;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.verbs.Device;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Registers the buffers of long messages, and keeps the latest for the next message. An address may come to mean other
 * pages, so an entry serves only memory of the very scope that it was made for, and goes once that scope is closed or collected.
 */
final class RegistrationCache {
    private static final int MOST_KEPT = 64;
    private static final long SWEEP_NANOS = 1_000_000_000;

    private final Device device;
    private final TransportContext context;
    private final Object lock;

    /** The one that was used last is last. */
    private final List<Lease> kept = new ArrayList<>();

    private long sweptAt;

    RegistrationCache(Device device, TransportContext context, Object lock) {
        this.device = device;
        this.context = context;
        this.lock = lock;
        device.onShortage(() -> drop(_ -> true));
    }

    /** A registration. Each user closes it once. */
    final class Lease implements ExposedBuffer {
        private final WeakReference<MemorySegment.Scope> scope;
        private final long address;
        private final long bytes;
        private final int access;
        private final Device.Registration registration;
        private int users;

        private Lease(MemorySegment.Scope scope, long address, long bytes, int access) throws IOException {
            this.scope = new WeakReference<>(scope);
            this.address = address;
            this.bytes = bytes;
            this.access = access;
            this.registration = device.register(address, bytes, access);
        }

        private boolean covers(MemorySegment.Scope other, long start, long length, int wanted) {
            return other.equals(scope.get())
                    && start >= address
                    && start + length <= address + bytes
                    && (access & wanted) == wanted;
        }

        private boolean isDead() {
            MemorySegment.Scope alive = scope.get();
            return alive == null || !alive.isAlive();
        }

        int localKey() {
            return registration.localKey();
        }

        @Override
        public long key() {
            return Integer.toUnsignedLong(registration.remoteKey());
        }

        @Override
        public void close() {
            synchronized (lock) {
                if (--users == 0) {
                    registration.handle().close();
                }
            }
        }
    }

    /** Registers memory for a peer to read, or for this side's device to write. Returns null if that fails. */
    @Nullable
    Lease lease(MemorySegment memory, long offset, long length, boolean forPeer) {
        long address = memory.address() + offset;
        int access = (memory.isReadOnly() ? 0 : IBV_ACCESS_LOCAL_WRITE) | (forPeer ? IBV_ACCESS_REMOTE_READ : 0);
        drop(Lease::isDead);
        for (Lease lease : kept) {
            if (lease.covers(memory.scope(), address, length, access)) {
                kept.remove(lease);
                kept.add(lease);
                lease.users++;
                return lease;
            }
        }
        Lease lease = register(memory.scope(), address, length, access);
        // C may free memory of the global scope unseen, and an untrusted peer must not go on reading once the send has
        // ended.
        if (lease != null
                && !memory.scope().equals(Arena.global().scope())
                && (!forPeer || context.policy().trustsPeers())) {
            lease.users++;
            kept.add(lease);
            if (kept.size() > MOST_KEPT) {
                kept.removeFirst().close();
            }
        }
        return lease;
    }

    private @Nullable Lease register(MemorySegment.Scope scope, long address, long length, int access) {
        try {
            Lease lease = new Lease(scope, address, length, access);
            lease.users++;
            return lease;
        } catch (IOException e) {

            context.log().notice("memlock", "rc copies a message whose buffer it cannot register: " + e.getMessage());
            return null;
        }
    }

    private boolean drop(Predicate<Lease> chosen) {
        int before = kept.size();
        for (int i = before - 1; i >= 0; i--) {
            if (chosen.test(kept.get(i))) {
                kept.remove(i).close();
            }
        }
        return kept.size() < before;
    }

    /** Unpins the pages of memory that has gone, and returns the nanoseconds until that is due again. */
    long sweep(long now) {
        if (now - sweptAt > SWEEP_NANOS) {
            sweptAt = now;
            drop(Lease::isDead);
        }
        return kept.isEmpty() ? Long.MAX_VALUE : SWEEP_NANOS;
    }
}
