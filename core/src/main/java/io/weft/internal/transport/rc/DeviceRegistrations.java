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

/** Opens this side's memory to the devices of peers, and carries out its own atomics there by a pair that is connected to itself. */
final class DeviceRegistrations implements RcInterface.User {
    private final RcLinks links;
    private final RcInterface rail;
    private RcInterface.@Nullable Pair loop;

    /** Accesses to peers may hold all the others, and only the caller of an atomic could free those. */
    private @Nullable Slot reserved;

    private boolean waiting;
    private long old;
    private String error = "";

    DeviceRegistrations(RcLinks links) {
        this.links = links;
        this.rail = links.rail;
    }

    DeviceRegistration grant(MemorySegment memory) throws IOException {
        reserve();
        DeviceRegistration.Atomicity atomicity = memory.isReadOnly()
                ? DeviceRegistration.Atomicity.NONE
                : rail.device.port().atomicity();
        int access = IBV_ACCESS_REMOTE_READ
                | (memory.isReadOnly() ? 0 : IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)
                | (atomicity == DeviceRegistration.Atomicity.NONE ? 0 : IBV_ACCESS_REMOTE_ATOMIC);
        Device.Registration registration = rail.device.register(memory.address(), memory.byteSize(), access);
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
                synchronized (links.hub) {
                    return swap(address, key(), expected, value);
                }
            }

            @Override
            public void close() {
                synchronized (links.hub) {
                    registration.handle().close();
                }
            }
        };
    }

    private Slot reserve() throws IOException {
        if (reserved == null) {
            reserved = rail.takeSlot();
        }
        return reserved;
    }

    private RcInterface.Pair loop() throws IOException {
        RcInterface.Pair pair = loop;
        if (pair == null) {
            pair = rail.newPair(this, false);
            Port port = rail.device.port();
            try {
                pair.queues.connect(port.address(), pair.queues.identity(), port.mostReads(), IBV_ACCESS_REMOTE_ATOMIC);
            } catch (IOException e) {
                pair.close();
                throw e;
            }
            loop = pair;
        }
        return pair;
    }

    @SuppressWarnings("ThreadPriorityCheck") // A device in software needs the processor.
    private long swap(long address, long key, long expected, long value) throws IOException {
        RcInterface.Pair pair = loop();
        Slot slot = reserve();
        rail.release(slot);
        reserved = null;
        waiting = true;
        pair.postSignalled(rail.device
                .request(IBV_WR_ATOMIC_CMP_AND_SWP)
                .local(slot, Long.BYTES)
                .word(address, key, expected, value));
        while (waiting) {
            if (links.harvest() == 0) {
                Thread.yield();
            }
        }
        if (loop == null) {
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
        loop = null;
    }
}
