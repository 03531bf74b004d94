package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_LOCAL_WRITE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_ATOMIC;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_READ;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_WRITE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_ATOMIC_CMP_AND_SWP;

import io.weft.internal.transport.DeviceRegistration;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.Port;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Registers local memory for access by peers, and runs local atomics on it through a loopback queue pair. */
final class DeviceRegistrations implements RcInterface.CompletionHandler {
    private final RcLinks links;
    private final RcInterface iface;
    private RcInterface.@Nullable Pair loopback;

    /** A slot for local atomics. Accesses to peers may hold all other slots, and only the thread that waits here could free them. */
    private @Nullable Slot reserved;

    private boolean waiting;
    private long old;
    private String error = "";

    DeviceRegistrations(RcLinks links) {
        this.links = links;
        this.iface = links.iface;
    }

    DeviceRegistration register(MemorySegment memory) throws IOException {
        reserve();
        DeviceRegistration.Atomicity atomicity = memory.isReadOnly()
                ? DeviceRegistration.Atomicity.NONE
                : iface.device.port().atomicity();
        int access = IBV_ACCESS_REMOTE_READ
                | (memory.isReadOnly() ? 0 : IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)
                | (atomicity == DeviceRegistration.Atomicity.NONE ? 0 : IBV_ACCESS_REMOTE_ATOMIC);
        Device.Registration registration = iface.device.register(memory.address(), memory.byteSize(), access);
        return new DeviceRegistration() {
            @Override
            public long key() {
                return Integer.toUnsignedLong(registration.remoteKey());
            }

            @Override
            public Atomicity atomicity() {
                return atomicity;
            }

            @Override
            public long compareAndSwap(long address, long expected, long value) throws IOException {
                synchronized (links.ud) {
                    return swap(address, key(), expected, value);
                }
            }

            @Override
            public void close() {
                synchronized (links.ud) {
                    registration.handle().close();
                }
            }
        };
    }

    private Slot reserve() throws IOException {
        if (reserved == null) {
            reserved = iface.takeSlot();
        }
        return reserved;
    }

    private RcInterface.Pair loopback() throws IOException {
        RcInterface.Pair pair = loopback;
        if (pair == null) {
            pair = iface.newPair(this, false);
            Port port = iface.device.port();
            try {
                pair.queues.connect(port.address(), pair.queues.identity(), port.mostReads(), IBV_ACCESS_REMOTE_ATOMIC);
            } catch (IOException e) {
                pair.close();
                throw e;
            }
            loopback = pair;
        }
        return pair;
    }

    @SuppressWarnings("ThreadPriorityCheck") // A device in software needs the processor.
    private long swap(long address, long key, long expected, long value) throws IOException {
        RcInterface.Pair pair = loopback();
        Slot slot = reserve();
        iface.release(slot);
        reserved = null;
        waiting = true;
        pair.postSignalled(iface.device
                .request(IBV_WR_ATOMIC_CMP_AND_SWP)
                .local(slot, Long.BYTES)
                .word(address, key, expected, value));
        while (waiting) {
            if (links.pollCompletions() == 0) {
                Thread.yield();
            }
        }
        if (loopback == null) {
            throw new IOException(error);
        }
        return old;
    }

    @Override
    public void onDone(Slot slot) {
        old = Words.get(slot.memory, 0);
        waiting = false;
        reserved = slot;
    }

    @Override
    public void onError(String reason, boolean refused) {
        error = reason;
        waiting = false;
        loopback = null;
    }
}
